import { countTokens } from '../../core/budget';
import { batchesOf, tally } from '../../core/grouping';
import { type Memory, type NewMemory, shortId } from '../../core/memory';
import { termsOf } from '../../core/terms';
import { changeProject, END_USER, type Reach, type Statement } from '../../platform/postgres';
import { commitTerms } from '../commits/terms';
import { embedLater } from '../vectors/vectors';

const MEMORIES_PER_BATCH = 500;

function rowOf(memory: NewMemory, arrival: number): object {
  const { text, document, details, files = [] } = memory;
  const isCommit = memory.kind === 'commit';
  const terms = isCommit
    ? commitTerms(memory)
    : termsOf([text, document, details?.heading, ...files].filter(Boolean).join(' '));
  // A Han character is often a word alone, which the pairs that hold it would not match.
  const characters = (!isCommit && text.match(/\p{sc=Han}/gu)) || [];
  const counts = tally(terms);
  for (const character of characters) counts.set(character, counts.get(character) ?? 1);
  return {
    ...memory,
    arrival,
    shortId: shortId(memory.id),
    tokens: countTokens(text),
    terms: Object.fromEntries(counts),
    length: terms.length,
  };
}

const INSERT = `
  WITH incoming AS (
    SELECT DISTINCT ON (id) *, coalesce(author, $3) AS owner, coalesce(session, '') AS series,
      coalesce("endUser", ${END_USER}) AS end_user_id
    FROM jsonb_to_recordset($4::jsonb) AS given (
      id text, "shortId" text, kind text, text text, tokens integer, author text, speaker text, session text,
      document text, position integer, branch text, "saidAt" timestamptz, pinned boolean, "supersededBy" text,
      sources text[], files text[], ties jsonb, details jsonb, terms jsonb, length integer, arrival integer,
      "endUser" text, changes jsonb
    )
    WHERE (SELECT true FROM memories WHERE space = $1 AND project = $2 AND id = given.id) IS NULL
      AND (SELECT true FROM tombstones WHERE space = $1 AND project = $2 AND id = given.id) IS NULL
      AND (SELECT true FROM tombstones WHERE space = $1 AND project = $2 AND id = ANY (given.sources) LIMIT 1) IS NULL
    ORDER BY id, arrival
  )
  INSERT INTO memories (
    space, project, author, id, short_id, kind, text, tokens, speaker, session, document, position, branch,
    said_at, pinned, superseded_by, sources, files, ties, details, terms, length, end_user, changes
  )
  SELECT $1, $2, owner, id, "shortId", kind, text, tokens, speaker, series, document,
    coalesce(position, CASE WHEN kind = 'passage' THEN
      row_number() OVER (PARTITION BY kind, owner, end_user_id, series ORDER BY arrival) + (
        SELECT coalesce(max(position), 0)
        FROM memories
        WHERE space = $1 AND project = $2 AND kind = 'passage' AND session = series AND author = owner
          AND end_user = end_user_id
      )
    END),
    branch, "saidAt", coalesce(pinned, false), "supersededBy", coalesce(sources, '{}'), coalesce(files, '{}'),
    coalesce(ties, '[]'), coalesce(details, '{}'), terms, length, end_user_id, coalesce(changes, '[]')
  FROM incoming
  ORDER BY arrival
  ON CONFLICT DO NOTHING
  RETURNING id`;

/** The statement that stores what is neither there nor forgotten, and returns those ids. */
export function insertion(memories: NewMemory[]): Statement {
  return [INSERT, JSON.stringify(memories.map(rowOf))];
}

/**
 * Stores memories whose text is already redacted, and returns how many were new. Passages take the next
 * positions in their sessions, in the order given.
 */
export async function storeMemories(reach: Reach, memories: NewMemory[]): Promise<number> {
  let stored = 0;
  for (const batch of batchesOf(memories, MEMORIES_PER_BATCH)) {
    stored += (await changeProject(reach, insertion(batch))).length;
  }
  if (stored > 0) await embedLater(reach);
  return stored;
}

/**
 * Stores a memory in place of the one with its id. It stays as it is when its text has not changed, so a
 * superseded one is not revived. Returns whether it was written.
 */
export async function putMemory(reach: Reach, memory: NewMemory): Promise<boolean> {
  const written = await changeProject(
    reach,
    [
      'DELETE FROM memories WHERE space = $1 AND project = $2 AND id = $4 AND text <> $5',
      memory.id,
      memory.text,
    ],
    amendment(memory.id, memory),
    insertion([memory]),
  );
  if (written.length > 0) await embedLater(reach);
  return written.length > 0;
}

type Amendment = Partial<Pick<Memory, 'pinned' | 'sources' | 'files' | 'ties' | 'details'>>;

function amendment(id: string, { pinned, sources, files, ties, details }: Amendment): Statement {
  return [
    `UPDATE memories
     SET pinned = coalesce($5, pinned), sources = coalesce($6, sources), files = coalesce($7, files),
       ties = coalesce($8, ties), details = coalesce($9, details)
     WHERE space = $1 AND project = $2 AND id = $4`,
    id,
    pinned ?? null,
    sources ?? null,
    files ?? null,
    ties ? JSON.stringify(ties) : null,
    details ? JSON.stringify(details) : null,
  ];
}

/** Sets the given fields of a memory. */
export async function amendMemory(reach: Reach, id: string, fields: Amendment): Promise<void> {
  await changeProject(reach, amendment(id, fields));
}

/** Removes all of a project's memory, whoever wrote it. */
export async function deleteProjectMemory(reach: Reach): Promise<void> {
  const tables = ['postings', 'term_counts', 'memories', 'documents', 'tombstones'];
  await changeProject(
    { ...reach, everyone: true },
    ...tables.map((table): Statement => [`DELETE FROM ${table} WHERE space = $1 AND project = $2`]),
  );
}

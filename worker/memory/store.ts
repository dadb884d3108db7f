import { countTokens } from '../core/budget';
import { SheafError } from '../core/errors';
import { type Memory, type MemoryKind, type NewMemory, shortId } from '../core/memory';
import { termsOf } from '../core/terms';
import { backfillObject } from '../objects';
import { changeProject, inProject, type Reach, type Statement } from './database';
import { embeddingModel } from './models/settings';

const MEMORIES_PER_BATCH = 500;

/** A timestamp column as `Date.toISOString` writes it. */
export function isoOf(column: string): string {
  return `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}

/** The columns that make a `Memory`. */
export const MEMORY = `
  id, kind, text, author, speaker, nullif(session, '') AS session, document, position, branch,
  ${isoOf('said_at')} AS "saidAt", pinned, superseded_by AS "supersededBy", sources, files, ties, details`;

function rowOf(memory: NewMemory, arrival: number): object {
  const { text, document, details, files = [] } = memory;
  const terms = termsOf([text, document, details?.heading, ...files].filter(Boolean).join(' '));
  // A Han character is often a word alone, which the pairs that hold it would not match.
  const characters = text.match(/\p{sc=Han}/gu) ?? [];
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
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
    SELECT DISTINCT ON (id) *, coalesce(author, $3) AS owner, coalesce(session, '') AS series
    FROM jsonb_to_recordset($4::jsonb) AS given (
      id text, "shortId" text, kind text, text text, tokens integer, author text, speaker text, session text,
      document text, position integer, branch text, "saidAt" timestamptz, pinned boolean, "supersededBy" text,
      sources text[], files text[], ties jsonb, details jsonb, terms jsonb, length integer, arrival integer
    )
    WHERE (SELECT true FROM memories WHERE space = $1 AND project = $2 AND id = given.id) IS NULL
      AND (SELECT true FROM tombstones WHERE space = $1 AND project = $2 AND id = given.id) IS NULL
      AND (SELECT true FROM tombstones WHERE space = $1 AND project = $2 AND id = ANY (given.sources) LIMIT 1) IS NULL
    ORDER BY id, arrival
  )
  INSERT INTO memories (
    space, project, author, id, short_id, kind, text, tokens, speaker, session, document, position, branch,
    said_at, pinned, superseded_by, sources, files, ties, details, terms, length
  )
  SELECT $1, $2, owner, id, "shortId", kind, text, tokens, speaker, series, document,
    coalesce(position, CASE WHEN kind = 'passage' THEN
      row_number() OVER (PARTITION BY kind, owner, series ORDER BY arrival) + (
        SELECT coalesce(max(position), 0)
        FROM memories
        WHERE space = $1 AND project = $2 AND kind = 'passage' AND session = series AND author = owner
      )
    END),
    branch, "saidAt", coalesce(pinned, false), "supersededBy", coalesce(sources, '{}'), coalesce(files, '{}'),
    coalesce(ties, '[]'), coalesce(details, '{}'), terms, length
  FROM incoming
  ORDER BY arrival
  ON CONFLICT DO NOTHING
  RETURNING id`;

/** The statement that stores what is neither there nor forgotten, and returns those ids. */
export function insertion(memories: NewMemory[]): Statement {
  return [INSERT, JSON.stringify(memories.map(rowOf))];
}

/** Has the project's missing vectors filled in, in the background. */
export async function embedLater({ env, space, project }: Reach): Promise<void> {
  if (embeddingModel(env)) await backfillObject(env, space, project).wake(space, project);
}

/**
 * Stores memories whose text is already redacted, and returns how many were new. Passages take the next
 * positions in their sessions, in the order given.
 */
export async function storeMemories(reach: Reach, memories: NewMemory[]): Promise<number> {
  let stored = 0;
  for (let start = 0; start < memories.length; start += MEMORIES_PER_BATCH) {
    const batch = memories.slice(start, start + MEMORIES_PER_BATCH);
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

export type Amendment = Partial<Pick<Memory, 'pinned' | 'sources' | 'files' | 'ties' | 'details'>>;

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

/** The memories with these ids, short or whole, superseded ones too. Unknown ids are left out. */
export function memoriesById(reach: Reach, ids: string[]): Promise<Memory[]> {
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY} FROM memories WHERE space = $1 AND project = $2 AND id = ANY ($4)
     UNION ALL
     SELECT ${MEMORY} FROM memories WHERE space = $1 AND project = $2 AND short_id = ANY ($4)`,
    ids,
  ]);
}

/** The memory that each id names, in order. Throws for an id that names none, or several. */
export async function resolveIds(reach: Reach, ids: string[]): Promise<Memory[]> {
  if (ids.length === 0) return [];
  const found = await memoriesById(
    reach,
    ids.filter((id) => /^[0-9a-f]+$/.test(id)),
  );
  const resolved = new Map<string, Memory>();
  for (const id of ids) {
    const named = found.filter((memory) => memory.id === id || shortId(memory.id) === id);
    const [first] = named;
    if (!first) {
      throw new SheafError(
        'not_found',
        `Project ${reach.project} has no memory ${id}. Use an id from get_project_context or \`sheaf memory list\`.`,
      );
    }
    const wholeIds = new Set(named.map((memory) => memory.id));
    if (wholeIds.size > 1) {
      throw new SheafError(
        'conflict',
        `Several memories have the id ${id}. Use one of: ${[...wholeIds].join(', ')}.`,
      );
    }
    resolved.set(first.id, first);
  }
  return [...resolved.values()];
}

/** The caller's current passages in a session, in order, from the one after position `after`. */
export function sessionPassages(
  reach: Reach,
  session: string,
  { after = 0, limit = 2000 }: { after?: number; limit?: number } = {},
): Promise<Memory[]> {
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY}
     FROM memories
     WHERE space = $1 AND project = $2 AND kind = 'passage' AND session = $4 AND author = $3
       AND position > $5 AND superseded_by IS NULL
     ORDER BY position
     LIMIT $6`,
    session,
    after,
    limit,
  ]);
}

export interface MemoryFilter {
  kind?: MemoryKind;
  session?: string;
  author?: string;
  pinned?: boolean;
  /** Includes superseded memories. */
  history?: boolean;
  limit?: number;
  offset?: number;
}

/** Memories, the newest first. */
export function listMemories(reach: Reach, filter: MemoryFilter = {}): Promise<Memory[]> {
  const { kind, session, author, pinned, history = false, limit = 50, offset = 0 } = filter;
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY}
     FROM memories
     WHERE space = $1 AND project = $2
       AND ($4::text IS NULL OR kind = $4)
       AND ($5::text IS NULL OR session = $5)
       AND ($6::text IS NULL OR author = $6)
       AND ($7::boolean IS NULL OR (pinned = $7 AND (kind <> 'passage' OR NOT $7)))
       AND ($8 OR superseded_by IS NULL)
     ORDER BY said_at DESC, serial DESC
     LIMIT $9 OFFSET $10`,
    kind ?? null,
    session ?? null,
    author ?? null,
    pinned ?? null,
    history,
    limit,
    offset,
  ]);
}

/** The tokens of all that was said in each of these sessions, as far as the caller may read it. */
export async function sessionTokens(reach: Reach, sessions: string[]): Promise<Record<string, number>> {
  if (sessions.length === 0) return {};
  const rows = await inProject<{ session: string; tokens: number }>(reach, [
    `SELECT session, sum(tokens)::integer AS tokens
     FROM memories
     WHERE space = $1 AND project = $2 AND kind = 'passage' AND session = ANY ($4)
     GROUP BY session`,
    sessions,
  ]);
  return Object.fromEntries(rows.map(({ session, tokens }) => [session, tokens]));
}

/** Removes all of a project's memory, whoever wrote it. */
export async function deleteProjectMemory(reach: Reach): Promise<void> {
  const tables = ['postings', 'term_counts', 'memories', 'documents', 'tombstones'];
  await changeProject(
    { ...reach, everyone: true },
    ...tables.map((table): Statement => [`DELETE FROM ${table} WHERE space = $1 AND project = $2`]),
  );
}

/** The two turns on either side of each passage among `memories`, in order and without those given. */
export async function passagesAround(reach: Reach, memories: Memory[]): Promise<Memory[]> {
  const passages = memories.filter(({ kind }) => kind === 'passage');
  if (passages.length === 0) return [];
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY}
     FROM memories
     WHERE id <> ALL ($4) AND serial IN (
       SELECT near.serial
       FROM memories AS hit JOIN memories AS near USING (space, project, session, author)
       WHERE space = $1 AND project = $2 AND hit.id = ANY ($4) AND near.kind = 'passage'
         AND near.position BETWEEN hit.position - 2 AND hit.position + 2
     )
     ORDER BY session, position`,
    passages.map(({ id }) => id),
  ]);
}

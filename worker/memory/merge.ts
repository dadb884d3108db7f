import { LIMITS } from '../core/limits';
import { shortId } from '../core/memory';
import { mergedSummaryId } from '../core/summary-ids';
import { changeProject, inProject, type Reach, type Statement } from '../platform/postgres';
import { addDocument, listOwnDocuments, readDocuments, removal } from './documents/documents';
import { TRACE, type Trace } from './forgetting/choice';
import { dropTies } from './ties/tie';
import { embedLater } from './vectors/vectors';

// Each function reaches the project that is being emptied. In a statement, $4 is the one that takes its rows.

/** Triggers on `memories` keep these. */
const INDEX_TABLES = ['postings', 'term_counts'];

const ROWS_PER_BATCH = 500;
const BATCHES_PER_REQUEST = 10;

/** Tables and columns come from the catalogue, so that a merge carries those of a later migration. */
const TABLES = `
  SELECT quote_ident(relname) AS name, string_agg(quote_ident(attname), ', ' ORDER BY attnum)
    FILTER (WHERE attname <> 'project' AND attidentity = '' AND attgenerated = '') AS columns
  FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
  WHERE relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'memories'::regclass)
    AND relkind = 'r' AND relrowsecurity AND has_table_privilege(pg_class.oid, 'DELETE')
    AND attnum > 0 AND NOT attisdropped AND relname <> ALL ($4)
  GROUP BY relname
  HAVING array_agg(attname::text) @> '{space, project}'
  -- Documents go after their chunks, or one that was half moved would pass for a duplicate.
  ORDER BY relname = 'documents', relname`;

function changeBoth<Row>(reach: Reach, into: string, ...statements: Statement[]): Promise<Row[]> {
  const lock: Statement = ['SELECT pg_advisory_xact_lock(hashtext($1), hashtext($4))', into];
  return changeProject<Row>(reach, lock, ...statements);
}

/** What one project has forgotten must not come back from the other, unless it was saved there afterwards. */
async function dropForgotten(reach: Reach, into: string): Promise<Trace[]> {
  const dropped = await changeBoth<Trace>(
    reach,
    into,
    [
      `DELETE FROM tombstones USING memories
     WHERE tombstones.space = $1 AND tombstones.project IN ($2, $4)
       AND memories.space = $1 AND memories.project IN ($2, $4) AND memories.id = tombstones.id
       AND kind = 'note' AND forgotten_at < said_at`,
      into,
    ],
    [
      `WITH forgotten AS (
       SELECT memories.project, memories.id, document, shelf_of(memories.author, end_user) AS shelf
       FROM memories, unnest(sources || memories.id) AS part, tombstones
       WHERE memories.space = $1 AND memories.project IN ($2, $4) AND tombstones.id = part
         AND tombstones.space = $1 AND tombstones.project IN ($2, $4) AND tombstones.project <> memories.project
     ), whole AS (
       DELETE FROM documents WHERE space = $1 AND (project, name, shelf) IN (SELECT project, document, shelf FROM forgotten)
     )
     DELETE FROM memories
     WHERE space = $1 AND project IN ($2, $4) AND (
       (project, id) IN (SELECT project, id FROM forgotten)
       OR (project, document, shelf_of(author, end_user)) IN (SELECT project, document, shelf FROM forgotten)
     )
     RETURNING ${TRACE}`,
      into,
    ],
  );
  await dropTies(
    { ...reach, project: into },
    dropped.map(({ id }) => id),
  );
  return dropped;
}

/** A text that both have is kept once. Of two texts under one name, the one that moves takes another. */
async function reconcileShelf(reach: Reach, into: string): Promise<void> {
  const target = { ...reach, project: into };
  const held = await listOwnDocuments(target);
  for (const { name, hash } of await listOwnDocuments(reach)) {
    const isHeld = held.some((entry) => entry.hash === hash);
    if (!isHeld && !held.some((entry) => entry.name === name)) continue;
    for (const document of isHeld ? [] : await readDocuments(reach, [name])) {
      const apart = `${reach.project}/${name}`.slice(-LIMITS.documentNameCharacters);
      await addDocument(target, { ...document, name: apart });
    }
    await changeProject(reach, ...removal(name));
  }
}

/** The project's documents meet only the project's, and an end user's only that user's. */
async function reconcileDocuments(reach: Reach, into: string): Promise<void> {
  const holders = await inProject<{ person: string; user: string }>(reach, [
    `SELECT DISTINCT author AS person, end_user AS user FROM documents
     WHERE space = $1 AND project = $2 AND shelf <> ''
       AND shelf IN (SELECT shelf FROM documents WHERE space = $1 AND project = $4)`,
    into,
  ]);
  for (const holder of [{}, ...holders]) await reconcileShelf({ ...reach, ...holder, everyone: false }, into);
}

/** A memory that both have is pinned or replaced if either's is. A session with a summary in each keeps both. */
async function reconcileMemories(reach: Reach, into: string): Promise<void> {
  const twins = `moving.space = $1 AND moving.project = $2
    AND kept.space = $1 AND kept.project = $4 AND kept.id = moving.id`;
  const rivals = await inProject<{ id: string }>(reach, [
    `SELECT kept.id FROM memories AS kept, memories AS moving
     WHERE ${twins} AND kept.kind = 'summary' AND kept.text <> moving.text`,
    into,
  ]);
  for (const { id } of rivals) {
    const apart = await mergedSummaryId(reach.project, id);
    await changeProject(reach, [
      'UPDATE memories SET id = $5, short_id = $6 WHERE space = $1 AND project = $2 AND id = $4',
      ...[id, apart, shortId(apart)],
    ]);
  }
  const changed = await changeBoth<{ id: string; isReplaced: boolean }>(reach, into, [
    `UPDATE memories AS kept
     SET pinned = kept.pinned OR moving.pinned, superseded_by = coalesce(kept.superseded_by, (
       SELECT moving.superseded_by
       WHERE NOT EXISTS (
         SELECT FROM memories
         WHERE space = $1 AND project = $4 AND id = moving.superseded_by AND superseded_by IS NOT NULL
       )
     ))
     FROM memories AS moving
     WHERE ${twins} AND (moving.pinned OR coalesce(kept.superseded_by, moving.superseded_by) IS NOT NULL)
     RETURNING kept.id, kept.superseded_by IS NOT NULL AS "isReplaced"`,
    into,
  ]);
  await dropTies(
    { ...reach, project: into },
    changed.flatMap(({ id, isReplaced }) => (isReplaced ? id : [])),
  );
}

/** Deleted and inserted, not updated, so that the triggers move each memory's words in the index. */
function batchOf({ name, columns }: { name: string; columns: string }): string {
  return `
    WITH moved AS (
      DELETE FROM ${name}
      WHERE ctid = ANY (ARRAY(SELECT ctid FROM ${name} WHERE space = $1 AND project = $2 LIMIT ${ROWS_PER_BATCH}))
      RETURNING *
    ), added AS (
      INSERT INTO ${name} (project, ${columns}) SELECT $4, ${columns} FROM moved ON CONFLICT DO NOTHING
    )
    SELECT count(*)::integer AS count FROM moved`;
}

/**
 * Moves everybody's memory to another project, with its vectors. Says whether that is done or needs another call.
 * `onDropped` is given what went from one project because the other had forgotten it.
 */
export async function moveMemory(
  own: Reach,
  into: string,
  onDropped?: (traces: Trace[]) => Promise<void>,
): Promise<boolean> {
  const reach = { ...own, everyone: true };
  const dropped = await dropForgotten(reach, into);
  if (dropped.length > 0) await onDropped?.(dropped);
  await reconcileDocuments(reach, into);
  await reconcileMemories(reach, into);
  let fullBatches = 0;
  for (const table of await inProject<{ name: string; columns: string }>(reach, [TABLES, INDEX_TABLES])) {
    while (fullBatches < BATCHES_PER_REQUEST) {
      const [moved] = await changeBoth<{ count: number }>(reach, into, [batchOf(table), into]);
      if (moved?.count !== ROWS_PER_BATCH) break;
      fullBatches += 1;
    }
  }
  await embedLater({ ...reach, project: into });
  return fullBatches < BATCHES_PER_REQUEST;
}

/** Whether anybody has stored or forgotten anything in a project. Commits come by themselves, and don't count. */
export async function holdsMemory(reach: Reach): Promise<boolean> {
  const rows = await inProject({ ...reach, everyone: true }, [
    `SELECT 1 WHERE EXISTS (SELECT FROM memories WHERE space = $1 AND project = $2 AND kind <> 'commit')
       OR EXISTS (SELECT FROM tombstones WHERE space = $1 AND project = $2)`,
  ]);
  return rows.length > 0;
}

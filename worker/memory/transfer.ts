import type { Memory } from '../core/memory';
import { redact } from '../core/redact';
import type { MemoryRecord } from '../core/transfer';
import { changeProject, inProject, type Reach } from '../platform/postgres';
import { addDocument, holdsForgotten, listOwnDocuments } from './documents/documents';
import { isoOf, MEMORY } from './store/read';
import { storeMemories } from './store/write';

/**
 * In the order of export. Each takes the key to start after as $4. Commits are left out: git has them, and an
 * import into a team's server would publish those that were never pushed.
 */
const PAGES = [
  `SELECT 'tombstone' AS type, id, author, ${isoOf('forgotten_at')} AS "forgottenAt", id AS key
   FROM tombstones
   WHERE space = $1 AND project = $2 AND id > $4
   ORDER BY id
   LIMIT 5000`,
  `SELECT 'document' AS type, name, text, author, nullif(end_user, '') AS "endUser",
     ${isoOf('added_at')} AS "addedAt", md5(name) || shelf AS key
   FROM documents
   WHERE space = $1 AND project = $2 AND md5(name) || shelf > $4
   ORDER BY key
   LIMIT 4`,
  `SELECT 'memory' AS type, ${MEMORY}, id AS key
   FROM memories
   WHERE space = $1 AND project = $2 AND kind NOT IN ('document', 'commit') AND id > $4
   ORDER BY id
   LIMIT 1000`,
];

/** A page of all that `reach` may read. Pass `next` as the cursor until there is none. */
export async function exportMemory(
  reach: Reach,
  cursor = '0',
): Promise<{ records: MemoryRecord[]; next?: string }> {
  const stage = Number(cursor[0]);
  const page = PAGES[stage];
  if (!page) return { records: [] };
  const rows = await inProject<MemoryRecord & { key: string }>(reach, [page, cursor.slice(1)]);
  const last = rows.at(-1);
  if (!last) return exportMemory(reach, String(stage + 1));
  return { records: rows.map(({ key: _, ...record }) => record), next: `${stage}${last.key}` };
}

/**
 * Stores records, and returns how many were new. With `reach.everyone` they keep their authors, and
 * otherwise they become the caller's. What the project already has or has forgotten stays as it is.
 */
export async function importMemory(reach: Reach, given: MemoryRecord[]): Promise<number> {
  const records: MemoryRecord[] = JSON.parse(JSON.stringify(given), (key, value) => {
    if (key === 'author' && !reach.everyone) return reach.person;
    // Two ids that look like secrets must not become one.
    if (key === 'endUser') return value;
    return typeof value === 'string' ? redact(value) : value;
  });
  const buried = await changeProject(reach, [
    `INSERT INTO tombstones (space, project, author, id, forgotten_at)
     SELECT $1, $2, author, id, "forgottenAt"
     FROM jsonb_to_recordset($4::jsonb) AS given (author text, id text, "forgottenAt" timestamptz)
     WHERE NOT EXISTS (SELECT FROM memories WHERE space = $1 AND project = $2 AND id = given.id)
     ON CONFLICT DO NOTHING
     RETURNING id`,
    JSON.stringify(records.filter((record) => record.type === 'tombstone')),
  ]);
  let stored = buried.length;

  const documents = records.filter((record) => record.type === 'document');
  for (const document of documents) {
    const shelf = reachOfHolder(reach, document);
    const held = await listOwnDocuments(shelf);
    const isStale = held.some(({ name, addedAt }) => name === document.name && addedAt >= document.addedAt);
    if (isStale || (await holdsForgotten(shelf, document))) continue;
    const { outcome } = await addDocument(shelf, document);
    if (outcome === 'added' || outcome === 'replaced') stored += 1;
  }
  const memories = records.filter((record) => record.type === 'memory');
  await unburySavedAgain(reach, memories);
  await supersedeAsIn(reach, memories);
  if (reach.everyone) return stored + (await storeMemories(reach, memories));
  for (const user of new Set(memories.map(({ endUser }) => endUser || undefined))) {
    const own = memories.filter(({ endUser }) => (endUser || undefined) === user);
    stored += await storeMemories({ ...reach, user }, own);
  }
  return stored;
}

/** Reaches what belongs to a record's end user, or else to the project, and nothing of any other end user. */
function reachOfHolder(reach: Reach, { author, endUser }: Pick<Memory, 'author' | 'endUser'>): Reach {
  return { ...reach, person: author, user: endUser || undefined, everyone: false };
}

/** A note that was saved again after it was forgotten was meant to be kept. */
async function unburySavedAgain(reach: Reach, memories: Memory[]): Promise<void> {
  const notes = memories.flatMap(({ kind, id, saidAt }) => (kind === 'note' ? { id, saidAt } : []));
  if (notes.length === 0) return;
  await changeProject(reach, [
    `DELETE FROM tombstones
     USING jsonb_to_recordset($4::jsonb) AS given (id text, "saidAt" timestamptz)
     WHERE space = $1 AND project = $2 AND tombstones.id = given.id AND forgotten_at < "saidAt"`,
    JSON.stringify(notes),
  ]);
}

/** A note that was replaced since an earlier import must not stay current beside its replacement. */
async function supersedeAsIn(reach: Reach, memories: Memory[]): Promise<void> {
  const replaced = memories.flatMap(({ id, supersededBy, changes = [] }) =>
    supersededBy ? { id, by: supersededBy, changes } : [],
  );
  if (replaced.length === 0) return;
  await changeProject(reach, [
    `UPDATE memories SET superseded_by = given.by, changes = given.changes
     FROM jsonb_to_recordset($4::jsonb) AS given (id text, by text, changes jsonb)
     WHERE space = $1 AND project = $2 AND memories.id = given.id AND superseded_by IS NULL
       AND (NOT pinned OR author = $3 OR $5)
       -- Its history here is longer when that replacement has been undone.
       AND jsonb_array_length(memories.changes) <= jsonb_array_length(given.changes)
       AND NOT EXISTS (SELECT FROM tombstones WHERE space = $1 AND project = $2 AND id = given.by)
       AND NOT EXISTS (
         SELECT FROM memories WHERE space = $1 AND project = $2 AND id = given.by AND superseded_by = given.id
       )`,
    JSON.stringify(replaced),
    reach.everyone ?? false,
  ]);
}

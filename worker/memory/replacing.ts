import { SheafError } from '../core/errors';
import { type Change, type Memory, type Restored, shortId } from '../core/memory';
import { changeProject, inProject, type Reach, type Statement } from '../platform/postgres';
import { readHistory } from './history';
import { countShared, termSetOf } from './overlap';
import { widenForReading } from './reading';
import { MEMORY, memoriesById } from './store/read';
import { indexTies } from './ties/tie';

/** The share of its terms that a text and a summary must each find in the other, for one to be the other mended. */
const MENDS = 0.5;

export function changeBy({ person }: Reach, action: Change['action']): Change {
  return { action, by: person, at: new Date().toISOString() };
}

/** Refuses a change to what is not the caller's to change. */
export function checkChange({ person, user, isAdmin }: Reach, { id, author, endUser, pinned }: Memory): void {
  if (user && !endUser) {
    throw new SheafError(
      'forbidden',
      `Memory ${shortId(id)} is the project's, which an end user can't change. Save a note beside it.`,
    );
  }
  if (!pinned || isAdmin || author === person) return;
  throw new SheafError(
    'forbidden',
    `Note ${shortId(id)} is pinned, so only ${author} or an admin can change it. Ask them, or save a note beside it.`,
  );
}

/** Whether `text` is a summary again with a few words changed. It then holds the session's words, and is no note. */
export function mends(text: string, memory: Memory): boolean {
  if (memory.kind !== 'summary') return false;
  const [fresh, old] = [termSetOf(text), termSetOf(memory.text)];
  return countShared(fresh, old) >= MENDS * Math.max(fresh.size, old.size);
}

/** Refuses to replace what something else than `by` has replaced, which would leave two corrections current. */
export async function checkCurrent(reach: Reach, memory: Memory, by: string): Promise<void> {
  if (!memory.supersededBy || memory.supersededBy === by) return;
  const current = (await readHistory(reach, memory.id)).replacedBy.find(({ supersededBy }) => !supersededBy);
  if (!current || current.id === by) return;
  throw new SheafError(
    'conflict',
    `Memory ${shortId(memory.id)} has been replaced by ${shortId(current.id)}. Read that one, and replace it if it is wrong too.`,
  );
}

/** Ends a transaction if any of these memories has changed its successor since it was read. */
export function unchanged(memories: Memory[]): Statement {
  return [
    `SELECT refuse('Memory ' || short_id || ' was changed a moment ago' || coalesce(', and replaced by ' || (
       SELECT short_id FROM memories AS next WHERE space = $1 AND project = $2 AND id = memories.superseded_by
     ), '') || '. Read it again, then try again.')
     FROM memories JOIN jsonb_to_recordset($4::jsonb) AS seen (id text, "supersededBy" text) USING (id)
     WHERE space = $1 AND project = $2 AND superseded_by IS DISTINCT FROM "supersededBy"`,
    JSON.stringify(memories.map(({ id, supersededBy }) => ({ id, supersededBy }))),
  ];
}

/** What is already superseded keeps its successor, so that history stays a chain. */
export function supersession(ids: string[], by: string, change: Change): Statement {
  return [
    `UPDATE memories
     SET superseded_by = $5, changes = changes || $6::jsonb
     WHERE space = $1 AND project = $2 AND id = ANY ($4) AND superseded_by IS NULL`,
    ids,
    by,
    JSON.stringify(change),
  ];
}

function listReplacedBy(reach: Reach, id: string): Promise<Memory[]> {
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY} FROM memories WHERE space = $1 AND project = $2 AND superseded_by = $4 ORDER BY kind = 'passage', serial`,
    id,
  ]);
}

/**
 * Undoes a replacement, given the id of either side. All that it superseded is current again, and the latest
 * correction becomes history in turn.
 */
export async function restore(own: Reach, id: string): Promise<Restored> {
  const reach = await widenForReading(own);
  const { memory, replacedBy } = await readHistory(reach, id);
  const wasRestored = !memory.supersededBy && memory.changes?.some(({ action }) => action === 'restored');
  const readable = wasRestored ? [] : await listReplacedBy(reach, memory.supersededBy ?? memory.id);
  const named = memory.supersededBy ? memory : readable[0];
  if (!named) {
    throw new SheafError(
      'invalid',
      `Memory ${shortId(memory.id)} is current, so there is nothing to undo. \`sheaf memory list --history\` shows what was replaced.`,
    );
  }
  const undone = [memory, ...replacedBy].filter(({ supersededBy }) => !supersededBy);
  for (const changed of [...readable, ...undone]) checkChange(reach, changed);
  const all = { ...reach, everyone: true };
  const revived = await changeProject<{ id: string }>(
    all,
    unchanged([named, ...undone]),
    supersession(
      undone.map(({ id }) => id),
      named.id,
      changeBy(reach, 'replaced'),
    ),
    [
      `UPDATE memories
       SET superseded_by = NULL, changes = changes || $5::jsonb
       WHERE space = $1 AND project = $2 AND superseded_by = $4
       RETURNING id`,
      named.supersededBy,
      JSON.stringify(changeBy(reach, 'restored')),
    ],
  );
  const ids = [...revived, ...undone].map(({ id }) => id);
  await indexTies(reach, await memoriesById(all, ids));
  const changed = await memoriesById(reach, ids);
  return {
    restored: changed.filter(({ supersededBy }) => !supersededBy),
    undone: changed.filter(({ supersededBy }) => supersededBy),
  };
}

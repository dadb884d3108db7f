import { SheafError } from '../core/errors';
import { digest } from '../core/hash';
import { holderOf } from '../core/identity';
import { type Memory, shortId } from '../core/memory';
import { redact } from '../core/redact';
import { targetOfTie, type Untied } from '../core/ties';
import { changeProject, type Reach, type Statement } from '../platform/postgres';
import { spaceObject } from '../space/object';
import { findOutdated } from './history';
import { countShared, termSetOf } from './overlap';
import { fetchBranch, widenForReading } from './reading';
import { changeBy, checkChange, checkCurrent, mends, supersession, unchanged } from './replacing';
import { searchMemories } from './search/search';
import { memoriesById, resolveIds } from './store/read';
import { insertion } from './store/write';
import { dropTies, findTies, findTying, indexTies } from './ties/tie';
import { embedLater } from './vectors/vectors';

export interface NewNote {
  text: string;
  /** Ids of memories of any kind that the note supersedes. */
  replaces?: string[];
  pin?: boolean;
}

export interface SavedNote {
  id: string;
  isNew: boolean;
  pinned: boolean;
  /** Set when the text only mended a summary, and was stored as one. */
  isSummary?: true;
  /** The ids of all that it superseded. */
  replaced: string[];
  /** The code that it is tied to, as `path` or `path#name`, and the names that could not be tied. */
  tied: string[];
  untied: Untied[];
  /** Current notes on the same subject, which it may contradict. */
  conflicts: { id: string; text: string; author: string; saidAt: string }[];
}

const MOST_CONFLICTS = 3;
const SAME_SUBJECT = { meaning: 0.55, words: 0.4 };

async function findConflicts(reach: Reach, text: string, except: Set<string>): Promise<Memory[]> {
  const terms = termSetOf(text);
  const { evidence } = await searchMemories(reach, { query: text, notesOnly: true, embeddingMs: 3000 }, 30);
  return evidence
    .filter(({ memory }) => !memory.supersededBy && !except.has(memory.id))
    .map(({ memory, meaning = 0 }) => {
      const others = termSetOf(memory.text);
      const shared = countShared(terms, others);
      // One word in common makes the same subject only for the shortest of notes.
      const words = shared / Math.max(2, Math.min(terms.size, others.size));
      return { memory, likeness: Math.max(meaning / SAME_SUBJECT.meaning, words / SAME_SUBJECT.words) };
    })
    .filter(({ likeness }) => likeness >= 1)
    .sort((left, right) => right.likeness - left.likeness)
    .slice(0, MOST_CONFLICTS)
    .map(({ memory }) => memory);
}

function noteId(own: Reach, text: string): Promise<string> {
  const plain = text.normalize('NFC').replace(/\s+/g, ' ').replace(/\.$/, '').toLowerCase();
  return digest('note', plain, ...(own.user ? [holderOf(own)] : []));
}

/** A summary in new words stays a summary: as private as it was, and gone with any of its passages. */
async function mendSummary(reach: Reach, summary: Memory, text: string): Promise<SavedNote> {
  const id = await digest('mended', summary.id, text);
  await checkCurrent(reach, summary, id);
  const ties = await findTies(reach, { kind: 'summary', text });
  const details = { ...summary.details, mendedBy: reach.person };
  const stored = await changeProject(
    reach,
    unchanged([summary]),
    unburial(id),
    revival(reach, id, summary.saidAt),
    supersession([summary.id], id, changeBy(reach, 'replaced')),
    insertion([{ ...summary, id, text, ties, details, supersededBy: null, changes: [] }]),
  );
  await indexTies(reach, await memoriesById(reach, [summary.id, id]));
  await embedLater(reach);
  const isNew = stored.length > 0 || !summary.supersededBy;
  return {
    id: shortId(id),
    isNew,
    pinned: false,
    replaced: [shortId(summary.id)],
    tied: [],
    untied: [],
    conflicts: [],
    isSummary: true,
  };
}

/** Lets a memory that was forgotten be stored again. */
function unburial(id: string): Statement {
  return ['DELETE FROM tombstones WHERE space = $1 AND project = $2 AND id = $4', id];
}

function revival(reach: Reach, id: string, saidAt: string): Statement {
  return [
    `UPDATE memories
     SET superseded_by = NULL, said_at = $5, changes = changes || $6::jsonb
     WHERE space = $1 AND project = $2 AND id = $4 AND superseded_by IS NOT NULL`,
    id,
    saidAt,
    JSON.stringify(changeBy(reach, 'restored')),
  ];
}

/** The same words in another case have the same id, so the earlier spelling moves to an id of its own. */
async function respelling(reach: Reach, known: Memory): Promise<Statement[]> {
  const id = await digest(known.id, known.text, known.saidAt);
  const changes = [...(known.changes ?? []), changeBy(reach, 'replaced')];
  return [
    ['DELETE FROM memories WHERE space = $1 AND project = $2 AND id = $4', known.id],
    [
      'UPDATE memories SET superseded_by = $5 WHERE space = $1 AND project = $2 AND superseded_by = $4',
      known.id,
      id,
    ],
    insertion([{ ...known, id, supersededBy: known.id, changes }]),
  ];
}

/**
 * Saving is on purpose, so it also brings back a note that was superseded or forgotten,
 * and ties a note that is saved again to the code as it is now.
 */
export async function saveNote(
  own: Reach,
  { text: written, replaces = [], pin }: NewNote,
): Promise<SavedNote> {
  const text = redact(written).trim();
  if (!text) throw new SheafError('invalid', 'The note is empty. Give it some text.');
  const id = await noteId(own, text);
  const reach = await widenForReading(own);
  const given = await resolveIds(reach, replaces);
  const named = given.filter((memory) => memory.id !== id);
  for (const memory of named) checkChange(reach, memory);
  const [first, second] = given;
  if (first && !second && !pin && mends(text, first)) return mendSummary(reach, first, text);
  for (const memory of named) await checkCurrent(reach, memory, id);

  const [known] = await memoriesById(reach, [id]);
  const isRespelt = known !== undefined && known.text !== text && replaces.length > 0;
  if (known && (isRespelt || known.supersededBy || pin === false)) checkChange(reach, known);
  const namedIds = named.map((memory) => memory.id);
  const outdated = await findOutdated(reach, named, text);
  const replaced = [...new Set([...namedIds, ...outdated])];
  // A correction of a pinned note takes its place in the briefing.
  const pinned = pin ?? [known, ...named].some((memory) => memory?.pinned);
  const [conflicts, { ties, untied }] = await Promise.all([
    findConflicts(reach, text, new Set([id, ...replaced])),
    findTying(own, { kind: 'note', text }),
  ]);
  // Finding the ties has synced a linked checkout, so this sees a branch that was only just switched to.
  const branch = await fetchBranch(own);
  const saidAt = new Date().toISOString();
  const session = own.session && redact(own.session);

  await spaceObject(own.env, own.space).addProject(own.project);
  await changeProject(
    { ...reach, everyone: true },
    unchanged(named),
    unburial(id),
    ...(isRespelt ? await respelling(reach, known) : []),
    [
      `UPDATE memories
       SET pinned = $5, ties = $6, changes = CASE WHEN pinned = $5 THEN changes ELSE changes || $7::jsonb END
       WHERE space = $1 AND project = $2 AND id = $4`,
      id,
      pinned,
      JSON.stringify(ties),
      JSON.stringify(changeBy(reach, pinned ? 'pinned' : 'unpinned')),
    ],
    revival(reach, id, saidAt),
    supersession(namedIds, id, changeBy(reach, 'replaced')),
    supersession(outdated, id, changeBy(reach, 'outdated')),
    insertion([{ id, kind: 'note', text, speaker: own.person, session, branch, ties, saidAt, pinned }]),
  );
  await dropTies(reach, replaced);
  await indexTies(reach, await memoriesById(reach, [id]));
  await embedLater(reach);
  return {
    id: shortId(id),
    isNew: !known || known.supersededBy !== null || isRespelt,
    pinned,
    replaced: replaced.map(shortId),
    tied: ties.map(targetOfTie),
    untied,
    conflicts: conflicts.map(({ id, text, author, saidAt }) => ({ id: shortId(id), text, author, saidAt })),
  };
}

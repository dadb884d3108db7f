import { SheafError } from '../core/errors';
import { digest } from '../core/hash';
import { type Memory, shortId } from '../core/memory';
import { redact } from '../core/redact';
import type { Untied } from '../core/ties';
import { changeProject, type Reach } from '../platform/postgres';
import { spaceObject } from '../space/object';
import { supersededWith, supersession } from './history';
import { countShared, termSetOf } from './overlap';
import { fetchBranch, widenForReading } from './reading';
import { searchMemories } from './search/search';
import { memoriesById, resolveIds } from './store/read';
import { insertion } from './store/write';
import { dropTies, findTying, indexTies } from './ties/tie';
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
  const id = await digest(
    'note',
    text.normalize('NFC').replace(/\s+/g, ' ').replace(/\.$/, '').toLowerCase(),
  );
  const reach = await widenForReading(own);
  const named = (await resolveIds(reach, replaces)).filter((memory) => memory.id !== id);
  const replaced = (await supersededWith(reach, named, text)).filter((other) => other !== id);
  const [known] = await memoriesById(reach, [id]);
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
    ['DELETE FROM tombstones WHERE space = $1 AND project = $2 AND id = $4', id],
    // The same words in another case are the same note, and a correction of its spelling must be kept.
    [
      'DELETE FROM memories WHERE space = $1 AND project = $2 AND id = $4 AND text <> $5 AND $6',
      id,
      text,
      replaces.length > 0,
    ],
    [
      `UPDATE memories
       SET pinned = $5, ties = $7, superseded_by = NULL,
         said_at = CASE WHEN superseded_by IS NULL THEN said_at ELSE $6 END
       WHERE space = $1 AND project = $2 AND id = $4`,
      id,
      pinned,
      saidAt,
      JSON.stringify(ties),
    ],
    supersession(replaced, id),
    insertion([{ id, kind: 'note', text, speaker: own.person, session, branch, ties, saidAt, pinned }]),
  );
  await dropTies(reach, replaced);
  await indexTies(reach, await memoriesById(reach, [id]));
  await embedLater(reach);
  return {
    id: shortId(id),
    isNew: !known || known.supersededBy !== null,
    pinned,
    replaced: replaced.map(shortId),
    tied: ties.map(({ path, name }) => (name ? `${path}#${name}` : path)),
    untied,
    conflicts: conflicts.map(({ id, text, author, saidAt }) => ({ id: shortId(id), text, author, saidAt })),
  };
}

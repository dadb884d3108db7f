import { shortId } from '../../core/memory';
import { countShared, termSetOf } from '../overlap';
import type { Ranked } from '../search/ranking';

/** The share of the shorter note's terms that both must hold: less when they also start with the same word. */
const SAME_SUBJECT = { anyStart: 0.8, sameStart: 0.55 };

function isSameSubject(left: Set<string>, right: Set<string>): boolean {
  const shared = countShared(left, right);
  const needed = [...left][0] === [...right][0] ? SAME_SUBJECT.sameStart : SAME_SUBJECT.anyStart;
  return shared >= Math.max(2, needed * Math.min(left.size, right.size));
}

/** Puts the newest of `all` notes on a subject before an older one that is `relevant`, and says so of the older. */
export function withNewerNotes(
  relevant: Ranked[],
  all: Ranked[],
): { ordered: Ranked[]; remarks: Map<string, string> } {
  const newestFirst = all
    .filter(({ memory }) => memory.kind === 'note')
    .sort((left, right) => right.memory.saidAt.localeCompare(left.memory.saidAt))
    .map((note) => ({ note, terms: termSetOf(note.memory.text) }));
  const remarks = new Map<string, string>();
  const ordered = relevant.flatMap((ranked) => {
    const own = newestFirst.find(({ note }) => note === ranked);
    const newer =
      own &&
      newestFirst.find(
        ({ note, terms }) => note.memory.saidAt > ranked.memory.saidAt && isSameSubject(terms, own.terms),
      )?.note;
    if (!newer) return [ranked];
    remarks.set(ranked.memory.id, `a newer note exists: ${shortId(newer.memory.id)}`);
    return [newer, ranked];
  });
  return { ordered: [...new Set(ordered)], remarks };
}

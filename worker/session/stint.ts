import type { InSession } from '../core/identity';
import type { SessionEntry } from '../core/sessions';
import type { Turn } from '../core/transcripts/format';
import { filesOf, label, MOST_FILES, timeOf } from '../memory/capture';

/** The part of a session that was spent in one project. Only `switch_project` gives it several. */
export interface Stint extends SessionEntry {
  project: string;
  /** The files edited, the latest first. */
  files: string[];
}

/** What a session knows of itself after more turns, of which `added` were new. A new turn resumes it. */
export function grownBy(before: Stint | undefined, identity: InSession, turns: Turn[], added: number): Stint {
  const times = added > 0 || !before ? turns.map(timeOf) : [];
  const edited = turns.flatMap((turn) => filesOf(turn, identity.cwd)).reverse();
  return {
    id: identity.session,
    project: identity.project,
    cwd: identity.cwd ?? before?.cwd ?? null,
    branch: label(turns.findLast(({ branch }) => branch)?.branch) ?? before?.branch ?? null,
    startedAt: times.reduce((least, time) => Math.min(least, time), before?.startedAt ?? Infinity),
    activeAt: times.reduce((most, time) => Math.max(most, time), before?.activeAt ?? 0),
    endedAt: added > 0 ? null : (before?.endedAt ?? null),
    turns: (before?.turns ?? 0) + added,
    files: [...new Set([...edited, ...(before?.files ?? [])])].slice(0, MOST_FILES),
  };
}

/** Two parts of a session as one, once their projects are one. */
export function joined(left: Stint, right: Stint): Stint {
  const [earlier, later] = left.activeAt <= right.activeAt ? [left, right] : [right, left];
  return {
    ...later,
    startedAt: Math.min(earlier.startedAt, later.startedAt),
    turns: earlier.turns + later.turns,
    files: [...new Set([...later.files, ...earlier.files])].slice(0, MOST_FILES),
  };
}

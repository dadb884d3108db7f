import type { Companion } from './diff';

/** Of a file's commits, the share that makes another file's change a habit. One more commit is counted, so that few prove less. */
const HABIT = 0.7;
const FEWEST_COMMITS = 4;

/** The files that nearly always change with a changed one. `isUntouched` says that one exists and did not. */
export function missingCompanions(
  companions: Companion[],
  isUntouched: (path: string) => boolean,
): { path: string; line: number; name: string; note: string }[] {
  const habits = companions
    .filter(
      ({ companion, together, changes }) =>
        together >= FEWEST_COMMITS && together >= HABIT * (changes + 1) && isUntouched(companion),
    )
    .sort((left, right) => right.together / (right.changes + 2) - left.together / (left.changes + 2));
  const seen = new Set<string>();
  return habits
    .filter(({ companion }) => !seen.has(companion) && seen.add(companion))
    .map(({ path, companion, together, changes }) => ({
      path: companion,
      line: 0,
      name: '',
      note: `changed in ${together} of the last ${changes} commits to ${path}`,
    }));
}

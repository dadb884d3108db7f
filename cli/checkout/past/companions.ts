import type { Companion } from '../../../worker/core/diff';
import { tally } from '../../../worker/core/grouping';
import { git } from '../git';
import { requireHash } from '../source/committed';
import { OFFLINE, readChangedPaths } from './log';

/** Habits change, so only a file's latest commits count. */
const LATEST = 20;
const MOST_COMMITS = 1500;
/** A wider commit is a sweep, such as a reformatting, and says nothing of what belongs together. */
const WIDEST_CHANGE = 100;
/** Files that only ever met in wide commits need not belong together. */
const NARROW_CHANGE = 15;
const FEWEST_NARROW = 3;

/** For each of `paths`, the files that changed with it in at least half of its latest commits. */
export async function readCompanions(
  root: string,
  { paths, commit }: { paths: string[]; commit: string },
): Promise<Companion[]> {
  if (paths.length === 0) return [];
  const flags = ['--no-merges', `--max-count=${Math.min(MOST_COMMITS, 5 * LATEST * paths.length)}`];
  const log = await git(
    root,
    ...OFFLINE,
    '--literal-pathspecs',
    'rev-list',
    ...flags,
    requireHash(commit),
    '--',
    ...paths,
  );
  if (!log) return [];
  const commits = [...(await readChangedPaths(root, log.split('\n'))).values()]
    .filter((changes) => changes.length <= WIDEST_CHANGE)
    .map((changes) => changes.map(({ path }) => path));
  return paths.flatMap((path) => {
    const latest = commits.filter((files) => files.includes(path)).slice(0, LATEST);

    const narrow = latest.filter((files) => files.length <= NARROW_CHANGE);
    return [...tally(latest.flat())]
      .filter(([companion]) => narrow.filter((files) => files.includes(companion)).length >= FEWEST_NARROW)
      .filter(([companion, together]) => companion !== path && together >= latest.length / 2)
      .map(([companion, together]) => ({ path, companion, together, changes: latest.length }));
  });
}

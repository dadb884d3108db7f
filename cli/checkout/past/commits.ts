import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Commit } from '../../../worker/core/commits';
import { batchesOf } from '../../../worker/core/grouping';
import { LIMITS } from '../../../worker/core/limits';
import { addCommits, findMissingCommits, retractCommits } from '../../client/commits';
import type { ProjectClient } from '../../client/project';
import { writePrivate } from '../../home/home';
import type { Checkout } from '../checkout';
import { commitsPathOf } from '../state';
import { admits } from '../walk';
import { type Change, type Extent, findUnreached, type Logged, readChangedPaths, readLog } from './log';

/** The database on a laptop runs one query at a time, so uploads are small and leave gaps for the user's. */
const COMMITS_AT_ONCE = 100;
const PAUSE_MS = 20;

/**
 * The commits that this checkout has had in memory. It retracts only those, since any other may be from a clone
 * that is ahead of it.
 */
interface Held {
  /** The `exclude` setting that they were read under. */
  exclude: string;
  hashes: string[];
}

function loadHeld({ id }: Checkout): Held | undefined {
  const path = commitsPathOf(id);
  if (!existsSync(path)) return undefined;
  const [exclude = '', ...hashes] = readFileSync(path, 'utf8').split('\n');
  return { exclude, hashes: hashes.filter((hash) => /^[0-9a-f]{40,64}$/.test(hash)) };
}

function saveHeld({ id }: Checkout, { exclude, hashes }: Held): void {
  writePrivate(commitsPathOf(id), [exclude, ...hashes].join('\n'));
}

/** A commit that changed only what is kept out of Sheaf is kept out with it. */
async function readFilesOf(checkout: Checkout, commits: Logged[]): Promise<Commit[]> {
  const isAdmitted = admits(checkout);
  const changed = await readChangedPaths(
    checkout.root,
    commits.map(({ hash }) => hash),
  );
  return commits.flatMap((commit) => {
    const paths = changed.get(commit.hash) ?? [];
    const files = paths.filter(({ path }) => path.length <= LIMITS.pathCharacters && isAdmitted(path));
    if (paths.length > 0 && files.length === 0) return [];
    // A file whose content turns up under another path was only moved.
    const kept = new Set(paths.filter(({ isDeleted }) => !isDeleted).map(({ blob }) => blob));
    const isGone = ({ isDeleted, blob }: Change): boolean => isDeleted && !kept.has(blob);
    const listed = [...files.filter(isGone), ...files.filter((file) => !isGone(file))].slice(
      0,
      LIMITS.filesPerCommit,
    );
    return {
      ...commit,
      files: listed.map(({ path }) => path),
      deleted: listed.filter(isGone).length,
      changed: files.length,
    };
  });
}

/** Brings the project's memory of commits in step with a checkout's history, the newest first. */
export async function syncCommits(checkout: Checkout, project: ProjectClient, extent: Extent): Promise<void> {
  const { root, settings } = checkout;
  const exclude = JSON.stringify(settings.exclude);
  const { hashes: before, exclude: excludedBefore } = loadHeld(checkout) ?? { exclude, hashes: [] };
  const staysValid = settings.history && exclude === excludedBefore;
  const gone = new Set(staysValid ? await findUnreached(root, extent, before) : before);
  if (gone.size > 0) await retractCommits(project, [...gone]);

  const log = settings.history ? await readLog(root, extent) : [];
  const hashes = log.map(({ hash }) => hash);
  const held = new Set([...hashes, ...before.filter((hash) => !gone.has(hash))]);
  saveHeld(checkout, { exclude, hashes: [...held].slice(0, LIMITS.commits) });
  if (log.length === 0) return;

  const missing = new Set(await findMissingCommits(project, hashes));
  const wanted = log.filter(({ hash }) => missing.has(hash));
  for (const batch of batchesOf(wanted, COMMITS_AT_ONCE)) {
    const commits = await readFilesOf(checkout, batch);
    if (commits.length > 0) await addCommits(project, commits);
    await sleep(PAUSE_MS);
  }
}

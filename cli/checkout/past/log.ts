import type { Commit } from '../../../worker/core/commits';
import { SheafError } from '../../../worker/core/errors';
import { batchesOf } from '../../../worker/core/grouping';
import { LIMITS } from '../../../worker/core/limits';
import { git, gitBytes } from '../git';
import { isShallow } from '../history';
import { messageWorthKeeping } from './messages';

/** A commit before its files are read. */
export type Logged = Omit<Commit, 'files' | 'changed' | 'deleted'>;

export interface Change {
  path: string;
  isDeleted: boolean;
  /** The content that it has now or, if deleted, had last. */
  blob: string;
}

/** The part of a repo's history that a server may have. */
export interface Extent {
  /** The commits to read back from. */
  tips: string[];
  /** Revisions that keep a commit in memory for as long as they reach it. */
  keepers: string[];
  /** The commit whose files documents follow. */
  trunk?: string;
}

/** The user's own settings must not change what is printed. */
const LOG = ['log', '--no-show-signature', '--no-notes', '--no-color', '--encoding=UTF-8', '--stdin', '-z'];
/** A partial clone would otherwise fetch each object that it lacks. */
export const OFFLINE = ['-c', 'protocol.allow=never'];
const COMMITS_AT_ONCE = 2000;
/** How far back to look for the commits that are no noise. */
const MOST_READ = 5 * LIMITS.commits;

async function ask(root: string, args: string[], revisions: string[]): Promise<string> {
  const output = await gitBytes(
    root,
    [...OFFLINE, ...args],
    revisions.map((revision) => `${revision}\n`).join(''),
  );
  if (output) return output.toString();
  throw new SheafError(
    'unavailable',
    `git can't read the history of ${root}. Run \`git fsck\` there to see why.`,
  );
}

const linesOf = (output: string): string[] => output.split('\n').filter(Boolean);

/** All that `head` reaches or, for a team, the part of it that has been pushed. */
export async function findExtent(root: string, head: string, isTeam: boolean): Promise<Extent> {
  if (!isTeam || !(await ask(root, ['remote'], [])))
    return { tips: [head], keepers: ['--branches', head], trunk: head };
  const unpushed = linesOf(await ask(root, ['rev-list', '--boundary', head, '--not', '--remotes', '--'], []));
  const pushed = unpushed.filter((line) => line.startsWith('-')).map((line) => line.slice(1));
  const tips = unpushed.length === 0 ? [head] : pushed;
  // One teammate's branch must not change a document for all of them.
  const trunk = (await git(root, 'rev-parse', '--verify', '--quiet', 'refs/remotes/origin/HEAD')) ?? tips[0];
  return { tips, keepers: ['--remotes'], trunk };
}

/** Those of `hashes` that none of the keepers reaches. */
export async function findUnreached(root: string, { keepers }: Extent, hashes: string[]): Promise<string[]> {
  if (hashes.length === 0) return [];
  const reached = new Set(linesOf(await ask(root, ['rev-list', ...keepers, '--'], [])));
  return hashes.filter((hash) => !reached.has(hash));
}

function loggedOf(record: string): Logged[] {
  const [hash = '', parents = '', authored, committed, name = '', ...lines] = record.split('\n');
  const message = messageWorthKeeping(lines.join('\n'), name, parents.includes(' '));
  if (!message) return [];
  // Git takes any date, and one that is out of range must not stop the rest.
  const seconds = (text = ''): number => (/^\d{1,11}$/.test(text) ? Number(text) : 0);
  const author = name.slice(0, LIMITS.nameCharacters).toWellFormed();
  return [{ hash, author, authoredAt: seconds(authored), committedAt: seconds(committed), message }];
}

/** The commits that are no noise, the newest first, up to the limits on their number and bytes. */
export async function readLog(root: string, { tips }: Extent): Promise<Logged[]> {
  if (tips.length === 0) return [];
  const hashes = linesOf(await ask(root, ['rev-list', `--max-count=${MOST_READ}`, '--stdin'], tips));
  const format = [...LOG, '--no-walk=unsorted', '--format=%H%n%P%n%at%n%ct%n%aN%n%B'];
  const kept: Logged[] = [];
  let bytes = 0;
  for (const batch of batchesOf(hashes, COMMITS_AT_ONCE)) {
    const output = await ask(root, format, batch);
    for (const commit of output.split('\0').flatMap(loggedOf)) {
      bytes += Buffer.byteLength(commit.message);
      if (kept.length === LIMITS.commits || bytes > LIMITS.historyBytes) return kept;
      kept.push(commit);
    }
  }
  return kept;
}

/** The paths that each commit changed, by its hash. It reads trees alone, so a blobless clone has all it needs. */
export async function readChangedPaths(root: string, hashes: string[]): Promise<Map<string, Change[]>> {
  // Where a shallow clone ends, a commit seems to have added every file.
  const rootFlags = (await isShallow(root)) ? [] : ['--root'];
  const args = ['diff-tree', '--stdin', '-r', '-z', '--no-renames', ...rootFlags];
  // A clone without trees can't say, and its messages are still worth having.
  const output = await ask(root, args, hashes).catch(() => '');
  const changed = new Map<string, Change[]>();
  const fields = output.split('\0').values();
  let paths: Change[] = [];
  for (const field of fields) {
    if (field.startsWith(':')) {
      const path = fields.next().value ?? '';
      const [, , before = '', after = '', status] = field.split(' ');
      paths.push({ path, isDeleted: status === 'D', blob: status === 'D' ? before : after });
    } else {
      paths = [];
      changed.set(field, paths);
    }
  }
  return changed;
}

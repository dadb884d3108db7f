import { SheafError } from '../../worker/core/errors';
import { batchesOf } from '../../worker/core/grouping';
import { LIMITS } from '../../worker/core/limits';
import { git, gitBytes, isPartialClone } from './git';

/** Bounds what is held in memory. */
const BLOBS_AT_ONCE = 500;

export type Blob = [path: string, oid: string];

export async function isShallow(root: string): Promise<boolean> {
  return (await git(root, 'rev-parse', '--is-shallow-repository')) === 'true';
}

const DEEPEN = 'Run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`.';

async function findCommit(root: string, ref: string): Promise<string | undefined> {
  if (/[\0\n\r]/.test(ref)) return undefined;
  // The ref travels on stdin, where git can't take it for an option.
  const answer = await gitBytes(root, ['cat-file', '--batch-check'], `${ref}^{commit}\n`);
  return /^([0-9a-f]{40,64}) commit \d+$/m.exec(String(answer))?.[1];
}

export async function requireCommit(root: string, ref: string): Promise<string> {
  const commit = await findCommit(root, ref);
  if (commit) return commit;
  const advice = (await isShallow(root))
    ? `This clone is shallow. ${DEEPEN}`
    : 'Check its spelling, or fetch it first.';
  throw new SheafError('not_found', `git knows no branch, tag or commit "${ref}" here. ${advice}`);
}

/**
 * The commit to compare with: where `base` and `end` last met. Null in a repo that has no commit yet.
 * Unrelated histories are compared whole. In a shallow clone that would show the base's new work as removed.
 */
export async function resolveBase(root: string, base = 'HEAD', end = 'HEAD'): Promise<string | null> {
  if (base === 'HEAD' && end === 'HEAD') return (await findCommit(root, base)) ?? null;
  const commit = await requireCommit(root, base);
  const met = await git(root, 'merge-base', commit, end === 'HEAD' ? end : await requireCommit(root, end));
  if (met || !(await isShallow(root))) return met ?? commit;
  throw new SheafError(
    'not_found',
    `This clone is shallow, and lacks the commit where "${base}" and ${end} last met. ${DEEPEN}`,
  );
}

interface TreeEntries {
  /** The object id of each regular file. A symbolic link is none. */
  blobs: Map<string, string>;
  submodules: string[];
}

/** Reads what `git ls-tree -r -z` prints. */
export function treeEntriesOf(listing: string): TreeEntries {
  const entries: TreeEntries = { blobs: new Map(), submodules: [] };
  for (const [, mode = '', oid = '', path = ''] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g)) {
    if (mode === '160000') entries.submodules.push(path);
    else if (mode.startsWith('100')) entries.blobs.set(path, oid);
  }
  return entries;
}

export async function listTreeEntries(root: string, commit: string): Promise<TreeEntries> {
  return treeEntriesOf(required(await git(root, 'ls-tree', '-r', '-z', commit), commit));
}

/** A commit's files, and which of them differ in the working tree. */
export interface CommitFiles extends TreeEntries {
  /** The paths that git tracks and that have changed since, in a commit or in the working tree. */
  changed: string[];
}

export async function listCommitFiles(root: string, commit: string): Promise<CommitFiles> {
  const flags = ['-z', '--no-renames', '--ignore-submodules'];
  const [tree, committed, status] = await Promise.all([
    listTreeEntries(root, commit),
    git(root, 'diff-tree', '-r', '--name-only', ...flags, commit, 'HEAD', '--'),
    git(root, 'status', '--porcelain', '--untracked-files=no', ...flags),
  ]);
  const uncommitted = required(status, commit)
    .split('\0')
    .map((line) => line.slice(3));
  const changed = new Set([...required(committed, commit).split('\0'), ...uncommitted]);
  return { ...tree, changed: [...changed].filter(Boolean) };
}

/** Asks a partial clone's remote for the blobs that it lacks in one go. Git would ask once for each. */
export async function fetchMissingBlobs(root: string, commit: string, oids: string[]): Promise<void> {
  if (oids.length === 0 || !isPartialClone(root)) return;
  const [objects = '', promisors = ''] = await Promise.all([
    git(root, 'rev-list', '--objects', '--no-object-names', '--missing=print', '--no-walk', commit),
    git(root, 'config', '--get-regexp', '^remote\\..*\\.promisor$'),
  ]);
  const listed = new Set(objects.split('\n'));
  const missing = oids.filter((oid) => listed.has(`?${oid}`));
  const remote = /^remote\.(.+)\.promisor /.exec(promisors)?.[1];
  if (missing.length === 0 || !remote) return;
  const flags = [
    '--no-tags',
    '--no-write-fetch-head',
    '--recurse-submodules=no',
    '--filter=blob:none',
    '--stdin',
  ];
  const args = ['-c', 'fetch.negotiationAlgorithm=noop', 'fetch', ...flags, '--', remote];
  if (await gitBytes(root, args, `${missing.join('\n')}\n`)) return;
  throw new SheafError(
    'unavailable',
    `This partial clone lacks files of the base, and can't fetch them. Check that \`git fetch ${remote}\` works.`,
  );
}

/** The content of each blob by its path. Those over the limit on a source file's size are left out. */
async function readBlobs(root: string, blobs: Blob[]): Promise<Map<string, Buffer>> {
  const ask = async (flag: string, oids: { oid: string }[]): Promise<Buffer> => {
    const input = oids.map(({ oid }) => `${oid}\n`).join('');
    return required(await gitBytes(root, ['cat-file', flag], input), 'the base commit');
  };
  const named = blobs.map(([path, oid]) => ({ path, oid }));
  const sizes = String(await ask('--batch-check=%(objectsize)', named)).split('\n');
  const wanted = named
    .map((blob, at) => ({ ...blob, size: Number(sizes[at]) }))
    .filter(({ size }) => size <= LIMITS.sourceBytes);
  const output = await ask('--batch', wanted);
  const contents = new Map<string, Buffer>();
  let end = -1;
  for (const { path, size } of wanted) {
    // Each comes as a line that describes it, its bytes, and a line feed.
    const start = output.indexOf('\n', end + 1) + 1;
    end = start + size;
    // A copy, since a view would take the whole output with it to a thread.
    contents.set(path, Buffer.from(output.subarray(start, end)));
  }
  return contents;
}

/** The blobs a few hundred at a time, with their content as `readBlobs` gives it. */
export async function* readBlobBatches(
  root: string,
  blobs: Blob[],
): AsyncGenerator<{ batch: Blob[]; contents: Map<string, Buffer> }> {
  for (const batch of batchesOf(blobs, BLOBS_AT_ONCE))
    yield { batch, contents: await readBlobs(root, batch) };
}

function required<Output>(output: Output | undefined, what: string): Output {
  if (output !== undefined) return output;
  throw new SheafError('unavailable', `git can't read ${what}. Run \`git fsck\` in the checkout to see why.`);
}

import { SheafError } from '../../worker/core/errors';
import { git, gitBytes } from './git';

/** A regular file of a commit. */
export interface Blob {
  oid: string;
  size: number;
}

/** The commit to compare with: where `base` and HEAD last met. Null in a repo that has no commit yet. */
export async function resolveBase(root: string, base = 'HEAD'): Promise<string | null> {
  // The ref travels on stdin, where git can't take it for an option.
  const answer = /[\0\n\r]/.test(base)
    ? undefined
    : await gitBytes(root, ['cat-file', '--batch-check'], `${base}^{commit}\n`);
  const commit = /^([0-9a-f]{40,64}) commit \d+$/m.exec(String(answer))?.[1];
  if (commit) return base === 'HEAD' ? commit : ((await git(root, 'merge-base', commit, 'HEAD')) ?? commit);
  if (base === 'HEAD') return null;
  throw new SheafError(
    'not_found',
    `git knows no branch, tag or commit "${base}" here. Check its spelling, or fetch it first.`,
  );
}

export async function blobsAt(root: string, commit: string): Promise<Map<string, Blob>> {
  const blobs = new Map<string, Blob>();
  const listing = required(await git(root, 'ls-tree', '-r', '-z', '--long', commit), commit);
  for (const [, oid = '', size, path = ''] of listing.matchAll(/100\d{3} blob (\w+) +(\d+)\t([^\0]+)/g)) {
    blobs.set(path, { oid, size: Number(size) });
  }
  return blobs;
}

/** The paths that git tracks and sees as different between `commit` and the working tree. */
export async function pathsChangedSince(root: string, commit: string): Promise<string[]> {
  const flags = ['--name-only', '-z', '--no-renames', '--no-ext-diff', '--ignore-submodules'];
  return required(await git(root, 'diff', ...flags, commit, '--'), commit)
    .split('\0')
    .filter(Boolean);
}

/** The contents of `blobs`, in their order. */
export async function readBlobs(root: string, blobs: Blob[]): Promise<Buffer[]> {
  const input = blobs.map(({ oid }) => `${oid}\n`).join('');
  const output = required(await gitBytes(root, ['cat-file', '--batch'], input), 'the base commit');
  let end = -1;
  return blobs.map(({ size }) => {
    // Each comes as a line that describes it, its bytes, and a line feed.
    const start = output.indexOf('\n', end + 1) + 1;
    end = start + size;
    return output.subarray(start, end);
  });
}

function required<Output>(output: Output | undefined, what: string): Output {
  if (output !== undefined) return output;
  throw new SheafError('unavailable', `git can't read ${what}. Run \`git fsck\` in the checkout to see why.`);
}

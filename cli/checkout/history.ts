import { SheafError } from '../../worker/core/errors';
import { LIMITS } from '../../worker/core/limits';
import { git, gitBytes } from './git';

const SUBMODULE = '160000';
const SYMBOLIC_LINK = '120000';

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

/** A commit's files, and which of them differ in the working tree. */
export interface CommitFiles {
  /** The object id of each regular file. */
  blobs: Map<string, string>;
  submodules: string[];
  /** The paths that git tracks and sees as different in the working tree. */
  changed: string[];
}

export async function listCommitFiles(root: string, commit: string): Promise<CommitFiles> {
  const flags = ['--name-only', '-z', '--no-renames', '--no-ext-diff', '--ignore-submodules'];
  const [tree, changed] = await Promise.all([
    git(root, 'ls-tree', '-r', '-z', commit),
    git(root, 'diff', ...flags, commit, '--'),
  ]);
  const files: CommitFiles = {
    blobs: new Map(),
    submodules: [],
    changed: required(changed, commit).split('\0').filter(Boolean),
  };
  for (const [, mode, oid = '', path = ''] of required(tree, commit).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g)) {
    if (mode === SUBMODULE) files.submodules.push(path);
    else if (mode !== SYMBOLIC_LINK) files.blobs.set(path, oid);
  }
  return files;
}

/** The content of each blob by its path. Those over the limit on a source file's size are left out. */
export async function readBlobs(
  root: string,
  blobs: [path: string, oid: string][],
): Promise<Map<string, Buffer>> {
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

function required<Output>(output: Output | undefined, what: string): Output {
  if (output !== undefined) return output;
  throw new SheafError('unavailable', `git can't read ${what}. Run \`git fsck\` in the checkout to see why.`);
}

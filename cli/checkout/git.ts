import { execFile } from 'node:child_process';

/** The bytes that git prints in `folder` when given `input`, or nothing if it fails or is not installed. */
export function gitBytes(folder: string, args: string[], input?: string): Promise<Buffer | undefined> {
  return new Promise((resolve) => {
    // Sheaf only reads, and must never hold index.lock against the user's own commands.
    const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0' };
    const options = { cwd: folder, env, encoding: 'buffer', maxBuffer: Infinity, windowsHide: true } as const;
    const child = execFile('git', args, options, (error, output) => resolve(error ? undefined : output));
    // Git may exit before it has read its input, and then its status tells whether it failed.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** What git prints in `folder`, or nothing if it fails or is not installed. */
export async function git(folder: string, ...args: string[]): Promise<string | undefined> {
  return (await gitBytes(folder, args))?.toString().replace(/\n$/, '');
}

export interface Head {
  /** Null on a detached HEAD. */
  branch: string | null;
  /** Null before the first commit. */
  commit: string | null;
}

export async function readHead({ root, isRepo }: { root: string; isRepo: boolean }): Promise<Head> {
  if (!isRepo) return { branch: null, commit: null };
  const [commit, ref] =
    (await git(root, 'rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'))?.split('\n') ?? [];
  const branch = commit
    ? /^refs\/heads\/(.+)/.exec(ref ?? '')?.[1]
    : await git(root, 'branch', '--show-current');
  return { branch: branch || null, commit: commit ?? null };
}

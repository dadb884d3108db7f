import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { SheafError } from '../../worker/core/errors';
import { homePath } from '../home/home';
import { identifyRepo } from '../home/places';
import { shortHash } from '../system/short-hash';

/** The environment of git in each partial clone, by the checkout's root. */
const partialClones = new Map<string, NodeJS.ProcessEnv>();

/** In a process that serves several commands' checkouts, what each of them had set for git. */
const environments = new Map<string, NodeJS.ProcessEnv | undefined>();

export function setGitEnvironment(root: string, environment: NodeJS.ProcessEnv | undefined): void {
  environments.set(root, environment);
}

function environmentOf(folder: string): NodeJS.ProcessEnv {
  return { ...process.env, ...environments.get(folder) };
}

/** In a partial clone git fetches whatever it is asked to read. From now on that goes to the data folder. */
export function keepFetchesOutOf(root: string): void {
  const repo = identifyRepo(root);
  const fetched = homePath('fetched', shortHash(repo));
  mkdirSync(fetched, { recursive: true, mode: 0o700 });
  const { GIT_ALTERNATE_OBJECT_DIRECTORIES, GIT_CONFIG_PARAMETERS = '' } = environmentOf(root);
  const borrowed = [JSON.stringify(join(repo, 'objects')), GIT_ALTERNATE_OBJECT_DIRECTORIES];
  partialClones.set(root, {
    GIT_OBJECT_DIRECTORY: fetched,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed.filter(Boolean).join(delimiter),
    // A fetch would go on to tidy the repo.
    GIT_CONFIG_PARAMETERS: `${GIT_CONFIG_PARAMETERS} 'maintenance.auto=false' 'gc.auto=0'`.trim(),
    GIT_TERMINAL_PROMPT: '0',
  });
}

export function isPartialClone(root: string): boolean {
  return partialClones.has(root);
}

interface Outcome {
  /** Absent if git failed or is not installed. */
  output?: Buffer;
  complaint: string;
}

function runGit(folder: string, args: string[], input?: string): Promise<Outcome> {
  return new Promise((resolve) => {
    // Sheaf only reads, and must never hold index.lock against the user's own commands. `git diff` with the
    // working tree rewrites the index in spite of this, so use `status`. Complaints are read in English.
    const env = {
      ...environmentOf(folder),
      GIT_OPTIONAL_LOCKS: '0',
      LC_ALL: 'C',
      ...partialClones.get(folder),
    };
    const options = { cwd: folder, env, encoding: 'buffer', maxBuffer: Infinity, windowsHide: true } as const;
    const child = execFile('git', args, options, (error, output, complaint) =>
      resolve({ output: error ? undefined : output, complaint: String(complaint) }),
    );
    // Git may exit before it has read its input, and then its status tells whether it failed.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The bytes that git prints in `folder` when given `input`, or nothing if it fails or is not installed. */
export async function gitBytes(folder: string, args: string[], input?: string): Promise<Buffer | undefined> {
  return (await runGit(folder, args, input)).output;
}

/** The top of the working tree that holds `folder`. A repo that git refuses must not pass for a plain folder. */
export async function findTop(folder: string): Promise<string | undefined> {
  const { output, complaint } = await runGit(folder, ['rev-parse', '--show-toplevel']);
  if (output) return output.toString().replace(/\n$/, '');
  const cause = /^fatal: (.+)/m.exec(complaint)?.[1];
  if (!cause || /^not a git repository \(or any|must be run in a work tree/.test(cause)) return undefined;
  const trust = /git config --global --add safe\.directory .+/.exec(complaint)?.[0];
  const repair = cause.includes('worktrees') ? 'Run `git worktree repair` in the main checkout.' : undefined;
  throw new SheafError(
    'invalid',
    trust
      ? `git refuses this repo because another user owns it (${cause}). If you trust it, run: ${trust}`
      : `git refuses this repo (${cause}). ${repair ?? 'Run `git status` there, and mend what it reports.'}`,
  );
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

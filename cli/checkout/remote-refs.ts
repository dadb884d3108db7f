import { existsSync, readFileSync } from 'node:fs';
import type { SnapshotChange } from '../../worker/core/sync';
import { realPath } from '../system/paths';
import { git, type Head } from './git';

/** What a clone knows of its remotes' branches. */
export interface RemoteRefs {
  /** The commit of each branch. Where remotes differ, `origin` wins. */
  branches: Map<string, string>;
  /** The remote that each of those commits is from. */
  remotes: Map<string, string>;
  /** In a run of CI for a force push, where the branch was before. */
  forcedFrom?: Map<string, string>;
  trunk?: SnapshotChange['trunk'];
}

/** GitHub Actions checks out one commit, and git is left knowing neither its branch nor the default one. */
function readActionsRun(root: string): Omit<RemoteRefs, 'remotes'> | undefined {
  const { GITHUB_WORKSPACE, GITHUB_EVENT_PATH, GITHUB_REF = '', GITHUB_SHA } = process.env;
  if (!GITHUB_EVENT_PATH || !GITHUB_WORKSPACE || realPath(GITHUB_WORKSPACE) !== root) return undefined;
  // A background link may outlast the run.
  if (!existsSync(GITHUB_EVENT_PATH)) return undefined;
  const { repository, forced, before } = JSON.parse(readFileSync(GITHUB_EVENT_PATH, 'utf8'));
  const name: unknown = repository?.default_branch;
  const branch = /^refs\/heads\/(.+)/.exec(GITHUB_REF)?.[1];
  return {
    branches: new Map(branch && GITHUB_SHA ? [[branch, GITHUB_SHA]] : []),
    forcedFrom: new Map(branch && forced ? [[branch, String(before)]] : []),
    trunk: typeof name === 'string' ? { name, isFresh: true } : undefined,
  };
}

export async function readRemoteRefs({
  root,
  isRepo,
}: {
  root: string;
  isRepo: boolean;
}): Promise<RemoteRefs> {
  const refs: RemoteRefs = { branches: new Map(), remotes: new Map() };
  if (!isRepo) return refs;
  const listed = await git(
    root,
    'for-each-ref',
    '--format=%(objectname) %(refname) %(symref)',
    'refs/remotes',
  );
  for (const line of listed?.split('\n') ?? []) {
    const [, commit = '', remote = '', name, target] =
      /^(\w+) refs\/remotes\/([^/]+)\/(\S+) (?:refs\/remotes\/[^/]+\/(\S+))?$/.exec(line) ?? [];
    // The refs under `pull` are GitHub's trial merges, which are on no branch.
    if (!name || remote === 'pull') continue;
    if (target && (remote === 'origin' || !refs.trunk)) refs.trunk = { name: target, isFresh: false };
    if (name === 'HEAD' || (remote !== 'origin' && refs.branches.has(name))) continue;
    refs.branches.set(name, commit);
    refs.remotes.set(name, remote);
  }
  const run = readActionsRun(root);
  return run
    ? {
        ...refs,
        ...run,
        branches: new Map([...run.branches, ...refs.branches]),
        trunk: run.trunk ?? refs.trunk,
      }
    : refs;
}

export type PlacedHead = Head & Pick<SnapshotChange, 'standsFor' | 'trunk'>;

/** A detached HEAD stands for a branch of the remote that is at the same commit, the default one if several are. */
export function placeHead(head: Head, { branches, trunk }: RemoteRefs): PlacedHead {
  const names = head.branch ? [] : [trunk?.name ?? 'main', 'master', ...branches.keys()];
  return { ...head, trunk, standsFor: names.find((name) => branches.get(name) === head.commit) };
}

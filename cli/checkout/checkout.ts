import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { SheafError, validate } from '../../worker/core/errors';
import { machineId } from '../home/home';
import { isFolder } from '../system/paths';
import { shortHash } from '../system/short-hash';
import { findTop, git, keepFetchesOutOf } from './git';
import { loadSettings, type RepoSettings } from './settings';

/** One working tree of a project on this machine. */
export interface Checkout {
  id: string;
  root: string;
  project: string;
  isRepo: boolean;
  settings: RepoSettings;
}

/** `host/owner/repo`, the same over ssh and https, and without a user or password. */
function normaliseRemote(remote: string): string | undefined {
  const [, host, path] =
    /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/([^?#]+)/i.exec(remote) ??
    /^(?:[^/]*@)?([^/:]{2,}):(?!\/\/)(.+)$/.exec(remote) ??
    [];
  return host && path ? `${host}/${path.replace(/^\/+|(\.git)?\/*$/g, '')}`.toLowerCase() : undefined;
}

/** A readable name, with a hash that keeps unrelated projects of the same name apart. */
function nameOf(label: string, identity: string): string {
  return `${label.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(0, 60)}-${shortHash(identity, 6)}`;
}

async function nameRepoProject(root: string, remotes: string[]): Promise<string | undefined> {
  const chosen = remotes.find((line) => line.startsWith('remote.origin.url ')) ?? remotes[0] ?? '';
  const remote = normaliseRemote(chosen.slice(chosen.indexOf(' ') + 1));
  if (remote) return nameOf(basename(remote), remote);
  const [first, shared] = await Promise.all([
    git(root, 'rev-list', '--max-parents=0', '--first-parent', 'HEAD'),
    // Worktrees share their main folder's name.
    git(root, 'rev-parse', '--path-format=absolute', '--git-common-dir'),
  ]);
  return first && shared ? nameOf(basename(shared.replace(/\/?\.git$/, '')), first) : undefined;
}

/** A plain name is known to be good without zod, which is slow to load. */
async function checkName(name: string | undefined): Promise<string | undefined> {
  if (name === undefined || /^\w[\w.-]{0,99}$/.test(name)) return name;
  return validate((await import('../../worker/core/names')).ProjectName, name, 'project name');
}

export function checkoutId(project: string, root: string): string {
  return shortHash(`${machineId()} ${project} ${root}`, 16);
}

/** The checkout that holds `folder`. */
export async function findCheckout(folder: string, chosenProject?: string): Promise<Checkout> {
  if (!isFolder(folder)) {
    throw new SheafError('not_found', `${folder} is not a folder. Give the folder that holds the code.`);
  }
  const [top, config = ''] = await Promise.all([
    findTop(folder),
    git(folder, 'config', '--get-regexp', '^remote\\..*\\.(url|promisor)$'),
  ]);
  const root = realpathSync.native(top ?? folder);
  if (top && /^\S+\.promisor true$/m.test(config)) keepFetchesOutOf(root);
  const remotes = config.split('\n').filter((line) => /^\S+\.url /.test(line));
  const settings = await loadSettings(root);
  const project =
    (await checkName(chosenProject ?? (process.env.SHEAF_PROJECT || undefined))) ??
    settings.project ??
    (top && (await nameRepoProject(root, remotes))) ??
    nameOf(basename(root), root);
  return { id: checkoutId(project, root), root, project, isRepo: top !== undefined, settings };
}

import { basename } from 'node:path';
import { shortHash } from '../system/short-hash';
import { git } from './git';

// The names that a project gets when nobody chooses one. They are a format: memory is stored under them.

/** `host/owner/repo`, the same over ssh and https, and without a user or password. */
function normaliseRemote(remote: string): string | undefined {
  const [, host, path] =
    /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/([^?#]+)/i.exec(remote) ??
    /^(?:[^/]*@)?([^/:]{2,}):(?!\/\/)(.+)$/.exec(remote) ??
    [];
  return host && path ? `${host}/${path.replace(/^\/+|(\.git)?\/*$/g, '')}`.toLowerCase() : undefined;
}

/** A readable name, with a hash that keeps unrelated projects of the same name apart. */
export function nameOf(label: string, identity: string): string {
  return `${label.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(0, 60)}-${shortHash(identity, 6)}`;
}

export function nameByFolder(root: string): string {
  return nameOf(basename(root), root);
}

/** `setting` is a line of git's config, such as `remote.origin.url URL`. A path on this machine names nothing. */
export function nameByRemote(setting: string): string | undefined {
  const remote = normaliseRemote(setting.slice(setting.indexOf(' ') + 1));
  return remote && nameOf(basename(remote), remote);
}

export async function nameByRootCommit(root: string): Promise<string | undefined> {
  const [first, shared] = await Promise.all([
    git(root, 'rev-list', '--max-parents=0', '--first-parent', 'HEAD'),
    // Worktrees share their main folder's name.
    git(root, 'rev-parse', '--path-format=absolute', '--git-common-dir'),
  ]);
  return first && shared ? nameOf(basename(shared.replace(/\/?\.git$/, '')), first) : undefined;
}

import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { foldersUpFrom, isWithin, listFolder, realPath } from '../system/paths';

/** A repo's own settings for Sheaf. */
export const SETTINGS_FILE = '.sheaf.json';

/** The top of the git working tree that holds `folder`, a real path. */
export function findRepoTop(folder: string): string | undefined {
  return foldersUpFrom(folder).find((above) => existsSync(join(above, '.git')));
}

/** A repo's git folder, which its worktrees share, or else `root`. Found without git, for which a hook has no time. */
export function identifyRepo(root: string): string {
  const marker = join(root, '.git');
  const found = statSync(marker, { throwIfNoEntry: false });
  if (!found?.isFile()) return found ? realPath(marker) : root;
  const target = /^gitdir: *(.+)$/m.exec(readFileSync(marker, 'utf8'))?.[1]?.trim() ?? '.';
  const own = resolve(root, target);
  const shared = join(own, 'commondir');
  return realPath(existsSync(shared) ? resolve(own, readFileSync(shared, 'utf8').trim()) : own);
}

/** Whether `root` may be indexed for someone who gave the folder `named`, or none. */
export function mayIndex(root: string, named?: string): boolean {
  return !isHomeOrAbove(root) || (named !== undefined && realPath(named) === root);
}

/** The home folder, one above it, or the root of a drive: indexed only for someone who names it. */
export function isHomeOrAbove(folder: string): boolean {
  const path = realPath(folder);
  return dirname(path) === path || isWithin(realPath(homedir()), path);
}

/** The further worktrees of the repo whose top is `folder`. */
export function listWorktrees(folder: string): string[] {
  const records = join(folder, '.git', 'worktrees');
  return listFolder(records)
    .map((name) => join(records, name, 'gitdir'))
    .filter((file) => existsSync(file))
    .map((file) => dirname(resolve(dirname(file), readFileSync(file, 'utf8').trim())));
}

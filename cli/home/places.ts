import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

/** `path` with its symlinks followed and its case as on disk, as far as it still exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  try {
    return realpathSync.native(absolute);
  } catch {
    const parent = dirname(absolute);
    return parent === absolute ? absolute : join(realPath(parent), basename(absolute));
  }
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Whether `path` is `folder` or lies in it. Both are real paths. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** `folder` and each folder above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** The top of the git working tree that holds `folder`, a real path. */
export function repoAround(folder: string): string | undefined {
  return foldersUpFrom(folder).find((above) => existsSync(join(above, '.git')));
}

/** A repo's git folder, which its worktrees share, or else `root`. Found without git, for which a hook has no time. */
export function repoOf(root: string): string {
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

import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import native, { basename, dirname, join, type PlatformPath, resolve } from 'node:path';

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

/** What a folder holds. One that does not exist holds nothing. */
export function listFolder(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** Whether `path` is `folder` or lies in it. Both are real paths. */
export function isWithin(
  path: string,
  folder: string,
  { relative, isAbsolute, sep }: PlatformPath = native,
): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** `folder` and each folder above it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

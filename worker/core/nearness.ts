import { type FileRole, roleOf } from './file-roles';

const ROLE_ORDER: FileRole[] = [
  'source',
  'test',
  'example',
  'data',
  'docs',
  'vendored',
  'generated',
  'binary',
];

/** Lower comes first in an answer. */
export function roleRank(role: FileRole): number {
  return ROLE_ORDER.indexOf(role);
}

/** 1 for the file `near` itself, less for each folder between the two, and 0 without one. */
export function nearness(path: string, near: string | undefined): number {
  if (near === undefined) return 0;
  if (path === near) return 1;
  const folders = path.split('/').slice(0, -1);
  const nearFolders = near.split('/').slice(0, -1);
  let shared = 0;
  while (shared < folders.length && folders[shared] === nearFolders[shared]) shared += 1;
  return 1 / (2 + folders.length + nearFolders.length - 2 * shared);
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A name without its case and separators, so that `HonoBase` equals `hono-base`. */
export function foldedName(name: string): string {
  return name.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}

/** Whether a file is named after `name`. An `index` file goes by its folder. */
export function isNamedAfter(path: string, name: string): boolean {
  const stem = fileNameOf(path.replace(/\/(index|mod|__init__)\.\w+$/, '')).replace(/\..*/, '');
  return foldedName(stem) === foldedName(name);
}

/** Sorts files for an answer: source first, then the nearest, then those named after `name`. */
export function rankFiles(paths: Iterable<string>, near?: string, name?: string): string[] {
  const ranked = [...paths].map((path) => ({
    path,
    role: path === near ? -1 : roleRank(roleOf(path)),
    distance: -nearness(path, near),
    unnamed: name && isNamedAfter(path, name) ? 0 : 1,
  }));
  ranked.sort(
    (left, right) =>
      left.role - right.role ||
      left.distance - right.distance ||
      left.unnamed - right.unnamed ||
      (left.path < right.path ? -1 : 1),
  );
  return ranked.map(({ path }) => path);
}

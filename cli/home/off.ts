import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { SheafError } from '../../worker/core/errors';
import { foldersUpFrom, isWithin, realPath } from '../system/paths';
import { decodeText } from '../system/text';
import { homePath, writePrivate } from './home';
import { findRepoTop, identifyRepo, SETTINGS_FILE } from './places';
import { keyMeantBy } from './setting-keys';

function readIfPresent(path: string): string {
  return existsSync(path) ? (decodeText(readFileSync(path)) ?? '') : '';
}

/** The folders that `sheaf off` keeps out, from a file with one on each line. */
export function readOffFolders(): string[] {
  return readIfPresent(homePath('off'))
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '');
}

export function saveOffFolders(folders: string[]): void {
  writePrivate(homePath('off'), folders.map((folder) => `${folder}\n`).join(''));
}

/** The entry of the off list that covers `folder`. A repo's worktrees are off with it, wherever they are. */
export function findOffFolder(folder: string): string | undefined {
  const listed = readOffFolders();
  if (listed.length === 0) return undefined;
  const path = realPath(folder);
  const top = findRepoTop(path);
  const repo = top && identifyRepo(top);
  return listed.find((off) => isWithin(path, off) || (repo !== undefined && isWithin(repo, off)));
}

/** Whether `folder`, which need not exist any more, is kept out of Sheaf altogether. */
export function isOff(folder: string): boolean {
  return findOffFolder(folder) !== undefined;
}

export function refuseIfOff(folder: string): void {
  const off = findOffFolder(folder);
  if (off) {
    throw new SheafError('forbidden', `Sheaf is off in ${off}. Run \`sheaf on\` there to let it in again.`);
  }
}

/** A file that won't parse, or that misspells the key, may be trying to say no, so it counts as one. */
function forbidsCapture(folder: string): boolean {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const settings = parse(readIfPresent(join(folder, SETTINGS_FILE)), errors, options);
  const isMisspelt = Object.keys(settings ?? {}).some((key) => keyMeantBy(key) === 'capture');
  return errors.length > 0 || isMisspelt || (settings?.capture ?? true) !== true;
}

/** Whether what is said in `folder` may be stored: it is not off, and no `.sheaf.json` in or above it objects. */
export function mayCapture(folder: string): boolean {
  return !isOff(folder) && !foldersUpFrom(realPath(folder)).some(forbidsCapture);
}

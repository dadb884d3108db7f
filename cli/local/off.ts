import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import { SheafError } from '../../worker/core/errors';
import { decodeText } from '../parse/decode';
import { homePath, writePrivate } from './home';
import { foldersUpFrom, isWithin, realPath, repoAround } from './places';

function textOf(path: string): string {
  return existsSync(path) ? (decodeText(readFileSync(path)) ?? '') : '';
}

/** The folders that `sheaf off` keeps out, from a file with one on each line. */
export function offFolders(): string[] {
  return textOf(homePath('off'))
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '');
}

export function saveOffFolders(folders: string[]): void {
  writePrivate(homePath('off'), folders.map((folder) => `${folder}\n`).join(''));
}

/** Where the repo of a linked worktree is. Read from its `.git` file, since a hook has no time to run git. */
function repoBehind(folder: string): string | undefined {
  const top = repoAround(folder);
  const marker = top && join(top, '.git');
  if (!marker || !statSync(marker).isFile()) return undefined;
  const target = /^gitdir: *(.+)$/m.exec(textOf(marker))?.[1];
  return target && realPath(resolve(marker, '..', target.trim()));
}

/** The entry of the off list that covers `folder`. A repo's worktrees are off with it, wherever they are. */
export function offBecauseOf(folder: string): string | undefined {
  const listed = offFolders();
  if (listed.length === 0) return undefined;
  const path = realPath(folder);
  const repo = repoBehind(path);
  return listed.find((off) => isWithin(path, off) || (repo !== undefined && isWithin(repo, off)));
}

/** Whether `folder`, which need not exist any more, is kept out of Sheaf altogether. */
export function isOff(folder: string): boolean {
  return offBecauseOf(folder) !== undefined;
}

/** The folders that are off inside a checkout, as gitignore patterns. */
export function offPatternsIn(root: string): string[] {
  return offFolders()
    .filter((off) => off !== root && isWithin(off, root))
    .map((off) => relative(root, off).split(sep).join('/'))
    .map((path) => `/${path.replace(/[\\*?[\]]/g, '\\$&')}/`);
}

export function refuseIfOff(folder: string): void {
  const off = offBecauseOf(folder);
  if (off) {
    throw new SheafError('forbidden', `Sheaf is off in ${off}. Run \`sheaf on\` there to let it in again.`);
  }
}

/** A file that won't parse may be trying to say no, so it counts as one. */
function forbidsCapture(folder: string): boolean {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const settings = parse(textOf(join(folder, '.sheaf.json')), errors, options);
  return errors.length > 0 || (settings?.capture ?? true) !== true;
}

/** Whether what is said in `folder` may be stored: it is not off, and no `.sheaf.json` in or above it objects. */
export function mayCapture(folder: string): boolean {
  return !isOff(folder) && !foldersUpFrom(realPath(folder)).some(forbidsCapture);
}

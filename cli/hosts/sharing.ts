import { spawnSync } from 'node:child_process';
import { dirname, relative } from 'node:path';
import { findRepoTop, isHomeOrAbove } from '../home/places';
import { realPath } from '../system/paths';

/** Whether git tracks the file at this real path, or would add it. When git can't say, it might. */
export function isVisibleToGit(path: string): boolean {
  const repo = findRepoTop(dirname(path));
  if (!repo) return false;
  const options = { cwd: repo, windowsHide: true };
  return spawnSync('git', ['check-ignore', '--quiet', '--', relative(repo, path)], options).status !== 0;
}

/** The project that holds the current folder. A home folder is none: its settings are the user's. */
export function projectRoot(): string | undefined {
  const here = realPath('.');
  return [findRepoTop(here), here].find((folder) => folder && !isHomeOrAbove(folder));
}

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { isOff, mayCapture, saveOffFolders } from '../../../cli/home/off';
import { isHomeOrAbove } from '../../../cli/home/places';
import { git, makeRepo, scratchFolder, writeFiles } from '../../support/folders';

beforeEach(() => void vi.stubEnv('SHEAF_HOME', scratchFolder()));

test('off covers what is below a folder, deleted or behind a symlink, and not a sibling with a longer name', () => {
  const root = writeFiles(scratchFolder(), '--- client/a.ts\n--- client-site/a.ts\n');
  symlinkSync(join(root, 'client'), join(root, 'shortcut'));
  saveOffFolders([join(root, 'client')]);
  const folders = ['client', 'client/gone/deep', 'shortcut', 'client-site', '.'];
  expect(folders.map((folder) => isOff(join(root, folder)))).toEqual([true, true, true, false, false]);
});

test("a repo's worktrees are off with it", () => {
  const repo = makeRepo('--- a.ts\n');
  const worktree = join(scratchFolder(), 'fix');
  git(repo, 'worktree', 'add', worktree);
  expect(mayCapture(worktree)).toBe(true);
  saveOffFolders([repo]);
  expect([isOff(worktree), mayCapture(worktree)]).toEqual([true, false]);
});

test.each([
  ['{"capture": false}', false],
  ['\uFEFF{\r\n// private\r\n"capture": false,\r\n}', false],
  ['{"capture": fals', false],
  ['{"project": "shop"}', true],
  ['', true],
])('with .sheaf.json %j, capture below it is %s', (text, expected) => {
  const root = writeFiles(scratchFolder(), `--- .sheaf.json\n${text}\n--- src/a.ts\n`);
  expect(mayCapture(join(root, 'src'))).toBe(expected);
});

test('home, what is above it and the root hold more than a project', () => {
  const users = writeFiles(scratchFolder(), '--- me/code/a.ts\n');
  vi.stubEnv('HOME', join(users, 'me'));
  const folders = ['/', users, join(users, 'me'), join(users, 'me/code')];
  expect(folders.map(isHomeOrAbove)).toEqual([true, true, true, false]);
});

import { readdirSync, readFileSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { expect, test } from 'vitest';
import { findDesktopSettings } from '../../cli/hosts/agents/claude-desktop';
import { shellLine, wordsOf } from '../../cli/system/launcher';
import { isWithin } from '../../cli/system/paths';
import { innermostAt, pathWithin } from '../../worker/core/folders';
import { relativeTo } from '../../worker/core/transcripts/edits';
import { scratchFolder, writeFiles } from '../support/folders';
import { ROOT } from '../support/sheaf';

test.each([
  ['C:\\Code\\shop', 'c:\\code\\SHOP\\src\\Cart.ts', 'src/Cart.ts'],
  ['C:\\Code\\shop\\', 'C:/Code/shop', ''],
  ['C:\\Code\\shop', '\\\\?\\C:\\Code\\shop\\src', 'src'],
  ['C:\\Code\\shop', '/c:/Code/shop/src', 'src'],
  ['C:\\', 'c:\\Code', 'Code'],
  ['C:\\İş', 'c:\\İş\\a.ts', 'a.ts'],
  ['\\\\Files\\Team\\shop', '\\\\?\\UNC\\files\\team\\shop\\src', 'src'],
  ['C:\\Code\\shop', 'D:\\Code\\shop', undefined],
  ['C:\\Code\\shop', 'C:\\Code\\shop-2', undefined],
  ['C:\\Code\\shop', 'C:\\Code', undefined],
  ['/code/shop', '/code/Shop', undefined],
  ['/', '/code', 'code'],
  ['/', 'code', undefined],
])('from %s, the path %s is %j', (folder, path, rest) => {
  expect(pathWithin(folder, path)).toBe(rest);
});

test("VS Code's spelling of a folder picks the worktree that it is in, and names its files", () => {
  const checkouts = [{ root: 'C:\\Code\\shop' }, { root: 'C:\\Code\\shop\\trees\\fix' }];
  expect(innermostAt(checkouts, 'c:\\Code\\shop\\trees\\fix\\src')).toBe(checkouts[1]);
  expect(relativeTo('C:\\Code\\shop', 'c:\\Code\\shop\\src\\Cart.ts')).toBe('src/Cart.ts');
  expect(relativeTo('C:\\Code\\shop', 'D:\\notes.md')).toBe('D:/notes.md');
});

test.each([
  ['c:\\code\\shop\\src', true],
  ['C:\\Code\\shop\\..hidden', true],
  ['C:\\Code\\shop-2', false],
  ['D:\\Code\\shop', false],
  ['\\\\files\\Code\\shop', false],
])('that %s lies in C:\\Code\\shop is %s', (path, expected) => {
  expect(isWithin(path, 'C:\\Code\\shop', win32)).toBe(expected);
});

test("a hook's command has the form that cmd, PowerShell and Git Bash all take", () => {
  const line = shellLine(['C:\\Program Files\\nodejs\\node.exe', 'C:\\My tools\\main.js', 'hook'], true);
  expect(line).toBe('node "C:/My tools/main.js" hook');
  expect(wordsOf(line)).toEqual(['node', 'C:/My tools/main.js', 'hook']);
});

test('only the commands that a person watches start a program that may open a console window', () => {
  const shown = readdirSync(join(ROOT, 'cli'), { recursive: true }).filter((path) => {
    const source = path.endsWith('.ts') ? readFileSync(join(ROOT, 'cli', path), 'utf8') : '';
    return source.includes('node:child_process') && !source.includes('windowsHide: true');
  });
  expect(shown.sort()).toEqual([join('commands', 'open.ts'), join('deploy', 'wrangler.ts')]);
});

const USUAL = 'Roaming/Claude/claude_desktop_config.json';
const PACKAGE = 'Local/Packages/Claude_abc123/LocalCache';

test.each([
  [[], USUAL],
  [['Local/Packages/Other_abc123/x'], USUAL],
  [[`${PACKAGE}/x`], `${PACKAGE}/${USUAL}`],
  [[`${PACKAGE}/x`, USUAL], USUAL],
  [[`${PACKAGE}/${USUAL}`, USUAL], `${PACKAGE}/${USUAL}`],
])("with the files %j, Claude Desktop's settings are %s", (files, settings) => {
  const appData = writeFiles(scratchFolder(), files.map((path) => `--- ${path}\n{}\n`).join(''));
  expect(findDesktopSettings(join(appData, USUAL), join(appData, 'Local'))).toBe(join(appData, settings));
});

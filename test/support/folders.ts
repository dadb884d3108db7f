import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';

/** Reads a whole small project from one string, in which `--- path` starts a file. */
export function filesOf(fixture: string): Map<string, string> {
  const indent = /^( *)--- /m.exec(fixture)?.[1] ?? '';
  const [, ...parts] = fixture.replace(new RegExp(`^${indent}`, 'gm'), '').split(/^--- (.+)\n/m);
  const files = new Map();
  for (let at = 0; at < parts.length; at += 2) files.set(parts[at], `${parts[at + 1]?.trimEnd()}\n`);
  return files;
}

/** A new folder that is removed after the test run. */
export function scratchFolder(): string {
  return realpathSync(mkdtempSync(join(process.env.TEST_SCRATCH ?? tmpdir(), 't')));
}

export function writeFiles(root: string, fixture: string): string {
  for (const [path, text] of filesOf(fixture)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

export function git(root: string, ...args: string[]): string {
  const identity = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  return execFileSync('git', [...identity, ...args], { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** A git repo with the fixture committed on `main`. Each is a project of its own. */
export function makeRepo(fixture: string): string {
  const root = writeFiles(scratchFolder(), fixture);
  git(root, 'init', '-b', 'main');
  git(root, 'add', '.');
  git(
    root,
    'commit',
    '--allow-empty',
    '-m',
    'Initial commit',
    '--author',
    `Test <${basename(root)}@example.com>`,
  );
  return root;
}

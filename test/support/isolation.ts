import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { findOnPath } from '../../cli/system/launcher';
import { scratchFolder } from './folders';
import { runProgram } from './programs';
import { ROOT } from './sheaf';

// A real coding agent runs commands and calls home. So a test gets one only as a copy from npm, with an
// empty environment, in a network namespace that has nothing but loopback.

const PACKAGES = [
  '@anthropic-ai/claude-code@2.1.358',
  '@openai/codex@0.177.3',
  '@modelcontextprotocol/conformance@0.1.16',
];
const SYSTEM_PROGRAMS = ['git', 'sh', 'bash', 'env', 'cat', 'ls'];
const INSIDE = 'TEST_IS_ISOLATED';

/** A folder to be the whole PATH, so that no agent of this machine can be found. */
function programsFolder(): string {
  const prefix = join(ROOT, 'node_modules/.cache/sheaf/clients');
  mkdirSync(prefix, { recursive: true });
  execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--loglevel=error', ...PACKAGES]);
  const programs = {
    node: process.execPath,
    claude: join(prefix, `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    codex: join(prefix, 'node_modules/@openai/codex/bin/codex.js'),
    conformance: join(prefix, 'node_modules/.bin/conformance'),
    ...Object.fromEntries(SYSTEM_PROGRAMS.map((name) => [name, findOnPath(name)])),
  };
  const folder = scratchFolder();
  for (const [name, path] of Object.entries(programs)) {
    if (!path || !existsSync(path)) throw new Error(`These tests need ${name}, and it was not found.`);
    symlinkSync(path, join(folder, name));
  }
  return folder;
}

async function runInside(file: string): Promise<void> {
  const [unshare, ip] = [
    findOnPath('unshare'),
    findOnPath('ip') ?? ['/usr/sbin/ip', '/sbin/ip'].find(existsSync),
  ];
  if (!unshare || !ip) throw new Error('These tests need Linux, with unshare and iproute2.');
  const vitest = [
    'node',
    join(ROOT, 'node_modules/vitest/vitest.mjs'),
    'run',
    '--project',
    'slow',
    '--reporter',
    'verbose',
    file,
  ];
  // ONLY picks tests by name, as -t would.
  if (process.env.ONLY) vitest.push('-t', process.env.ONLY);
  const args = ['--map-root-user', '--net', 'sh', '-c', '"$0" link set lo up && exec "$@"', ip, ...vitest];
  const env = { PATH: programsFolder(), HOME: scratchFolder(), NO_COLOR: '1', [INSIDE]: '1' };
  const { status, stdout, stderr } = await runProgram(unshare, args, { cwd: ROOT, env });
  console.log(stdout + stderr);
  expect(status).toBe(0);
}

/** Runs the calling test file again in isolation, and defines its tests only there. */
export function isolated(fileUrl: string, defineTests: () => void): void {
  const file = relative(ROOT, fileURLToPath(fileUrl));
  if (!process.env[INSIDE]) {
    test(`${file} passes with only loopback`, () => runInside(file));
    return;
  }
  const interfaces = Object.keys(networkInterfaces());
  if (interfaces.join() !== 'lo')
    throw new Error(`Refusing to run an agent beside ${interfaces.join(', ')}.`);
  defineTests();
}

import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLI, ROOT } from '../../test/support/sheaf';

const PEER = '@colbymchenry/codegraph@1.6.1';

/** What a whole process cost. Its memory is the peak of its largest member. */
export interface Cost {
  ms: number;
  cpuMs: number;
  megabytes: number;
  stdout: string;
}

export type Program = (cwd: string, ...args: string[]) => Promise<Cost>;

/** Needs GNU time. */
function program(command: string[], env: NodeJS.ProcessEnv): Program {
  return async (cwd, ...args) => {
    const start = performance.now();
    const { stdout, stderr } = await promisify(execFile)('time', ['-f', '%M %U %S', ...command, ...args], {
      cwd,
      env,
      maxBuffer: 1 << 28,
    });
    const [kilobytes = 0, user = 0, system = 0] = stderr.trim().split(/\s/).slice(-3).map(Number);
    return {
      ms: performance.now() - start,
      cpuMs: (user + system) * 1000,
      megabytes: kilobytes / 1024,
      stdout,
    };
  };
}

export function sheafProgram(env: NodeJS.ProcessEnv): Program {
  return program([process.execPath, CLI], env);
}

/** CodeGraph, installed on first use, with nothing of it left running or calling out. */
export function codegraphProgram(home: string): Program {
  const folder = join(ROOT, 'node_modules/.cache/sheaf/codegraph');
  const bin = join(folder, 'node_modules/.bin/codegraph');
  if (!existsSync(bin)) {
    mkdirSync(folder, { recursive: true });
    execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--loglevel=error', PEER]);
  }
  return program([bin], {
    PATH: process.env.PATH,
    HOME: home,
    CODEGRAPH_TELEMETRY: '0',
    CODEGRAPH_NO_DAEMON: '1',
    CODEGRAPH_NO_DOWNLOAD: '1',
  });
}

/** Stops a benchmark whose program was quick because it gave a wrong answer. */
export function expectText(reply: string, wanted: string): void {
  if (!reply.includes(wanted)) throw new Error(`Expected "${wanted}" in: ${reply.slice(0, 400)}`);
}

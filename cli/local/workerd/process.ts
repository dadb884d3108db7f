import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import type { Readable } from 'node:stream';
import { SheafError } from '../../../worker/core/errors';
import { addressOf } from '../port';

const QUOTED_CHARACTERS = 500;

export interface Launch {
  /** The file that holds a `configText`. */
  config: string;
  host: string;
  port: number;
  flags?: string[];
  env?: NodeJS.ProcessEnv;
  onOutput?(bytes: Buffer): void;
}

export interface Workerd {
  pid: number;
  port: number;
  /** Resolves when the process is gone, whoever ended it. */
  ended: Promise<unknown>;
  /** Durable Objects are on the disk before they answer, so nothing needs a gentler end. */
  kill(): Promise<unknown>;
}

/**
 * Ends workerd when this process is killed outright, or it would hold the port and the data. The shell
 * waits on a pipe that closes with us. On Windows the job object does the same.
 */
function tieToThisProcess(workerd: ChildProcess): void {
  if (process.platform === 'win32') return;
  const guard = spawn('/bin/sh', ['-c', 'read line; kill -9 "$0"', String(workerd.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  workerd.once('exit', () => guard.kill('SIGKILL'));
}

function readPort(control: Readable): Promise<number> {
  let said = '';
  return new Promise((resolve) => {
    control.on('data', (bytes) => {
      said += bytes;
      const port = /"event":"listen",.*"port":(\d+)\D/.exec(said)?.[1];
      if (port) resolve(Number(port));
    });
  });
}

/** Starts workerd, and returns once it listens. */
export async function launchWorkerd({
  config,
  host,
  port,
  flags = [],
  env,
  onOutput,
}: Launch): Promise<Workerd> {
  const program: string = createRequire(import.meta.url)('workerd').default;
  const address = addressOf(host, port);
  const child = spawn(
    program,
    ['serve', `--socket-addr=http=${address}`, '--control-fd=3', ...flags, config],
    {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      windowsHide: true,
    },
  );
  await once(child, 'spawn');
  tieToThisProcess(child);
  let opening = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on('data', (bytes: Buffer) => {
      if (opening.length < QUOTED_CHARACTERS) opening += bytes;
      onOutput?.(bytes);
    });
  }
  const ended = once(child, 'close');
  const listening = await Promise.race([readPort(child.stdio[3] as Readable), ended]);
  if (typeof listening !== 'number') {
    const cause = opening.trim().slice(0, QUOTED_CHARACTERS).replace(/\s+/g, ' ') || 'it was killed';
    throw new SheafError('unavailable', `workerd stopped as it started (${cause}). Run \`sheaf doctor\`.`);
  }
  return {
    pid: child.pid as number,
    port: listening,
    ended,
    kill() {
      child.kill('SIGKILL');
      return ended;
    },
  };
}

import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { SheafError } from '../../worker/core/errors';
import { isOlder, THIS_BUILD } from '../home/build';
import { homePath, openHome, prepareLog } from '../home/home';
import type { RunningHolder } from '../home/lock';

/** What a command started in the background tells its starter, once. */
export type Startup = { ready: true } | { error: string };

/**
 * By default glibc keeps what a thread has freed, which for one start of Postgres is 100 MB. It reads these
 * only as a process starts.
 */
const THRIFTY_MALLOC = {
  MALLOC_ARENA_MAX: '2',
  MALLOC_MMAP_THRESHOLD_: '131072',
  MALLOC_TRIM_THRESHOLD_: '1048576',
};

export function reportStartup(message: Startup): Promise<void> {
  return new Promise((resolve) =>
    process.send && process.connected ? process.send(message, () => resolve()) : resolve(),
  );
}

/** Starts `sheaf ARGS` to outlive this process, with a log called `name`, and waits until it is ready. */
export function spawnInBackground(name: string, args: string[], env: NodeJS.ProcessEnv): Promise<void> {
  openHome();
  const logPath = prepareLog(name);
  const log = openSync(logPath, 'a', 0o600);
  const child = spawn(process.execPath, [THIS_BUILD.script, ...args], {
    cwd: homePath(),
    env: { ...THRIFTY_MALLOC, ...env, SHEAF_HOME: homePath() },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  return new Promise<void>((resolve, reject) => {
    child.once('message', (message: Startup) =>
      'error' in message ? reject(new SheafError('unavailable', message.error)) : resolve(),
    );
    child.once('error', reject);
    child.once('close', () =>
      reject(new SheafError('unavailable', `\`sheaf ${args[0]}\` stopped as it started. See ${logPath}.`)),
    );
  }).finally(() => {
    if (child.connected) child.disconnect();
    child.unref();
  });
}

export function isOutdated({ isBackground, build }: RunningHolder): boolean {
  return isBackground && isOlder(build);
}

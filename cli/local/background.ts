import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { SheafError } from '../../worker/core/errors';
import { packageFile } from '../package-files';
import { homePath, openHome } from './home';
import { holderOf } from './lock';

/** What a command started in the background tells its starter, once. */
export type Startup = { ready: true } | { error: string };

export function reportStartup(message: Startup): Promise<void> {
  return new Promise((resolve) =>
    process.send && process.connected ? process.send(message, () => resolve()) : resolve(),
  );
}

/** Starts `sheaf ARGS` to outlive this process, and waits until it is ready. */
export function startInBackground(
  logName: string,
  args: string[],
  settings: NodeJS.ProcessEnv = {},
): Promise<void> {
  openHome();
  mkdirSync(homePath('logs'), { recursive: true, mode: 0o700 });
  const logPath = homePath('logs', `${logName}.log`);
  const log = openSync(logPath, 'a', 0o600);
  const child = spawn(process.execPath, [packageFile('dist/cli/main.js'), ...args], {
    cwd: homePath(),
    env: { ...process.env, SHEAF_HOME: homePath(), ...settings },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  return new Promise<void>((resolve, reject) => {
    child.once('message', (message: Startup) =>
      'error' in message ? reject(new SheafError('unavailable', message.error)) : resolve(),
    );
    child.once('close', () =>
      reject(new SheafError('unavailable', `\`sheaf ${args[0]}\` stopped as it started. See ${logPath}.`)),
    );
  }).finally(() => {
    if (child.connected) child.disconnect();
    child.unref();
  });
}

/** The URL of the local server, waiting for one that is still starting. */
export async function runningServer(): Promise<string | undefined> {
  let holder = await holderOf('server');
  while (holder && !holder.url) {
    await sleep(50);
    holder = await holderOf('server');
  }
  return holder?.url;
}

/** The URL of the local server, which is started if it does not run. */
export async function ensureServer(): Promise<string> {
  const running = await runningServer();
  if (running) return running;
  // The project is this command's setting, and must not become the default of a server that outlives it.
  const failure = await startInBackground('server', ['serve'], { SHEAF_PROJECT: '' }).catch(
    (error: unknown) => error,
  );
  // Losing a race with another starter is no failure.
  const started = await runningServer();
  if (started) return started;
  throw (
    failure ??
    new SheafError('unavailable', 'The local server stopped as it started. Run `sheaf serve` to see why.')
  );
}

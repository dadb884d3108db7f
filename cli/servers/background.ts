import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { SheafError } from '../../worker/core/errors';
import { isOlder, THIS_BUILD } from '../home/build';
import { currentSettings, homePath, openHome, prepareLog, readPrivateJson, writePrivate } from '../home/home';
import { findHolder, listHeldLinks, type RunningHolder, stopHolder } from '../home/lock';

/** What a command started in the background tells its starter, once. */
export type Startup = { ready: true } | { error: string };

/** How a background process was started, so that a newer Sheaf can start it the same way. */
interface Start {
  args: string[];
  settings: NodeJS.ProcessEnv;
}

const STARTING_MS = 90_000;

export function reportStartup(message: Startup): Promise<void> {
  return new Promise((resolve) =>
    process.send && process.connected ? process.send(message, () => resolve()) : resolve(),
  );
}

/** Starts `sheaf ARGS` to outlive this process, and waits until it is ready. */
export function startInBackground(
  name: string,
  args: string[],
  extra: NodeJS.ProcessEnv = {},
): Promise<void> {
  openHome();
  const settings = { ...currentSettings(), ...extra, SHEAF_HOME: homePath() };
  const logPath = prepareLog(name);
  const log = openSync(logPath, 'a', 0o600);
  const child = spawn(process.execPath, [THIS_BUILD.script, ...args], {
    cwd: homePath(),
    env: { ...process.env, ...settings },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  writePrivate(homePath('run', `${name}.start`), JSON.stringify({ args, settings } satisfies Start));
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

async function waitForServer(): Promise<RunningHolder | undefined> {
  const deadline = Date.now() + STARTING_MS;
  let holder = await findHolder('server');
  while (holder && !holder.url) {
    if (Date.now() > deadline) {
      throw new SheafError(
        'unavailable',
        `The local server (pid ${holder.pid}) does not answer. Run \`sheaf stop\`, and try again.`,
      );
    }
    await sleep(50);
    holder = await findHolder('server');
  }
  return holder;
}

/** The URL of the local server, waiting for one that is still starting. */
export async function findRunningServer(): Promise<string | undefined> {
  return (await waitForServer())?.url;
}

async function startServer(settings: NodeJS.ProcessEnv): Promise<string> {
  // The project is this command's setting, and must not become the default of a server that outlives it.
  const failure = await startInBackground('server', ['serve'], { ...settings, SHEAF_PROJECT: '' }).catch(
    (error: unknown) => error,
  );
  // Losing a race with another starter is no failure.
  const started = await findRunningServer();
  if (started) return started;
  throw (
    failure ??
    new SheafError('unavailable', 'The local server stopped as it started. Run `sheaf serve` to see why.')
  );
}

function readStart(name: string): Start | undefined {
  return readPrivateJson(homePath('run', `${name}.start`));
}

/** Starts a stopped background process again, as it was started before. */
export async function restartInBackground(name: string): Promise<void> {
  const start = readStart(name);
  if (start) await startInBackground(name, start.args, start.settings);
}

export function isOutdated({ isBackground, build }: RunningHolder): boolean {
  return isBackground && isOlder(build);
}

/** The new server keeps the port and the settings of the old, and the links come back with it. */
async function replaceServer(old: RunningHolder): Promise<string> {
  const settings = { ...readStart('server')?.settings, SHEAF_PORT: new URL(old.url as string).port };
  const links = (await listHeldLinks()).filter(isOutdated);
  await Promise.all(links.map(({ name, pid }) => stopHolder(name, pid)));
  await stopHolder('server', old.pid);
  const url = await startServer(settings);
  await Promise.allSettled(links.map(({ name }) => restartInBackground(name)));
  return url;
}

/** Replaces a running local server that is older than this CLI. Returns the URL of the one that runs then. */
export async function replaceIfOlder(): Promise<string | undefined> {
  const running = await waitForServer();
  return running?.url && isOutdated(running) ? replaceServer(running) : running?.url;
}

/** The URL of the local server, which is started if it does not run, and replaced if it is older than this. */
export async function ensureServer(): Promise<string> {
  return (await replaceIfOlder()) ?? startServer({});
}

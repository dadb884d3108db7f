import { setTimeout as sleep } from 'node:timers/promises';
import { SheafError } from '../../worker/core/errors';
import { currentSettings, homePath, localToken, openHome, readPrivateJson, writePrivate } from '../home/home';
import { findHolder, listHeldLinks, type RunningHolder, stopHolder, takeLock } from '../home/lock';
import { tellWaiting } from '../system/terminal/waiting';
import { reopenLink } from './link-host';
import { isOutdated, spawnInBackground } from './spawn';

/** How the server was started, so that a newer Sheaf can start it the same way. */
interface Start {
  args: string[];
  settings: NodeJS.ProcessEnv;
}

const STARTING_MS = 90_000;
const SILENT_MS = 5000;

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
    if (deadline - Date.now() < STARTING_MS - SILENT_MS)
      tellWaiting(`the local server (pid ${holder.pid}) to start`);
    await sleep(50);
    holder = await findHolder('server');
  }
  return holder;
}

/** The URL of the local server, waiting for one that is still starting. */
export async function findRunningServer(): Promise<string | undefined> {
  return (await waitForServer())?.url;
}

async function startServer(earlier: NodeJS.ProcessEnv): Promise<string> {
  openHome();
  // The project is this command's setting, and must not become the default of a server that outlives it.
  const settings = { ...currentSettings(), ...earlier, SHEAF_PROJECT: '', SHEAF_HOME: homePath() };
  const start: Start = { args: ['serve'], settings };
  writePrivate(homePath('run', 'server.start'), JSON.stringify(start));
  const failure = await spawnInBackground('server', start.args, { ...process.env, ...settings }).catch(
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

function settingsOf({ url }: RunningHolder): NodeJS.ProcessEnv {
  const start = readPrivateJson<Start>(homePath('run', 'server.start'));
  return { ...start?.settings, ...(url && { SHEAF_PORT: new URL(url).port }) };
}

/** Does `work` while no server runs, and then starts one as the last was started. Links reconnect by themselves. */
export async function restartServer(work: () => void): Promise<void> {
  const old = await findHolder('server');
  if (old && !old.isBackground) {
    throw new SheafError('conflict', `\`sheaf serve\` is running (pid ${old.pid}). Stop it, and try again.`);
  }
  if (old) await stopHolder('server', old.pid);
  // Held meanwhile, or a hook could start a server on files that are being moved.
  const done = new AbortController();
  if (await takeLock('server', { pid: process.pid }, { signal: done.signal })) return restartServer(work);
  try {
    work();
  } finally {
    done.abort();
  }
  await startServer(old ? settingsOf(old) : {});
}

/** The new server keeps the port and the settings of the old, and the links come back with it. */
async function replaceServer(old: RunningHolder): Promise<string> {
  const settings = settingsOf(old);
  const links = (await listHeldLinks()).filter(isOutdated);
  await Promise.all(links.map(({ name, pid }) => stopHolder(name, pid)));
  await stopHolder('server', old.pid);
  const url = await startServer(settings);
  await Promise.allSettled(links.map(({ name }) => reopenLink(name)));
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

/** The same with its owner's token, for a command whose SHEAF_URL and SHEAF_TOKEN are another server's. */
export async function ensureServerApart(): Promise<{ url: string; token: string }> {
  const url = (await replaceIfOlder()) ?? (await startServer({ SHEAF_URL: '', SHEAF_TOKEN: '' }));
  const isOurs = (await findHolder('server'))?.isBackground;
  const start = isOurs ? readPrivateJson<Start>(homePath('run', 'server.start')) : undefined;
  return { url, token: localToken(start?.settings ?? {}) };
}

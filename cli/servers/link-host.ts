// One background process, the host, holds the links of all of this machine's checkouts.

import { SheafError } from '../../worker/core/errors';
import { currentSettings, homePath, readPrivateJson, writePrivate } from '../home/home';
import { askHolder, findHolder, listHeldLinks, type RunningHolder, stopHolder } from '../home/lock';
import { shortHash } from '../system/short-hash';
import { isOutdated, type Startup, spawnInBackground } from './spawn';

/** A host ends with its last link, and may do so just as it is asked for another. */
const ATTEMPTS = 3;
/** What git reads from the environment. The host must not give one checkout's to another. */
const FOR_GIT = /^(GIT_\w+|PATH|HOME|XDG_CONFIG_HOME|SSH_AUTH_SOCK)$/i;

/** How a link is to be opened. It can hold a token, so it goes through a private file and not the socket. */
interface LinkOrder {
  /** As for `sheaf sync --watch`, which is how 0.1.0 wrote them, and how it reads them. */
  args: [command: 'sync', root: string, ...flags: string[]];
  settings: NodeJS.ProcessEnv;
  git?: NodeJS.ProcessEnv;
}

function orderPath(lock: string): string {
  return homePath('run', `${lock}.start`);
}

export function readOrder(lock: string): LinkOrder | undefined {
  return readPrivateJson(orderPath(lock));
}

/** Node reads the extra certificates that it trusts only as it starts, so links that need others get a host apart. */
export function hostLockName(): string {
  const certificates = process.env.NODE_EXTRA_CA_CERTS;
  return certificates ? `links-${shortHash(certificates)}` : 'links';
}

async function startHost(): Promise<void> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(GIT|SHEAF)_/.test(name));
  await spawnInBackground(hostLockName(), ['hold-links'], Object.fromEntries(inherited)).catch(
    async (error) => {
      // Losing a race with another starter is no failure.
      if (!(await findHolder(hostLockName()))) throw error;
    },
  );
}

async function replaceHost(old: RunningHolder): Promise<void> {
  const links = (await listHeldLinks()).filter(({ pid }) => pid === old.pid);
  await stopHolder(hostLockName(), old.pid);
  await startHost();
  await Promise.all(links.map(({ name }) => askHolder(hostLockName(), name)));
}

/** Has the host open a link as it was last ordered, and waits until it is linked. */
export async function reopenLink(lock: string): Promise<void> {
  let silent: number | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
    const host = await findHolder(hostLockName());
    if (!host) await startHost();
    else if (isOutdated(host) || host.pid === silent) await replaceHost(host);
    const reply = await askHolder<Startup>(hostLockName(), lock);
    if (reply && 'error' in reply) throw new SheafError('unavailable', reply.error);
    if (reply) return;
    silent = host?.pid;
  }
  const log = homePath('logs', `${hostLockName()}.log`);
  throw new SheafError('unavailable', `The link process stopped as it started. See ${log}.`);
}

/** Opens a link in the background, with this command's settings. */
export function openLink(lock: string, args: LinkOrder['args']): Promise<void> {
  const git = Object.fromEntries(Object.entries(process.env).filter(([name]) => FOR_GIT.test(name)));
  const order: LinkOrder = { args, settings: { ...currentSettings(), SHEAF_HOME: homePath() }, git };
  writePrivate(orderPath(lock), JSON.stringify(order));
  return reopenLink(lock);
}

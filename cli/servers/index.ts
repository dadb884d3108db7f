// Which server a folder uses, and which token goes to it.

import { isLoopback } from '../../worker/core/addresses';
import { SheafError } from '../../worker/core/errors';
import { plainUrl, serverUrl } from '../client/address';
import type { Server } from '../client/connection';
import { whoAmI } from '../client/tokens';
import { homePath, localToken } from '../home/home';
import { readEnrolment, readLogins } from '../home/logins';
import { ensureServer, findRunningServer } from './background';

async function isLocalServer(url: string): Promise<boolean> {
  const running = await findRunningServer();
  if (!running) return false;
  const [given, local] = [new URL(url), new URL(running)];
  const isSameHost = given.hostname === local.hostname || given.hostname === 'localhost';
  return url === running || (given.port === local.port && isSameHost && isLoopback(local.hostname));
}

/** SHEAF_TOKEN, unless SHEAF_URL says that it is for another server than the one at `url`. */
function tokenGivenFor(url: string, { SHEAF_URL, SHEAF_TOKEN } = process.env): string | undefined {
  return SHEAF_URL && plainUrl(SHEAF_URL) !== url ? undefined : SHEAF_TOKEN;
}

/** Like `tokenGivenFor`, but never gives another server a token that the local server accepts. */
export async function findEnvironmentToken(url: string): Promise<string | undefined> {
  const token = tokenGivenFor(url);
  const local = await findRunningServer();
  if (!token || !local || (await isLocalServer(url))) return token;
  return whoAmI({ url: local, token }).then(
    () => undefined,
    () => token,
  );
}

function localServerAt(url: string, settings = process.env): Server {
  return { url, token: localToken(settings), comesBack: async () => (await findRunningServer()) === url };
}

export async function ensureLocalServer(): Promise<Server> {
  return localServerAt(await ensureServer());
}

/** A server with the token from `login`: the one at `url`, or that of the latest login. */
export function findLoggedInServer(url: string | undefined = readLogins().current): Server {
  const token = url && readLogins().tokens[url];
  if (url && token) return { url, token };
  throw new SheafError(
    'unauthorized',
    url
      ? `There is no token for ${url}. Run \`sheaf login ${url}\`, or set SHEAF_TOKEN beside SHEAF_URL.`
      : 'You are not logged in to a server. Run `sheaf login URL` first.',
  );
}

/** The local owner's token goes to the local server alone, whatever SHEAF_URL says. */
export async function resolveNamedServer(
  given: string,
  what = 'SHEAF_URL',
  settings = process.env,
): Promise<Server> {
  const url = serverUrl(given, what);
  const token = tokenGivenFor(url, settings);
  if (token) return { url, token };
  return (await isLocalServer(url)) ? { url, token: localToken() } : findLoggedInServer(url);
}

/** Whether a checkout's server is not the local one. Starts nothing. */
export function usesRemote({ root }: { root: string }, settings = process.env): boolean {
  return Boolean(settings.SHEAF_URL || readEnrolment(root));
}

/** The server that SHEAF_URL names, else the checkout's own, else the local one, started if need be. */
export async function findServer(checkout?: { root: string }, settings = process.env): Promise<Server> {
  if (settings.SHEAF_URL) return resolveNamedServer(settings.SHEAF_URL, 'SHEAF_URL', settings);
  const enrolled = checkout && readEnrolment(checkout.root);
  return enrolled ? findLoggedInServer(enrolled) : ensureLocalServer();
}

/** Like `findServer`, but does not start the local server, which takes longer than a hook may. */
export async function findServerIfUp(root: string, settings = process.env): Promise<Server | undefined> {
  if (usesRemote({ root }, settings)) return findServer({ root }, settings);
  const url = await findRunningServer();
  return url ? localServerAt(url, settings) : undefined;
}

/** The file that a server's token came from, if it did not come from SHEAF_TOKEN. */
export function findTokenFile({ url, token }: Server): string | undefined {
  if (token === process.env.SHEAF_TOKEN) return undefined;
  return homePath(readLogins().tokens[url] === token ? 'logins.json' : 'token');
}

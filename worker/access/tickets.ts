import type { TokenRecord } from '../core/access';
import { SheafError } from '../core/errors';
import { digest } from '../core/hash';
import type { Env } from '../platform/env';
import { authenticate, type Caller, callerOf, distrustAll, OWNER, OWNER_TOKEN_ID } from './caller';
import { keyringObject } from './object';
import { BROWSER_LABEL, createToken } from './tokens';

// A ticket signs a browser in. It travels in a URL and a command line, so it works once, and only briefly.

const TICKET_MS = 120_000;
export const SIGN_IN_SECONDS = 12 * 3600;

const keyOf = async (ticket: string): Promise<string> => `ticket:${await digest(ticket)}`;

export async function issueTicket(env: Env, { space, person, grant }: Caller): Promise<string> {
  const ticket = crypto.randomUUID();
  const value = JSON.stringify({ space, person, grant });
  await keyringObject(env).oauthPut({
    key: await keyOf(ticket),
    value,
    metadata: null,
    expiresAt: Date.now() + TICKET_MS,
  });
  return ticket;
}

/** Whom a ticket was issued to, unless it is used, too old, or its token has ended since. */
export async function redeemTicket(env: Env, ticket: string): Promise<Caller | undefined> {
  const keyring = keyringObject(env);
  const entry = await keyring.oauthTake(await keyOf(ticket));
  if (!entry) return undefined;
  const caller: Caller = JSON.parse(entry.value);
  const live = [OWNER_TOKEN_ID, ...(await keyring.tokensOf(caller.space, caller.person)).map(({ id }) => id)];
  return live.includes(caller.grant.tokenId) ? caller : undefined;
}

export async function findToken(env: Env, token: string): Promise<TokenRecord | undefined> {
  return keyringObject(env).find(await digest(token));
}

/** The token for a browser's cookie. It ends by itself, and with the caller's. */
export async function browserToken(env: Env, caller: Caller): Promise<string> {
  return (await createToken(env, caller, { self: true, seconds: SIGN_IN_SECONDS, label: BROWSER_LABEL }))
    .token;
}

/** Ends a cookie's token, since every port of the host may have been sent a copy. Other tokens are left alone. */
export async function endBrowserToken(env: Env, token: string): Promise<void> {
  const keyring = keyringObject(env);
  const record = await findToken(env, token);
  if (record?.label !== BROWSER_LABEL) return;
  await keyring.revoke(record.id);
  distrustAll();
}

/** Whether the server's owner signed this browser in. It may then see every token's record. */
export function isOwnersBrowser(record: TokenRecord | undefined): boolean {
  return record?.parent === OWNER_TOKEN_ID && record.label === BROWSER_LABEL;
}

/**
 * The second half of a sign-in. A cookie goes to every port of its host, so alone it manages nobody's tokens.
 * The page keeps this key in storage that only its own origin reads.
 */
export function browserKey(env: Env, token: string): Promise<string> {
  return digest('browser key', env.SHEAF_TOKEN ?? '', token);
}

/** Whoever signed a browser in, with their own token's rights, for a request that has both halves. */
export async function findSigner(env: Env, token: string, key: string): Promise<Caller> {
  const keyring = keyringObject(env);
  const record = await findToken(env, token);
  if (record?.label !== BROWSER_LABEL) return authenticate(env, token, 'the Authorization header');
  // Comparing hashes keeps the time taken from telling how much of the key was right.
  if ((await digest(key)) === (await digest(await browserKey(env, token)))) {
    if (record.parent === OWNER_TOKEN_ID) return OWNER;
    const parent = (await keyring.tokensOf(record.space, record.person)).find(
      ({ id }) => id === record.parent,
    );
    if (parent) return callerOf(env, parent);
  }
  throw new SheafError(
    'forbidden',
    'This browser did not keep the key that changing tokens needs. Allow scripts and site data here and sign in again, or use `sheaf token`.',
  );
}

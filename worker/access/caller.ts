import type { Role, TokenRecord } from '../core/access';
import { SheafError } from '../core/errors';
import { digest } from '../core/hash';
import { headerSafe } from '../core/header-safe';
import type { Env } from '../platform/env';
import { spaceObject } from '../space/object';
import { keyringObject } from './object';

/** What a token may do. */
export interface Grant {
  tokenId: string;
  role: Role;
  /** Null for all of the space's projects. */
  projects: string[] | null;
  expiresAt: number | null;
}

/** The holder of the token that a request carries. Work that an alarm starts has none, only an `Identity`. */
export interface Caller {
  space: string;
  person: string;
  grant: Grant;
}

/** The id of SHEAF_TOKEN, which is a secret of the Worker's and in no table. */
export const OWNER_TOKEN_ID = 'owner';

export const OWNER: Caller = {
  space: 'default',
  person: 'owner',
  grant: { tokenId: OWNER_TOKEN_ID, role: 'owner', projects: null, expiresAt: null },
};

/** How long a checked token is trusted, and so how long a revoked one can still get in. */
const TRUSTED_MS = 2000;
const MOST_TRUSTED = 10_000;
const trusted = new Map<string, { caller: Caller; until: number }>();

/** Makes a revocation immediate here. Other isolates follow within `TRUSTED_MS`. */
export function distrustAll(): void {
  trusted.clear();
}

function ownerToken(env: Env): string {
  const token = env.SHEAF_TOKEN?.trim();
  if (token) return token;
  throw new SheafError(
    'unavailable',
    'The secret SHEAF_TOKEN is not set. Set it with `wrangler secret put SHEAF_TOKEN`.',
  );
}

async function lookUp(env: Env, token: string): Promise<Caller | undefined> {
  // Comparing hashes keeps the time taken from telling how much of the token was right.
  const hash = await digest(headerSafe(token));
  if (hash === (await digest(headerSafe(ownerToken(env))))) return OWNER;
  const record = await keyringObject(env).find(hash);
  return record && callerOf(env, record);
}

export async function callerOf(env: Env, record: TokenRecord): Promise<Caller> {
  const { id, space, person, role, expiresAt } = record;
  // A token follows its projects through a rename or a merge.
  const projects = record.projects && [...new Set(await spaceObject(env, space).resolve(record.projects))];
  return { space, person, grant: { tokenId: id, role, projects, expiresAt } };
}

/** Gives the Sheaf token that a token of another kind stands for. */
export type TokenSwap = (token: string) => Promise<string | undefined>;

/** `where` says how this route takes a token, for the error. */
export async function authenticate(
  env: Env,
  token: string | undefined,
  where: string,
  exchange?: TokenSwap,
): Promise<Caller> {
  ownerToken(env);
  if (!token) {
    throw new SheafError(
      'unauthorized',
      `No Sheaf token was sent. Send it in ${where}; \`sheaf up\` says where it is kept.`,
    );
  }
  const now = Date.now();
  // An exchanged token must not become trusted on a route that takes none.
  const key = `${exchange ? 'any' : 'own'} ${token}`;
  const known = trusted.get(key);
  if (known && known.until > now) return known.caller;

  const caller = await lookUp(env, (await exchange?.(token)) ?? token);
  if (!caller) {
    throw new SheafError(
      'unauthorized',
      `This server does not know that token, or it has expired or been revoked. Check SHEAF_TOKEN, or what you send in ${where}.`,
    );
  }
  if (trusted.size >= MOST_TRUSTED) distrustAll();
  trusted.set(key, { caller, until: Math.min(now + TRUSTED_MS, caller.grant.expiresAt ?? Infinity) });
  return caller;
}

import { codebaseObject } from '../codebase/object';
import { ALLOWED, type NewToken, type TokenRecord, type TokenRequest } from '../core/access';
import { SheafError } from '../core/errors';
import { digest } from '../core/hash';
import type { Env } from '../platform/env';
import { type Caller, distrustAll, OWNER, OWNER_TOKEN_ID } from './caller';
import { keyringObject } from './object';
import { checkNeed, checkProject, may, mayOpen } from './permissions';
import type { Scope } from './scope';

export const BROWSER_LABEL = 'dashboard';

type Terms = Pick<TokenRecord, 'space' | 'person' | 'role' | 'projects' | 'parent' | 'expiresAt'>;

function randomHex(bytes: number): string {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

function expiryOf({ seconds }: TokenRequest): number | null {
  return seconds ? Date.now() + seconds * 1000 : null;
}

/** Null is never. */
function earlierOf(left: number | null, right: number | null): number | null {
  return left === null || right === null ? (left ?? right) : Math.min(left, right);
}

/** A token of the caller's own person is never wider, and never lasts longer, than the caller's. */
function termsForSelf(caller: Caller, request: TokenRequest): Terms {
  const { space, person, grant } = caller;
  if ((request.space ?? space) !== space || (request.person ?? person) !== person) {
    throw new SheafError('invalid', 'A token for yourself has your space and name. Leave them out.');
  }
  const role = request.role ?? grant.role;
  for (const need of ALLOWED[role]) checkNeed(caller, need);
  for (const project of request.projects ?? []) checkProject(caller, project);

  return {
    space,
    person,
    role,
    projects: request.projects ?? grant.projects,
    parent: grant.tokenId,
    expiresAt: earlierOf(expiryOf(request), grant.expiresAt),
  };
}

/** An admin's tokens stay in their space, and are no wider and last no longer than the admin's own. */
async function termsFromAdmin(env: Env, caller: Caller, asked: Terms): Promise<Terms> {
  checkNeed(caller, 'admin');
  await refuseBrowser(env, caller);
  const { grant } = caller;
  const own = (await keyringObject(env).tokensOf(caller.space, caller.person)).find(
    ({ id }) => id === grant.tokenId,
  );
  if (asked.space !== caller.space || isOwners(asked)) checkNeed(caller, 'owner');
  for (const project of asked.projects ?? []) checkProject(caller, project);

  return {
    ...asked,
    projects: asked.projects ?? grant.projects,
    // A token that ends with another must not leave one behind that doesn't.
    parent: own?.parent === null ? null : grant.tokenId,
    expiresAt: earlierOf(asked.expiresAt, grant.expiresAt),
  };
}

async function termsForOther(env: Env, caller: Caller, request: TokenRequest, id: string): Promise<Terms> {
  const space = request.space ?? caller.space;
  const isNewSpace = !(await keyringObject(env).spaces()).includes(space);
  const asked = {
    space,
    person: request.person ?? `user-${id.slice(0, 6)}`,
    role: request.role ?? (isNewSpace ? 'admin' : 'member'),
    projects: request.projects ?? null,
    parent: null,
    expiresAt: expiryOf(request),
  };
  return may(caller, 'owner') ? asked : termsFromAdmin(env, caller, asked);
}

function isOwners({ space, person }: Pick<Terms, 'space' | 'person'>): boolean {
  return space === OWNER.space && person === OWNER.person;
}

/** An admin manages the tokens of their space that open no more than their own, but not the owner's. */
function manages(caller: Caller, token: TokenRecord): boolean {
  if (may(caller, 'owner')) return true;
  const isWithin =
    token.projects?.every((project) => mayOpen(caller, project)) ?? caller.grant.projects === null;
  return may(caller, 'admin') && token.space === caller.space && isWithin && !isOwners(token);
}

/** A browser's cookie reaches every port of its host, so neither it nor a token made with it manages anybody's. */
async function refuseBrowser(env: Env, { grant }: Caller): Promise<void> {
  const tokens = new Map((await keyringObject(env).tokens()).map((token) => [token.id, token]));
  let token = tokens.get(grant.tokenId);
  while (token?.parent && token.label !== BROWSER_LABEL) token = tokens.get(token.parent);
  if (!token?.parent) return;
  throw new SheafError(
    'forbidden',
    "A browser's sign-in can't change other people's tokens. Use `sheaf token`.",
  );
}

export async function createToken(env: Env, caller: Caller, request: TokenRequest): Promise<NewToken> {
  if (request.role === 'owner') {
    throw new SheafError('invalid', 'Only SHEAF_TOKEN has the role owner. Ask for admin.');
  }
  const id = randomHex(6);
  const terms = request.self ? termsForSelf(caller, request) : await termsForOther(env, caller, request, id);
  // Changing SHEAF_TOKEN must be enough to take the server back.
  const role = terms.role === 'owner' ? 'admin' : terms.role;
  const record = { id, ...terms, role, label: request.label ?? null, createdAt: Date.now() };
  const token = `sheaf_${randomHex(24)}`;
  await keyringObject(env).add(await digest(token), record);
  return { token, ...record };
}

/** The caller's own tokens, and those that they manage. */
export async function listTokens(env: Env, caller: Caller): Promise<TokenRecord[]> {
  const keyring = keyringObject(env);
  if (!may(caller, 'admin')) return keyring.tokensOf(caller.space, caller.person);
  const isOwn = ({ space, person }: TokenRecord): boolean =>
    space === caller.space && person === caller.person;
  return (await keyring.tokens()).filter((token) => isOwn(token) || manages(caller, token));
}

/** A token ends itself, those that it made and those that it manages. */
export async function revokeToken(env: Env, caller: Caller, id: string): Promise<TokenRecord> {
  const record = (await listTokens(env, caller)).find((token) => token.id === id);
  if (!record) {
    throw new SheafError('not_found', 'No token has that id. `sheaf token list` shows the ids.');
  }
  if (![record.id, record.parent].includes(caller.grant.tokenId)) {
    checkNeed(caller, manages(caller, record) ? 'admin' : 'owner');
    await refuseBrowser(env, caller);
  }
  await keyringObject(env).revoke(id);
  distrustAll();
  return record;
}

/** Opens a link so that it closes when the caller's token ends. */
export async function openRevocable(scope: Scope, open: () => Promise<Response>): Promise<Response> {
  const { tokenId } = scope.grant;
  const response = await open();
  // Noted only once it is open, or a revocation in between would find nothing to close.
  if (tokenId === OWNER_TOKEN_ID || (await keyringObject(scope.env).noteLink(tokenId, scope.project))) {
    return response;
  }
  await codebaseObject(scope.env, scope.space, scope.project).closeLinksOf(scope.person);
  throw new SheafError('unauthorized', 'That token has expired or been revoked. Log in with a new one.');
}

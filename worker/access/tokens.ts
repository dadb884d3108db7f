import { codebaseObject } from '../codebase/object';
import { ALLOWED, type NewToken, type TokenRecord, type TokenRequest } from '../core/access';
import { SheafError } from '../core/errors';
import { digest } from '../core/hash';
import type { Env } from '../platform/env';
import { type Caller, distrustAll, type Grant, OWNER_TOKEN_ID } from './caller';
import { keyringObject } from './object';
import { checkNeed, checkProject, may } from './permissions';
import type { Scope } from './scope';

type Terms = Pick<TokenRecord, 'space' | 'person' | 'role' | 'projects' | 'parent' | 'expiresAt'>;

function randomHex(bytes: number): string {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function grantOf({ grant }: Caller): Grant {
  if (grant) return grant;
  throw new SheafError('unauthorized', 'No Sheaf token was sent. Send one.');
}

function expiryOf({ seconds }: TokenRequest): number | null {
  return seconds ? Date.now() + seconds * 1000 : null;
}

/** A token of the caller's own person is never wider, and never lasts longer, than the caller's. */
function termsForSelf(caller: Caller, request: TokenRequest): Terms {
  const { space, person } = caller;
  const grant = grantOf(caller);
  if ((request.space ?? space) !== space || (request.person ?? person) !== person) {
    throw new SheafError('invalid', 'A token for yourself has your space and name. Leave them out.');
  }
  const role = request.role ?? grant.role;
  for (const need of ALLOWED[role]) checkNeed(caller, need);
  for (const project of request.projects ?? []) checkProject(caller, project);
  const expiry = Math.min(expiryOf(request) ?? Infinity, grant.expiresAt ?? Infinity);
  return {
    space,
    person,
    role,
    projects: request.projects ?? grant.projects,
    parent: grant.tokenId,
    expiresAt: Number.isFinite(expiry) ? expiry : null,
  };
}

async function termsForOther(env: Env, caller: Caller, request: TokenRequest, id: string): Promise<Terms> {
  checkNeed(caller, 'owner');
  const space = request.space ?? caller.space;
  const isNewSpace = !(await keyringObject(env).spaces()).includes(space);
  return {
    space,
    person: request.person ?? `user-${id.slice(0, 6)}`,
    role: request.role ?? (isNewSpace ? 'admin' : 'member'),
    projects: request.projects ?? null,
    parent: null,
    expiresAt: expiryOf(request),
  };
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

/** The owner sees every token, and anyone else their own. */
export function listTokens(env: Env, caller: Caller): Promise<TokenRecord[]> {
  const keyring = keyringObject(env);
  return may(caller, 'owner') ? keyring.tokens() : keyring.tokensOf(caller.space, caller.person);
}

/** The owner ends any token. Any other token ends itself and those that it made. */
export async function revokeToken(env: Env, caller: Caller, id: string): Promise<TokenRecord> {
  const record = (await listTokens(env, caller)).find((token) => token.id === id);
  if (!record) {
    throw new SheafError('not_found', 'No token has that id. `sheaf token list` shows the ids.');
  }
  if (![record.id, record.parent].includes(grantOf(caller).tokenId)) checkNeed(caller, 'owner');
  await keyringObject(env).revoke(id);
  distrustAll();
  return record;
}

/** Opens a link so that it closes when the caller's token ends. */
export async function openRevocable(scope: Scope, open: () => Promise<Response>): Promise<Response> {
  const { tokenId } = grantOf(scope);
  const response = await open();
  // Noted only once it is open, or a revocation in between would find nothing to close.
  if (tokenId === OWNER_TOKEN_ID || (await keyringObject(scope.env).noteLink(tokenId, scope.project))) {
    return response;
  }
  await codebaseObject(scope.env, scope.space, scope.project).closeLinksOf(scope.person);
  throw new SheafError('unauthorized', 'That token has expired or been revoked. Log in with a new one.');
}

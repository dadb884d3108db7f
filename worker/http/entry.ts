import type { Context, Next } from 'hono';
import type { TokenSwap } from '../access/caller';
import { authenticate, type Caller } from '../access/caller';
import { checkNeed } from '../access/permissions';
import { countRequest } from '../access/rate';
import { checkProjectName } from '../access/scope';
import type { Need } from '../core/access';
import { SheafError } from '../core/errors';
import { tokenBehind } from './oauth/provider';
import { type App, hintsOf } from './request';

// The three ways in which a request carries its token.

async function admit(
  context: Context<App>,
  token: string | undefined,
  where: string,
  need: Need,
): Promise<Caller> {
  const { env, req } = context;
  const exchange: TokenSwap = (access) => tokenBehind(req.raw, env, access);
  const caller = await authenticate(env, token, where, req.path === '/mcp' ? exchange : undefined);
  context.set('caller', caller);
  countRequest(env, caller);
  checkNeed(caller, need);
  return caller;
}

/** Some requests pass through with no project resolved, and one that names another's is refused all the same. */
async function admitToProxy(
  context: Context<App>,
  token: string | undefined,
  where: string,
): Promise<Caller> {
  const caller = await admit(context, token, where, 'proxy');
  const { project } = hintsOf(context);
  if (project) await checkProjectName(context.env, caller, project.trim());
  return caller;
}

export async function bearerToken(context: Context<App>, next: Next): Promise<void> {
  const token = /^Bearer +(.+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
  await admit(context, token, 'the header "Authorization: Bearer TOKEN"', 'read');
  await next();
}

/** On the proxy, the usual headers carry the provider's key. */
export async function proxyTokenInHeader(context: Context<App>, next: Next): Promise<void> {
  await admitToProxy(context, context.req.header('x-sheaf-token'), 'the X-Sheaf-Token header');
  await next();
}

/** Takes the token off `/k/{token}/v1/…`, so that the proxy sees a request to `/v1/…` and can't pass it on. */
export async function proxyTokenInPath(context: Context<App>, next: Next): Promise<void> {
  const { grant } = await admitToProxy(context, context.req.param('token'), 'the path /k/TOKEN/v1');
  if (grant.role !== 'proxy') {
    throw new SheafError(
      'forbidden',
      'URLs end up in logs, so /k/ takes only a token that can do nothing else. Make one with `sheaf token create --proxy-only`.',
    );
  }
  const url = new URL(context.req.url);
  url.pathname = url.pathname.replace(/^\/[^/]+\/[^/]+/, '');
  context.req.raw = new Request(url, context.req.raw);
  context.req.path = url.pathname;
  await next();
}

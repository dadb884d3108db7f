import type { AuthRequest, OAuthHelpers } from '@cloudflare/workers-oauth-provider';
import { type Context, Hono, type Next } from 'hono';
import { cors } from 'hono/cors';
import { authenticate } from '../../access/caller';
import { checkNeed, may } from '../../access/permissions';
import { countRequest } from '../../access/rate';
import { createToken } from '../../access/tokens';
import { asSheafError, SheafError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { bodyBytes, bodyText } from '../../platform/body';
import type { Env } from '../../platform/env';
import type { App } from '../request';
import { issuerOf, resourceOf } from './addresses';
import { consentPage } from './consent-page';
import { type GrantProps, loadProvider } from './provider';

function publicUrlOf(request: Request): string {
  const { pathname, search } = new URL(request.url);
  return issuerOf(request) + pathname + search;
}

/** Makes the connector a token of its own, which ends with the one that was pasted. */
async function approve(
  env: Env,
  api: OAuthHelpers,
  asked: AuthRequest,
  form: URLSearchParams,
): Promise<string> {
  const caller = await authenticate(env, form.get('token')?.trim(), 'the field');
  checkNeed(caller, 'read');
  const { clientName } = await api.describeConsent(asked);
  const { id, token } = await createToken(env, caller, {
    self: true,
    role: may(caller, 'write') && !form.has('readOnly') ? 'member' : 'reader',
    label: `OAuth: ${clientName.replace(/\p{C}/gu, '').slice(0, 100)}`,
  });
  const props: GrantProps = { token };
  const grant = { request: asked, userId: id, metadata: {}, scope: asked.scope, props };
  return (await api.completeAuthorization(grant)).redirectTo;
}

async function consent({ req, env }: Context<App>, api: OAuthHelpers): Promise<Response> {
  const { authorizationErrorRedirect } = await import('@cloudflare/workers-oauth-provider');
  const asked = await api.parseAuthRequest(new Request(publicUrlOf(req.raw)));
  if (req.method === 'GET') return consentPage(await api.describeConsent(asked));
  const form = new URLSearchParams(await bodyText(req.raw, LIMITS.oauthBytes));
  if (form.get('decision') === 'deny') {
    return Response.redirect(authorizationErrorRedirect(asked, 'access_denied'), 303);
  }
  try {
    return Response.redirect(await approve(env, api, asked, form), 303);
  } catch (error) {
    const refusal = asSheafError(error);
    if (!refusal) throw error;
    return consentPage(await api.describeConsent(asked), refusal.message);
  }
}

async function authorize(context: Context<App>): Promise<Response> {
  const { AuthorizationError } = await import('@cloudflare/workers-oauth-provider');
  const { server, bindings } = await loadProvider(context.req.raw, context.env);
  try {
    return await consent(context, server.getOAuthApi(bindings));
  } catch (error) {
    if (!(error instanceof AuthorizationError)) throw error;
    if (error.redirectTo) return Response.redirect(error.redirectTo, 303);
    throw new SheafError(
      'invalid',
      `The sign-in can't go on (${error.description}). Start again in your app.`,
    );
  }
}

async function handOver({ req, env, executionCtx }: Context<App>): Promise<Response> {
  const { server, bindings } = await loadProvider(req.raw, env);
  const body = req.method === 'POST' ? await bodyBytes(req.raw, LIMITS.oauthBytes) : undefined;
  const request = new Request(publicUrlOf(req.raw), { method: req.method, headers: req.raw.headers, body });
  return server.fetch(request, bindings, executionCtx as ExecutionContext);
}

function describeResource(context: Context<App>): Response {
  const { raw } = context.req;
  const metadata = {
    resource: resourceOf(raw),
    resource_name: 'Sheaf',
    authorization_servers: [issuerOf(raw)],
    bearer_methods_supported: ['header'],
  };
  return context.json(metadata);
}

async function countByAddress(context: Context<App>, next: Next): Promise<void> {
  countRequest(context.env, { space: '', person: context.req.header('cf-connecting-ip') ?? '' });
  await next();
}

/** How a connector that can't send a fixed header gets in to `/mcp`. None of these routes takes a token. */
export const oauth = new Hono<App>()
  .use('/.well-known/oauth-protected-resource/*', cors())
  .get('/.well-known/oauth-protected-resource', describeResource)
  .get('/.well-known/oauth-protected-resource/mcp', describeResource)
  .on(['GET', 'OPTIONS'], '/.well-known/oauth-authorization-server', handOver)
  .on(['GET', 'POST'], '/oauth/authorize', countByAddress, authorize)
  .on(['POST', 'OPTIONS'], '/oauth/token', countByAddress, handOver)
  .on(['POST', 'OPTIONS'], '/oauth/register', countByAddress, handOver);

import type { OAuthAuthorizationServer } from '@cloudflare/workers-oauth-provider';
import type { Env } from '../../platform/env';
import { logEvent } from '../../platform/log';
import { issuerOf, resourceOf } from './addresses';
import { type OAuthStorage, oauthStorage } from './storage';

/** A connector that is not used for this long has to sign in again. */
const IDLE_SECONDS = 90 * 86_400;

/** What a grant holds, encrypted under the connector's own token: the Sheaf token that was made for it. */
export interface GrantProps {
  token: string;
}

interface Provider {
  server: OAuthAuthorizationServer<{ OAUTH_KV: OAuthStorage }>;
  bindings: { OAUTH_KV: OAuthStorage };
}

export async function loadProvider(request: Request, env: Env): Promise<Provider> {
  // Loaded on first use, so that a server that no connector uses never pays for it.
  const { OAuthAuthorizationServer } = await import('@cloudflare/workers-oauth-provider');
  const server = new OAuthAuthorizationServer<Provider['bindings']>({
    issuer: issuerOf(request),
    resources: [resourceOf(request)],
    authorizeEndpoint: '/oauth/authorize',
    tokenEndpoint: '/oauth/token',
    clientRegistrationEndpoint: '/oauth/register',
    // Some builds of Cursor register only a `cursor://` address.
    allowPrivateUseRedirectUris: true,
    refreshTokenTTL: IDLE_SECONDS,
    refreshTokenIdleTTL: IDLE_SECONDS,
    onError: ({ code, status }) => logEvent('oauth.refused', { code, status }),
  });
  return { server, bindings: { OAUTH_KV: oauthStorage(env) } };
}

/** The Sheaf token behind an OAuth access token, if that is what `token` is. */
export async function tokenBehind(request: Request, env: Env, token: string): Promise<string | undefined> {
  if (!/^[0-9a-f]{12}:[\w-]+:[\w-]+$/.test(token)) return undefined;
  const { server, bindings } = await loadProvider(request, env);
  return (await server.validateToken<GrantProps>(resourceOf(request), token, bindings))?.props.token;
}

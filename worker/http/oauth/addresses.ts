import { isLoopback } from '../../core/addresses';

/** The origin as a connector sees it. OAuth takes only HTTPS, so off loopback something in front gives it. */
export function issuerOf(request: Request): string {
  const url = new URL(request.url);
  return isLoopback(url.hostname) ? url.origin : `https://${url.host}`;
}

export function resourceOf(request: Request): string {
  return `${issuerOf(request)}/mcp`;
}

/** The WWW-Authenticate header of a 401. On `/mcp` it is where a connector starts to sign in. */
export function challengeFor(request: Request): string {
  if (new URL(request.url).pathname !== '/mcp') return 'Bearer';
  return `Bearer resource_metadata="${issuerOf(request)}/.well-known/oauth-protected-resource/mcp"`;
}

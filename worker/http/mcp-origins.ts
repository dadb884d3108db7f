import { localhostAllowedOrigins, originValidationResponse } from '@modelcontextprotocol/server';
import type { Context } from 'hono';
import { cors } from 'hono/cors';
import type { Env } from '../platform/env';
import type { App } from './request';

/** Chat products whose connectors call `/mcp`. A request from one still needs its token. */
const CONNECTORS = ['claude.ai', 'claude.com', 'chatgpt.com'];

/** The hosts that a request to `/mcp` may name in `Origin`. The setting may give each as a name or a URL. */
export function allowedOriginHosts(request: Request, env: Env): string[] {
  const given = (env.SHEAF_ALLOWED_ORIGINS ?? '')
    .split(/[\s,]+/)
    .map((origin) => origin.toLowerCase().replace(/^.*:\/\/|(:\d+)?(\/.*)?$/g, ''))
    .filter(Boolean);
  // Over plain HTTP, the host asked for may be a stranger's name that was pointed at this machine.
  const { protocol, hostname } = new URL(request.url);
  const own = protocol === 'https:' ? [hostname] : [];
  return [...localhostAllowedOrigins(), ...own, ...CONNECTORS, ...given];
}

/** A browser's preflight carries no token, and its page must be able to read the 401 that starts a sign-in. */
export const mcpCors = cors({
  origin: (origin, { req, env }: Context<App>) =>
    originValidationResponse(req.raw, allowedOriginHosts(req.raw, env)) ? null : origin,
  exposeHeaders: ['mcp-session-id', 'www-authenticate', 'retry-after'],
  maxAge: 86_400,
});

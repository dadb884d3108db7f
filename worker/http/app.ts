import { Hono } from 'hono';
import { SheafError } from '../core/errors';
import { VERSION } from '../core/version';
import { api } from './api';
import { dashboard } from './dashboard';
import { bearerToken, proxyTokenInHeader, proxyTokenInPath } from './entry';
import { failureResponse } from './failure';
import { serveMcp } from './mcp';
import { mcpCors } from './mcp-origins';
import { oauth } from './oauth';
import { checkSecrets, preconditions } from './preconditions';
import { MISTAKEN_PATHS, proxyRoute, refuseMistakenBase } from './proxy';
import type { App } from './request';
import { trace } from './trace';

export const app = new Hono<App>();

app.use(trace, preconditions);

app.get('/healthz', (context) => {
  checkSecrets(context.env);
  return context.json({ service: 'sheaf', version: VERSION });
});
app.route('/', oauth);
app.route(
  '/',
  dashboard((request, { env, executionCtx }) => app.fetch(request, env, executionCtx)),
);

app.on('POST', MISTAKEN_PATHS, refuseMistakenBase);
app.all('/v1/*', proxyTokenInHeader, proxyRoute);
app.all('/k/:token/v1/*', proxyTokenInPath, proxyRoute);

app.use('/mcp', mcpCors);

// Every route below needs a bearer token.
app.use(bearerToken);

app.all('/mcp', serveMcp);
app.route('/api', api);

app.notFound(() => {
  throw new SheafError(
    'not_found',
    `Sheaf ${VERSION} has no such route. It serves /mcp, /v1/… and what /api/openapi.json lists.`,
  );
});

app.onError(failureResponse);

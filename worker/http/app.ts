import { Hono } from 'hono';
import { SheafError, STATUS } from '../core/errors';
import { VERSION } from '../core/version';
import { serveProxy } from '../proxy/proxy';
import { api } from './api';
import { bearerToken, proxyTokenInHeader, proxyTokenInPath } from './entry';
import { failureOf } from './failure';
import { serveMcp } from './mcp';
import type { App } from './request';

export const app = new Hono<App>();

app.get('/healthz', (context) => context.json({ service: 'sheaf', version: VERSION }));

app.all('/v1/*', proxyTokenInHeader, serveProxy);
app.all('/k/:token/v1/*', proxyTokenInPath, serveProxy);

// Every route below needs a bearer token.
app.use(bearerToken);

app.all('/mcp', serveMcp);
app.route('/api', api);

app.notFound(() => {
  throw new SheafError('not_found', 'There is no such route. Sheaf serves /mcp, /v1/… and /api/….');
});

app.onError((error, context) => {
  const { code, message } = failureOf(error);
  // The providers' SDKs show `error.message`, so one shape serves every route.
  return context.json({ type: 'error', error: { type: code, message } }, STATUS[code]);
});

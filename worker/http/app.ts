import { Hono } from 'hono';
import { authenticate } from '../access/caller';
import { SheafError, STATUS } from '../core/errors';
import { VERSION } from '../core/version';
import { serveProxy } from '../proxy/proxy';
import { api } from './api';
import { failureOf } from './failure';
import { serveMcp } from './mcp';
import type { App } from './request';

export const app = new Hono<App>();

app.get('/healthz', (context) => context.json({ service: 'sheaf', version: VERSION }));

// On the proxy, the usual headers carry the provider's key.
app.all('/v1/*', async (context) => {
  context.set(
    'caller',
    await authenticate(context.env, context.req.header('x-sheaf-token'), 'the X-Sheaf-Token header'),
  );
  return serveProxy(context);
});

// Every route below needs a bearer token.
app.use(async (context, next) => {
  const token = /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
  context.set('caller', await authenticate(context.env, token, 'the header "Authorization: Bearer TOKEN"'));
  await next();
});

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

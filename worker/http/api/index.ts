import { Hono } from 'hono';
import { type App, bodyJson } from '../request';
import { checkRoute } from './check';
import { codeRoutes } from './code';
import { commitRoutes } from './commits';
import { documentRoutes } from './documents';
import { graphRoutes } from './graph';
import { hostRoutes } from './hosts';
import { ledgerRoutes } from './ledger';
import { memoriesRoutes } from './memories';
import { nameRoutes } from './names';
import { projectRoutes } from './projects';
import type { Route } from './route';
import { serverRoutes } from './server';
import { sessionRoutes } from './sessions';
import { settingsRoutes } from './settings';
import { sourceRoutes } from './source';
import { syncRoutes } from './sync';
import { threadRoutes } from './threads';
import { tokenRoutes } from './tokens';
import { transferRoutes } from './transfer';

export const ROUTES: Route[] = [
  ...sessionRoutes,
  ...hostRoutes,
  ...settingsRoutes,
  ...memoriesRoutes,
  ...documentRoutes,
  ...commitRoutes,
  ...projectRoutes,
  ...nameRoutes,
  ...syncRoutes,
  ...sourceRoutes,
  ...graphRoutes,
  ...ledgerRoutes,
  ...threadRoutes,
  ...serverRoutes,
  ...tokenRoutes,
  ...codeRoutes,
  ...transferRoutes,
];

export const api = new Hono<App>();

for (const route of ROUTES) {
  api.on(route.method, route.path, async (context) => {
    await checkRoute(context, route);
    const body = route.body && (await bodyJson(context, route.body, route.limit));
    const result = await route.handle(context, body);
    return result instanceof Response ? result : Response.json(result ?? {});
  });
}

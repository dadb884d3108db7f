import { Hono } from 'hono';
import { type App, bodyJson } from '../request';
import { memoryRoutes } from './memory';
import { projectRoutes } from './projects';
import type { Route } from './route';
import { syncRoutes } from './sync';

export const ROUTES: Route[] = [...memoryRoutes, ...projectRoutes, ...syncRoutes];

export const api = new Hono<App>();

for (const route of ROUTES) {
  api.on(route.method, route.path, async (context) => {
    const body = route.body && (await bodyJson(context, route.body, route.limit));
    const result = await route.handle(context, body);
    return result instanceof Response ? result : Response.json(result ?? {});
  });
}

import * as z from 'zod';
import { VERSION } from '../../core/version';
import { inProject } from '../../platform/postgres';
import { ROUTES } from '.';
import { describeApi } from './openapi';
import { defineRoute, type Route } from './route';

export const serverRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/openapi.json',
    summary: 'This description of the API.',
    checksProjects: true,
    handle: async () => describeApi(ROUTES),
  }),
  defineRoute({
    method: 'GET',
    path: '/health',
    summary: 'Check the token, the objects and the database, which is migrated if need be.',
    checksProjects: true,
    returns: z.object({ version: z.string() }),
    async handle(context) {
      await inProject({ ...context.get('caller'), env: context.env, project: '' }, ['SELECT 1']);
      return { version: VERSION };
    },
  }),
];

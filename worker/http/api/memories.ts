import { memoryStatus, waitUntilEmbedded } from '../../memory/status';
import { scopeOf } from '../request';
import { defineRoute, type Route } from './route';

export const memoriesRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects/:project/memory/status',
    summary:
      'Count memories and missing vectors, and say if search is by keyword only. With `?wait`, first wait a few seconds for the vectors.',
    async handle(context) {
      const scope = await scopeOf(context);
      return context.req.query('wait') === undefined ? memoryStatus(scope) : waitUntilEmbedded(scope);
    },
  }),
];

import * as z from 'zod';
import { projectObject, spaceObject } from '../../objects';
import { callTool } from '../../tool-call';
import { hintsOf, scopeOf } from '../request';
import { defineRoute, type Route } from './route';

export const projectRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects',
    summary: "List the space's projects.",
    handle: async (context) => ({
      projects: await spaceObject(context.env, context.get('caller').space).projects(),
    }),
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/sessions',
    summary: 'List your sessions in a project, the most recently active first.',
    async handle(context) {
      const { env, space, project, person } = await scopeOf(context);
      return { sessions: await projectObject(env, space, project).sessions(person) };
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/tools/:tool',
    summary: 'Call a tool with its arguments.',
    body: z.looseObject({}),
    handle: (context, args) =>
      callTool(context.env, context.get('caller'), hintsOf(context), context.req.param('tool') ?? '', args),
  }),
];

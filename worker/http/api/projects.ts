import * as z from 'zod';
import { mayOpen } from '../../access/permissions';
import { callTool } from '../../service/tool-call';
import { chooseOffer } from '../../service/tool-offer';
import { spaceObject } from '../../space/object';
import { hintsOf } from '../request';
import { defineRoute, type Route } from './route';

export const projectRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects',
    summary: "List the space's projects.",
    checksProjects: true,
    async handle(context) {
      const caller = context.get('caller');
      const projects = await spaceObject(context.env, caller.space).projects();
      return { projects: projects.filter((project) => mayOpen(caller, project)) };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/projects/:project/tools',
    summary: 'The instructions and the tools that an MCP client is offered here.',
    handle: (context) => chooseOffer(context.env, context.get('caller'), hintsOf(context)),
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/tools/:tool',
    summary: 'Call a tool with its arguments.',
    // Each tool says for itself whether it writes.
    needs: 'read',
    body: z.looseObject({}),
    handle: (context, args) =>
      callTool(context.env, context.get('caller'), hintsOf(context), context.req.param('tool') ?? '', args),
  }),
];

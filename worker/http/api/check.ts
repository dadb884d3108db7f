import type { Context } from 'hono';
import { checkAllProjects, checkNeed, checkProject } from '../../access/permissions';
import type { App } from '../request';
import { needOfRoute, type Route } from './route';

/** Refuses a caller whose token does not cover what the route declares, before its body is read. */
export function checkRoute(context: Context<App>, route: Route): void {
  const caller = context.get('caller');
  checkNeed(caller, needOfRoute(route));
  const project = context.req.param('project');
  if (project !== undefined) checkProject(caller, project.trim());
  else if (!route.checksProjects) checkAllProjects(caller);
}

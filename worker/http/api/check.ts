import type { Context } from 'hono';
import { checkAllProjects, checkNeed } from '../../access/permissions';
import { checkProjectName } from '../../access/scope';
import type { App } from '../request';
import { needOfRoute, type Route } from './route';

/** Refuses a caller whose token does not cover what the route declares, before its body is read. */
export async function checkRoute(context: Context<App>, route: Route): Promise<void> {
  const caller = context.get('caller');
  checkNeed(caller, needOfRoute(route));
  const project = context.req.param('project');
  if (project !== undefined) await checkProjectName(context.env, caller, project.trim());
  else if (!route.checksProjects) checkAllProjects(caller);
}

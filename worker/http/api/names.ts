import * as z from 'zod';
import { checkAllProjects, mayOpen } from '../../access/permissions';
import { validate } from '../../core/errors';
import { Directory, ProjectName } from '../../core/names';
import { joinRemote, moveProject } from '../../service/merging';
import { spaceObject } from '../../space/object';
import { defineRoute, type Route } from './route';
import { namedReachOf } from './transfer';

const Names = z.object({
  project: z.string(),
  aliases: z.array(z.string()).describe('The other names that lead to it, the latest first.'),
});
const Moved = z.object({ done: z.boolean(), project: z.string() });
const FolderQuery = z.object({ root: Directory.min(1) });

function moveRoute(way: 'rename' | 'merge', summary: string): Route {
  return defineRoute({
    method: 'POST',
    path: `/projects/:project/${way}`,
    summary: `${summary} The old name leads there from now on. Call again until it is done.`,
    needs: 'admin',
    body: z.strictObject({ to: ProjectName }),
    returns: Moved,
    async handle(context, { to }) {
      checkAllProjects(context.get('caller'));
      return moveProject(namedReachOf(context), to, way);
    },
  });
}

export const nameRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects/:project/names',
    summary: 'The project that a name leads to, and its other names.',
    returns: Names,
    async handle(context) {
      const { env, space, project } = namedReachOf(context);
      return spaceObject(env, space).namesOf(project);
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/names',
    summary:
      "Join a project with the one that its checkout's new remote names, unless both hold memory or one stores source.",
    body: z.strictObject({ remote: ProjectName }),
    returns: Names,
    async handle(context, { remote }) {
      checkAllProjects(context.get('caller'));
      const reach = namedReachOf(context);
      await joinRemote(reach, remote);
      return spaceObject(reach.env, reach.space).namesOf(reach.project);
    },
  }),
  moveRoute('rename', 'Rename a project.'),
  moveRoute('merge', "Move all of a project's memory into another."),
  defineRoute({
    method: 'GET',
    path: '/folder',
    summary: 'List the projects that you have worked in at a folder.',
    checksProjects: true,
    query: FolderQuery,
    returns: z.object({ projects: z.array(z.string()) }),
    async handle({ env, req, var: { caller } }) {
      const { root } = validate(FolderQuery, req.query(), 'query');
      const projects = await spaceObject(env, caller.space).projectsUsedAt(caller.person, root);
      return { projects: projects.filter((project) => mayOpen(caller, project)) };
    },
  }),
];

import type { Context } from 'hono';
import * as z from 'zod';
import { keyringObject } from '../../access/object';
import { may } from '../../access/permissions';
import { SheafError, validate } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { ProjectName, SpaceName, UserId } from '../../core/names';
import { ExportPage, ExportRecord } from '../../core/transfer';
import type { Reach } from '../../platform/postgres';
import { deleteProject } from '../../service/deletion';
import { exportProject, importProject, restoreProject } from '../../service/transfer';
import { spaceObject } from '../../space/object';
import { type App, hintsOf } from '../request';
import { defineRoute, type Route } from './route';

const ExportQuery = z.object({
  cursor: z
    .string()
    .regex(/^[^\0]*$/)
    .default(''),
});
const Import = z.object({ records: z.array(ExportRecord).max(LIMITS.importRecords) });
const Imported = z.object({
  stored: z.int().describe('How many memories, documents and tombstones were new.'),
});

/** The project in the path, whatever a session has switched to: these routes must never act on another. */
export function namedReachOf(context: Context<App>): Reach {
  const { space, person } = context.get('caller');
  const project = validate(ProjectName, context.req.param('project'), 'project name');
  return { env: context.env, space, person, project };
}

/** The same, by the name that the project has now, in the caller's space or in another. */
async function findReach(context: Context<App>, space = context.get('caller').space): Promise<Reach> {
  const named = namedReachOf(context);
  const { project } = await spaceObject(context.env, space).namesOf(named.project);
  return { ...named, space, project };
}

export const transferRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects/:project/export',
    summary:
      "A page of a project's notes, documents and summaries, and of your own passages, sessions and ledger.",
    query: ExportQuery,
    returns: ExportPage,
    async handle(context) {
      const { cursor } = validate(ExportQuery, context.req.query(), 'query');
      const user = validate(UserId.optional(), hintsOf(context).user, 'end user');
      return exportProject({ ...(await findReach(context)), user }, cursor);
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/projects/:project/import',
    summary: 'Add exported records. Sending them again changes nothing. Only an admin keeps their authors.',
    body: Import,
    limit: LIMITS.uploadBytes,
    returns: Imported,
    async handle(context, { records }) {
      if (hintsOf(context).user) {
        throw new SheafError(
          'invalid',
          'An import is not made for an end user: each record names its own. Leave out X-Sheaf-User.',
        );
      }
      const everyone = may(context.get('caller'), 'admin');
      return { stored: await importProject({ ...(await findReach(context)), everyone }, records) };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/spaces',
    summary: 'List every space with its projects.',
    needs: 'owner',
    returns: z.object({ spaces: z.array(z.object({ space: z.string(), projects: z.array(z.string()) })) }),
    async handle({ env }) {
      const names = await keyringObject(env).spaces();
      const listing = async (space: string) => ({
        space,
        projects: await spaceObject(env, space).projects(),
      });
      return { spaces: await Promise.all(names.map(listing)) };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/spaces/:space/projects/:project/export',
    summary:
      "A page of all that a project in any space has, everybody's passages, sessions and pins included.",
    needs: 'owner',
    query: ExportQuery,
    returns: ExportPage,
    async handle(context) {
      const space = validate(SpaceName, context.req.param('space'), 'space name');
      const { cursor } = validate(ExportQuery, context.req.query(), 'query');
      // By its own name, so that what a merge has not moved yet is exported too.
      return exportProject({ ...namedReachOf(context), space, everyone: true }, cursor);
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/spaces/:space/projects/:project/import',
    summary: 'Restore records from a backup to any space.',
    needs: 'owner',
    body: Import,
    limit: LIMITS.uploadBytes,
    returns: Imported,
    async handle(context, { records }) {
      const space = validate(SpaceName, context.req.param('space'), 'space name');
      await keyringObject(context.env).addSpace(space);
      return {
        stored: await restoreProject(await findReach(context, space), records),
      };
    },
  }),
  defineRoute({
    method: 'DELETE',
    path: '/projects/:project',
    summary: 'Remove a project from every store. Call again until it is done.',
    needs: 'admin',
    returns: z.object({ done: z.boolean() }),
    handle: async (context) => ({ done: await deleteProject(namedReachOf(context)) }),
  }),
];

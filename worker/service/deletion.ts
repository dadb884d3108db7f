import { codebaseObject } from '../codebase/object';
import { SheafError } from '../core/errors';
import { backfillObject } from '../memory/object';
import { deleteProjectMemory } from '../memory/store/write';
import type { Reach } from '../platform/postgres';
import { projectObject } from '../project/object';
import { forgetThreads } from '../proxy/threads/shards';
import { sessionObject } from '../session/object';
import { spaceObject } from '../space/object';
import { dropFromBackups } from './backups';

/** A request on Cloudflare's free plan may make 1,000 calls to objects. */
export const SESSIONS_PER_REQUEST = 400;

/**
 * Removes a project from every store, and says whether that is done or needs another call. It stays listed
 * until the end, so a deletion that was cut short can be run again.
 */
export async function deleteProject(reach: Reach): Promise<boolean> {
  const { env, space, project } = reach;
  const names = await spaceObject(env, space).namesOf(project);
  if (names.project !== project) {
    throw new SheafError('conflict', `${project} is now ${names.project}. To delete all of that, name it.`);
  }
  const index = projectObject(env, space, project);
  // Sessions go first, or turns that still wait in one would reach Postgres after it was cleared.
  const sessions = await index.sessionPage(undefined, 0, SESSIONS_PER_REQUEST);
  await Promise.all(
    sessions.map(({ person, id }) => sessionObject(env, space, person, id).dropProject(project)),
  );
  await index.removeSessions(sessions);
  if (sessions.length === SESSIONS_PER_REQUEST) return false;

  await forgetThreads(env, space, project);
  await codebaseObject(env, space, project).erase();
  await deleteProjectMemory(reach);
  await backfillObject(env, space, project).erase();
  await index.erase();
  await dropFromBackups(reach);
  await spaceObject(env, space).removeProject(project);
  return true;
}

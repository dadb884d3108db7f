import { SheafError } from '../core/errors';
import type { BackupRemoval } from '../core/export-format';
import type { Reach } from '../platform/postgres';
import { spaceObject } from '../space/object';

/** Takes what was forgotten, or else the whole project, out of the local server's backups. */
export async function dropFromBackups(
  { env, space, project }: Reach,
  forgotten?: BackupRemoval['forgotten'],
): Promise<void> {
  const { aliases } = await spaceObject(env, space).namesOf(project);
  const body = JSON.stringify({ space, project, aliases, forgotten } satisfies BackupRemoval);
  const response = await env.BACKUPS?.fetch('http://backups/', { method: 'POST', body });
  if (!response || response.ok) return;
  throw new SheafError(
    'unavailable',
    forgotten
      ? "It is forgotten but for the server's backups, of which some could not be rewritten. Delete the files in its backups folder."
      : "The project is deleted but for the server's backups, which could not be rewritten. Check the files in its backups folder, and delete it again.",
  );
}

import { SheafError } from '../../worker/core/errors';
import { listProjects } from '../client/transfer';
import { readLogins } from '../home/logins';
import { findLoggedInServer, usesRemote } from '../servers';
import type { Workspace } from '.';

/** With no clone, a team's project would else be made anew on this machine, from whatever the folder holds. */
export async function refuseIfOnlyAtLogin({ checkout, project, isVisiting }: Workspace): Promise<void> {
  if (!isVisiting || checkout.isRepo || usesRemote(checkout) || !readLogins().current) return;
  if ((await listProjects(project.server)).includes(project.name)) return;
  const team = findLoggedInServer();
  // Work on this machine goes on while the team's server is away.
  const theirs = await listProjects(team).catch((): string[] => []);
  if (!theirs.includes(project.name)) return;
  throw new SheafError(
    'not_found',
    `Project "${project.name}" is on ${team.url}, and this folder uses this machine's server. To ask about it with no clone, set SHEAF_URL=${team.url}.`,
  );
}

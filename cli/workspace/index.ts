import type { ProjectNames } from '../../worker/core/project-names';
import { type Checkout, checkoutId, findCheckout } from '../checkout/checkout';
import { findSyncTime } from '../checkout/state';
import type { Server } from '../client/connection';
import { announceRemote, fetchNames } from '../client/names';
import { ProjectClient } from '../client/project';
import { isOff, refuseIfOff } from '../home/off';
import { findServer } from '../servers';

/** A folder, with the project that it belongs to on the server that it uses. */
export interface Workspace {
  checkout: Checkout;
  project: ProjectClient;
  /** Whether a flag or SHEAF_PROJECT named another project than the folder's own. */
  isVisiting: boolean;
}

/** Every name of a project leads to it, so a slow server is not waited for to learn the present one. */
const NAMES_MS = 3000;

/** A 0.1.0 server has no such route, and any other failure will meet the command's own request too. */
async function findNames(
  { root, project, ownProject, remoteName }: Checkout,
  server: Server,
): Promise<ProjectNames> {
  const client = new ProjectClient(server, project);
  const signal = AbortSignal.timeout(NAMES_MS);
  const names = await fetchNames(client, signal).catch(() => undefined);
  if (!names) return { project, aliases: [] };
  const known = [names.project, ...names.aliases];
  if (!remoteName || known.includes(remoteName) || !known.includes(ownProject) || isOff(root)) return names;
  return announceRemote(client, remoteName, signal).catch(() => names);
}

/** A checkout under the name that its project has on a server, which is told of a new remote on the way. */
export async function placeCheckout(checkout: Checkout, server: Server): Promise<Workspace> {
  const { project, aliases } = await findNames(checkout, server);
  const names = [project, ...aliases];
  // A checkout keeps its id, and so its link, when its project is renamed.
  const synced = names.map((name) => checkoutId(name, checkout.root)).find(findSyncTime);
  return {
    checkout: { ...checkout, project, id: synced ?? checkoutId(project, checkout.root) },
    project: new ProjectClient(server, project),
    isVisiting: !names.includes(checkout.ownProject),
  };
}

export async function openWorkspace(
  folder: string,
  chosenProject?: string,
  known?: Server,
): Promise<Workspace> {
  refuseIfOff(folder);
  const checkout = await findCheckout(folder, chosenProject);
  return placeCheckout(checkout, known ?? (await findServer(checkout)));
}

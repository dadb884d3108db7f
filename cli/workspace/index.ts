import { type Checkout, findCheckout } from '../checkout/checkout';
import type { Server } from '../client/connection';
import { ProjectClient } from '../client/project';
import { refuseIfOff } from '../home/off';
import { findServer } from '../servers';

/** A folder, with the project that it belongs to on the server that it uses. */
export interface Workspace {
  checkout: Checkout;
  project: ProjectClient;
}

export async function openWorkspace(
  folder: string,
  chosenProject?: string,
  known?: Server,
): Promise<Workspace> {
  refuseIfOff(folder);
  const checkout = await findCheckout(folder, chosenProject);
  const server = known ?? (await findServer(checkout));
  return { checkout, project: new ProjectClient(server, checkout.project) };
}

import { SheafError } from '../worker/core/errors';
import { type Checkout, findCheckout } from './checkout/checkout';
import type { Server } from './client/connection';
import { ProjectClient } from './client/project';
import { ensureServer } from './local/background';
import { localToken } from './local/home';
import { refuseIfOff } from './local/off';

/** A folder, with the project that it belongs to on the server that it uses. */
export interface Workspace {
  checkout: Checkout;
  project: ProjectClient;
}

/** The server that SHEAF_URL names, else the local one, started if need be. */
export async function findServer(): Promise<Server> {
  const url = process.env.SHEAF_URL?.replace(/\/+$/, '');
  if (url && !/^https?:\/\/\S+$/.test(url)) {
    throw new SheafError(
      'invalid',
      `SHEAF_URL is "${url}". Set it to a URL that starts with http:// or https://.`,
    );
  }
  return { url: url || (await ensureServer()), token: localToken() };
}

export async function openWorkspace(folder: string, chosenProject?: string): Promise<Workspace> {
  refuseIfOff(folder);
  const checkout = await findCheckout(folder, chosenProject);
  return { checkout, project: new ProjectClient(await findServer(), checkout.project) };
}

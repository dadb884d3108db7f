import type { Server } from '../client/connection';
import { openWorkspace, type Workspace } from '../workspace';
import { flushCheckout } from './spool';

/** Opens a workspace for a command, and sends its spooled turns first so that the answer includes them. */
export async function openAndFlush(
  folder: string,
  chosenProject?: string,
  known?: Server,
): Promise<Workspace> {
  const workspace = await openWorkspace(folder, chosenProject, known);
  await flushCheckout(workspace.checkout.root, workspace.project.server);
  return workspace;
}

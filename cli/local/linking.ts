import { setTimeout as sleep } from 'node:timers/promises';
import type { Workspace } from '../workspace';
import { startInBackground } from './background';
import { holderOf, stopHolder } from './lock';
import { isHomeOrAbove } from './places';

async function isLinked({ checkout, project }: Workspace): Promise<boolean> {
  return (await project.checkouts()).some(({ id, linked }) => id === checkout.id && linked);
}

async function wasSynced({ checkout, project }: Workspace): Promise<boolean> {
  return (await project.checkouts()).some(({ id }) => id === checkout.id);
}

/** Makes sure that a background process holds this checkout's link. A home folder gets one only after a sync. */
export async function ensureLink(workspace: Workspace): Promise<void> {
  const { checkout } = workspace;
  if (isHomeOrAbove(checkout.root) && !(await wasSynced(workspace))) {
    console.error(`sheaf: ${checkout.root} holds more than a project, so it is not indexed. Go to the code.`);
    return;
  }
  const lock = `link-${checkout.id}`;
  if (await holderOf(lock)) {
    // It may be opening or reconnecting. One that is left over from another server never will.
    for (let tries = 0; tries < 20; tries += 1) {
      if (await isLinked(workspace)) return;
      await sleep(100);
    }
    await stopHolder(lock);
  }
  await startInBackground(lock, ['sync', checkout.root, '--watch', '--project', checkout.project]).catch(
    async (error) => {
      if (!(await holderOf(lock))) throw error;
    },
  );
}

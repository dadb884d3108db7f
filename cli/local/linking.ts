import { setTimeout as sleep } from 'node:timers/promises';
import type { Workspace } from '../workspace';
import { startInBackground } from './background';
import { holderOf, stopHolder } from './lock';

async function isLinked({ checkout, project }: Workspace): Promise<boolean> {
  return (await project.checkouts()).some(({ id, linked }) => id === checkout.id && linked);
}

/** Makes sure that a background process holds this checkout's link. */
export async function ensureLink(workspace: Workspace): Promise<void> {
  const { checkout } = workspace;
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

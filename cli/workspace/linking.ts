import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Checkout } from '../checkout/checkout';
import { whoAmI } from '../client/tokens';
import { findHolder, listHeldLinks, stopHolder } from '../home/lock';
import { isHomeOrAbove } from '../home/places';
import { openLink } from '../servers/link-host';
import { isOutdated } from '../servers/spawn';
import type { Workspace } from '.';

interface LinkWishes {
  allowEdit?: boolean;
}

const RECONNECT_MS = 3000;

export function linkLockOf({ id }: Pick<Checkout, 'id'>): string {
  return `link-${id}`;
}

async function fetchLinkState({ checkout, project }: Workspace): Promise<'unsynced' | 'synced' | 'linked'> {
  const status = (await project.checkouts()).find(({ id }) => id === checkout.id);
  if (!status) return 'unsynced';
  return status.linked ? 'linked' : 'synced';
}

/** A link may be opening or reconnecting. One that is left over from another server never will. */
async function waitForLink(workspace: Workspace): Promise<boolean> {
  const deadline = Date.now() + RECONNECT_MS;
  while ((await fetchLinkState(workspace)) !== 'linked') {
    if (Date.now() > deadline) return false;
    await sleep(100);
  }
  return true;
}

/** Ends the background links of folders that have moved, and one that 0.1.0 left here under another derived name. */
async function stopStrayLinks({ checkout, isVisiting }: Workspace): Promise<void> {
  for (const link of await listHeldLinks()) {
    if (!link.isBackground || !link.root || link.name === linkLockOf(checkout)) continue;
    const isSuperseded = link.root === checkout.root && !isVisiting && isOutdated(link);
    if (isSuperseded || !existsSync(link.root)) await stopHolder(link.name, link.pid);
  }
}

/**
 * Makes sure that the host, or a process that a person started, holds this checkout's link. A home folder, or a folder that visits a
 * project with other code, gets one only after a sync.
 */
export async function ensureLink(
  workspace: Workspace,
  { allowEdit = false }: LinkWishes = {},
): Promise<void> {
  const { checkout } = workspace;
  if (isHomeOrAbove(checkout.root) && (await fetchLinkState(workspace)) === 'unsynced') {
    console.error(`sheaf: ${checkout.root} holds more than a project, so it is not indexed. Go to the code.`);
    return;
  }
  const lock = linkLockOf(checkout);
  const holder = await findHolder(lock);
  if (holder) {
    const isEnough = !isOutdated(holder) && (holder.editable || !allowEdit);
    if (isEnough && (await waitForLink(workspace))) return;
    await stopHolder(lock, holder.pid);
  }
  // A token that only reads can't sync, and gets its answers from a teammate's snapshot.
  if ((await whoAmI(workspace.project.server)).role === 'reader') return;
  if (workspace.isVisiting && (await (await import('./kinship')).holdsOtherCode(workspace))) return;
  await stopStrayLinks(workspace);
  const editing = allowEdit || holder?.editable ? ['--allow-edit'] : [];
  const flags = ['--watch', `--project=${checkout.project}`, ...editing];
  await openLink(lock, ['sync', checkout.root, ...flags]).catch(async (error) => {
    // Losing a race with another starter is no failure.
    if (!(await findHolder(lock))) throw error;
    await waitForLink(workspace);
  });
}

import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { messageOf, SheafError } from '../../worker/core/errors';
import type { CheckoutStatus } from '../../worker/core/sync';
import { findCheckout } from '../checkout/checkout';
import { deleteState, findSyncTime } from '../checkout/state';
import { Syncer } from '../checkout/sync';
import type { Server } from '../client/connection';
import { moveProject } from '../client/names';
import { ProjectClient } from '../client/project';
import { stopHolder } from '../home/lock';
import { isFolder, realPath } from '../system/paths';
import { openWorkspace, placeCheckout } from '../workspace';
import { linkLockOf } from '../workspace/linking';
import { addCommand, print } from './command';
import { addServerFlags, chooseServer, type ServerFlags } from './server-choice';
import { syncShowingProgress } from './sync';

/** Code is not moved but sent again: by a link when it reconnects, and here for this machine's checkouts. */
async function syncAgain(server: Server, project: string, checkouts: CheckoutStatus[]): Promise<void> {
  for (const { id, root } of checkouts) {
    if (!findSyncTime(id) || !existsSync(root)) continue;
    try {
      const workspace = await openWorkspace(root, project, server);
      await syncShowingProgress(new Syncer(workspace.checkout, workspace.project));
    } catch (error) {
      console.error(`sheaf: ${root} is not synced yet. ${messageOf(error)}`);
    }
  }
}

async function runMove(way: 'rename' | 'merge', from: string, to: string, flags: ServerFlags): Promise<void> {
  const server = await chooseServer(flags);
  const source = new ProjectClient(server, from);
  const checkouts = await source.checkouts();
  const before = await Promise.all([source.settings(), new ProjectClient(server, to).settings()]);
  const project = await moveProject(source, to, way);
  const turnedOff = Object.entries(await source.settings())
    .filter(([name, value]) => value === false && before.some((settings) => Reflect.get(settings, name)))
    .map(
      ([name]) => `${name} is now off, since only one of the two had it on. See \`sheaf project settings\`.`,
    );
  await syncAgain(server, project, checkouts);
  const done = way === 'rename' ? `Renamed ${from} to ${project}.` : `Merged ${from} into ${project}.`;
  print(
    flags,
    { from, project },
    [`${done} The old name, and tokens that were limited to it, now lead there.`, ...turnedOff].join('\n'),
  );
}

async function runRemoveCheckout(given: string | undefined, flags: ServerFlags): Promise<void> {
  const folder = given ?? '.';
  const server = await chooseServer(flags);
  const found = await findCheckout(isFolder(folder) ? folder : '.', flags.project);
  const { project, isVisiting } = await placeCheckout(found, server);
  const root = isFolder(folder) ? found.root : realPath(folder);
  const all = await project.checkouts();
  const atRoot = all.filter((checkout) => checkout.root === root);
  // A teammate's may have the same path.
  const chosen = atRoot.find(({ id }) => findSyncTime(id)) ?? atRoot[0];
  if (!chosen) {
    const roots = all.map((checkout) => checkout.root).join(', ') || 'none';
    throw new SheafError(
      'not_found',
      `${project.name} has no checkout at ${root}. Name one that it has: ${roots}`,
    );
  }
  await project.removeCheckout(chosen.id);
  await stopHolder(linkLockOf(chosen));
  deleteState(chosen.id);
  if (isVisiting && root === found.root) {
    // The server files a folder under the project that it was last sent to whole, so its next sync must be whole.
    const { checkout } = await placeCheckout({ ...found, project: found.ownProject }, server);
    await stopHolder(linkLockOf(checkout));
    deleteState(checkout.id);
  }
  print(
    flags,
    { project: project.name, removed: root },
    `Removed the checkout ${root} from ${project.name}.`,
  );
}

export function addProjectMoves(group: Command): void {
  addServerFlags(
    addCommand(group, 'rename <old> <new>', 'rename a project; the old name still leads to it'),
  ).action((from: string, to: string, flags: ServerFlags) => runMove('rename', from, to, flags));
  addServerFlags(
    addCommand(group, 'merge <from> <into>', "move all of a project's memory into another, for good"),
  ).action((from: string, into: string, flags: ServerFlags) => runMove('merge', from, into, flags));
  addServerFlags(
    addCommand(group, 'remove-checkout [dir]', "take a folder's code out of a project; memory stays"),
  ).action(runRemoveCheckout);
}

import { messageOf, SheafError } from '../../worker/core/errors';
import { findCheckout } from '../checkout/checkout';
import { git } from '../checkout/git';
import { deleteState, findSyncTime } from '../checkout/state';
import { localToken, openHome } from '../home/home';
import { listHeldLinks, stopHolder } from '../home/lock';
import { readEnrolment } from '../home/logins';
import { findOffFolder, isOff, readOffFolders, saveOffFolders } from '../home/off';
import { isHomeOrAbove } from '../home/places';
import { proxyServers, readRecords } from '../hosts/records';
import { findServer, findServerIfUp, resolveNamedServer } from '../servers';
import { findRunningServer } from '../servers/background';
import { reopenLink } from '../servers/link-host';
import { sendOffFolders } from '../servers/off-folders';
import { isFolder, isWithin, realPath } from '../system/paths';
import { runnable } from '../system/terminal/hints';
import { placeCheckout } from '../workspace';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';

/** The folder that was named, else the repo that holds the current one. */
async function chooseFolder(given: string | undefined): Promise<string> {
  if (given !== undefined) return realPath(given);
  const top = await git('.', 'rev-parse', '--show-toplevel');
  return realPath(top && !isHomeOrAbove(top) ? top : '.');
}

/**
 * Stops the links that are now off, and returns their roots. A link reads the off list only as it starts,
 * so one whose checkout holds `folder` is restarted.
 */
async function renewLinks(folder: string): Promise<string[]> {
  const roots: string[] = [];
  for (const { name, root, isBackground } of await listHeldLinks()) {
    if (!root || !(isOff(root) || isWithin(folder, root))) continue;
    await stopHolder(name);
    if (isOff(root)) roots.push(root);
    else if (isBackground) await reopenLink(name);
  }
  return roots;
}

/** Drops the indexes too, or an agent that calls the server directly would still be answered from them. */
async function withdraw(folder: string, chosenProject: string | undefined): Promise<void> {
  for (const root of new Set([folder, ...(await renewLinks(folder))])) {
    const found = await findCheckout(root, chosenProject);
    if (!isOff(found.root)) continue;
    // A server is started only for a folder that is known to be on it.
    const server = findSyncTime(found.id) ? await findServer(found) : await findServerIfUp(found.root);
    if (!server) continue;
    const { checkout, project } = await placeCheckout(found, server);
    if (!findSyncTime(checkout.id)) continue;
    await project.removeCheckout(checkout.id);
    deleteState(checkout.id);
  }
}

/** Tells the local server, which also reads the list as it starts, and the others that this machine's model calls may reach. */
async function tellProxies(folder: string): Promise<void> {
  const local = await findRunningServer();
  if (local) await sendOffFolders({ url: local, token: localToken() }, { isLocal: true });
  const named = [process.env.SHEAF_URL, readEnrolment(folder), ...proxyServers(readRecords())];
  for (const url of new Set(named)) {
    if (!url || url === local) continue;
    await resolveNamedServer(url)
      .then((server) => sendOffFolders(server, { isLocal: false }))
      .catch((error: unknown) => {
        console.error(`sheaf: The proxy at ${url} was not told. ${messageOf(error)} Then run this again.`);
      });
  }
}

async function turnOff(given: string | undefined, flags: CommonFlags): Promise<void> {
  const folder = await chooseFolder(given);
  if (!isFolder(folder)) {
    throw new SheafError('not_found', `${folder} is not a folder. Give the folder to keep out of Sheaf.`);
  }
  openHome();
  saveOffFolders([...new Set([...readOffFolders(), folder])]);
  await tellProxies(folder);
  await withdraw(folder, flags.project).catch((error: unknown) => {
    console.error(
      runnable(`sheaf: Its index is still on the server. ${messageOf(error)} Then run \`sheaf off\` again.`),
    );
  });
  const text = `Sheaf is off in ${folder}. \`sheaf on\` lets it in again.
Its memories stay: \`sheaf project delete\` removes them.`;
  print(flags, { folder, off: true }, runnable(text));
}

async function turnOn(given: string | undefined, flags: CommonFlags): Promise<void> {
  const here = findOffFolder('.') === realPath('.') ? '.' : undefined;
  const folder = await chooseFolder(given ?? here);
  const listed = readOffFolders();
  if (listed.includes(folder)) saveOffFolders(listed.filter((off) => off !== folder));
  const above = findOffFolder(given ?? '.');
  if (above) {
    throw new SheafError(
      'conflict',
      `${folder} is off with all of ${above}. Run \`sheaf on\` in that folder.`,
    );
  }
  await tellProxies(folder);
  await renewLinks(folder);
  print(flags, { folder, off: false }, `Sheaf is on in ${folder}.`);
}

export const off: CommandDefinition = (program) => {
  addCommand(program, 'off [dir]', 'keep a folder out of Sheaf: no index, no tools, no capture').action(
    turnOff,
  );
  addCommand(program, 'on [dir]', 'let a folder in again').action(turnOn);
};

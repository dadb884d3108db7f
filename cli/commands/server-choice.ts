import { type Command, Option } from 'commander';
import { SheafError } from '../../worker/core/errors';
import { findCheckout } from '../checkout/checkout';
import type { Server } from '../client/connection';
import { whoAmI } from '../client/tokens';
import { enrol, readEnrolment, stopRepoLinks } from '../home/logins';
import { refuseIfOff } from '../home/off';
import { identifyRepo } from '../home/places';
import { ensureLocalServer, findLoggedInServer, findServer } from '../servers';
import type { CommonFlags } from './command';

export interface ServerFlags extends CommonFlags {
  remote?: boolean;
  local?: boolean;
}

export function addServerFlags(command: Command): Command {
  return command
    .addOption(new Option('--remote', 'use the server from `sheaf login`').conflicts('local'))
    .option('--local', "use this machine's server");
}

export function addEnrolmentFlags(command: Command): Command {
  const remote = new Option('--remote', 'from now on, send this repo to the server from `sheaf login`');
  return command
    .addOption(remote.conflicts('local'))
    .option('--local', "from now on, keep this repo on this machine's server");
}

/** The server that the flags name, else the current folder's. */
export async function chooseServer({ remote, local, project }: ServerFlags): Promise<Server> {
  if (remote) return findLoggedInServer();
  return local ? ensureLocalServer() : findServer(await findCheckout('.', project));
}

/** Does what `up --remote` and `up --local` ask: moves a repo to that server from now on. */
export async function applyEnrolment(folder: string, { remote, local, project }: ServerFlags): Promise<void> {
  if (!remote && !local) return;
  if (process.env.SHEAF_URL) {
    throw new SheafError('conflict', 'SHEAF_URL already picks the server. Unset it, or leave the flag out.');
  }
  refuseIfOff(folder);
  const checkout = await findCheckout(folder, project);
  const server = remote ? findLoggedInServer() : undefined;
  if (readEnrolment(checkout.root) === server?.url) return;
  // A repo must not be left pointing at a server that won't have it.
  if (server) await whoAmI(server);
  enrol(checkout.root, server?.url);
  await stopRepoLinks([identifyRepo(checkout.root)]);
}

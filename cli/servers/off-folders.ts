import { hostname } from 'node:os';
import { folderKey } from '../../worker/core/off-folders';
import { request, type Server } from '../client/connection';
import { homePath } from '../home/home';
import { readOffFolders } from '../home/off';
import { listWorktrees } from '../home/places';
import { shortHash } from '../system/short-hash';

/** Gives a server this machine's off list, so that its proxy holds to it. On the local one it binds every token. */
export async function sendOffFolders(server: Server, { isLocal }: { isLocal: boolean }): Promise<void> {
  const folders = readOffFolders().flatMap((folder) => [folder, ...listWorktrees(folder)]);
  const keys = await Promise.all([...new Set(folders)].map(folderKey));
  const machine = isLocal ? 'local' : shortHash(`${hostname()} ${homePath()}`);
  await request(server, 'PUT', '/off-folders', { json: { machine, keys, forEveryone: isLocal } });
}

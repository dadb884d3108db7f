import { existsSync } from 'node:fs';
import { findDiskFault } from '../home/disk';
import { homePath } from '../home/home';
import { describeDamage, findDamagedObjects } from '../local/objects/check';
import { objectsFolder } from '../local/objects/files';
import { type Finding, failure, ok } from './finding';

/** This machine's data folder and the objects' files in it. It needs no server, since damage may keep one from starting. */
export async function* checkStores(): AsyncGenerator<Finding> {
  const fix = `Check that ${homePath()} can be read and written.`;
  const fault = findDiskFault();
  if (fault) return yield failure('storage', fault, fix);
  if (!existsSync(objectsFolder())) return;
  const damage = await findDamagedObjects().then(describeDamage, (error: unknown) => error);
  yield damage
    ? failure('storage', damage, fix)
    : ok('storage', `${homePath()} has room, and its objects are whole`);
}

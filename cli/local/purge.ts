import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { homePath } from './home';

/** What Sheaf keeps in its data folder. SHEAF_HOME may be a folder with other things in it too. */
const OURS = [
  'bookmarks',
  'checkouts',
  'logins.json',
  'models',
  'shown',
  'spool',
  'format',
  'host-settings.json',
  'installs.json',
  'logs',
  'machine',
  'objects',
  'off',
  'postgres',
  'run',
  'token',
];

/** Deletes Sheaf's data, once nothing runs on it. Returns the names of what else the folder holds. */
export function purgeHome(): string[] {
  if (!existsSync(homePath())) return [];
  const names = readdirSync(homePath());
  if (!names.includes('format')) return names;
  // A dot and more is a draft or a note beside the real thing.
  const isOurs = (name: string): boolean => OURS.some((ours) => name === ours || name.startsWith(`${ours}.`));
  for (const name of names.filter(isOurs))
    rmSync(homePath(name), { recursive: true, force: true, maxRetries: 5 });
  const others = readdirSync(homePath());
  if (others.length === 0) rmdirSync(homePath());
  return others;
}

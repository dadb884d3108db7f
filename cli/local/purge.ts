import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { finalNameOf, homePath } from '../home/home';

/** What Sheaf keeps in its data folder. SHEAF_HOME may be a folder with other things in it too. */
const OURS = [
  'backups',
  'bookmarks',
  'checkouts',
  'damaged',
  'fetched',
  'folders',
  'format',
  'host-settings.json',
  'installs.json',
  'logins.json',
  'logs',
  'machine',
  'models',
  'object-backups',
  'objects',
  'off',
  'postgres',
  'postgres.new',
  'run',
  'shown',
  'spool',
  'token',
];

/** Deletes Sheaf's data, once nothing runs on it. Returns the names of what else the folder holds. */
export function purgeHome(): string[] {
  if (!existsSync(homePath())) return [];
  const names = readdirSync(homePath());
  if (!names.includes('format')) return names;
  for (const name of names.filter((name) => OURS.includes(finalNameOf(name)))) {
    rmSync(homePath(name), { recursive: true, force: true, maxRetries: 5 });
  }
  const others = readdirSync(homePath());
  if (others.length === 0) rmdirSync(homePath());
  return others;
}

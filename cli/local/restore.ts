import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SheafError } from '../../worker/core/errors';
import { VERSION } from '../../worker/core/version';
import type { Server } from '../client/connection';
import { findDiskFault } from '../home/disk';
import { homePath } from '../home/home';
import { askHolder, findHolder } from '../home/lock';
import { ensureLocalServer } from '../servers';
import { ensureServer, restartServer } from '../servers/background';
import { listBackups } from './database/backups';
import { restoreObject } from './objects/backups';
import { findDamagedObjects, kindOf } from './objects/check';

/** A store that was damaged and has been set aside. */
export interface Restored {
  /** `Postgres`, or the class of an object. */
  store: string;
  /** Where the damaged copy is now. */
  kept: string;
  /** When the backup that took its place was made. Null if there was none, and the store starts empty. */
  backupTime: string | null;
}

/** What the running local server finds wrong with its embedded database. */
export async function findDatabaseDamage(): Promise<string | undefined> {
  // 0.1.0 takes any request for one to stop.
  if ((await findHolder('server'))?.build.version !== VERSION) return undefined;
  return (await askHolder<{ damage?: string }>('server', 'examine'))?.damage;
}

/** Gives a backup's records to the server. It throws before it sends any if the file is damaged too. */
type Importer = (server: Server, path: string) => Promise<unknown>;

async function restoreDatabase(aside: string, importFile: Importer): Promise<Restored> {
  const kept = join(aside, 'postgres');
  await restartServer(() => {
    mkdirSync(aside, { recursive: true, mode: 0o700 });
    if (existsSync(homePath('postgres'))) renameSync(homePath('postgres'), kept);
  });
  const server = await ensureLocalServer();
  for (const { path, time } of listBackups(homePath('backups'))) {
    try {
      await importFile(server, path);
      return { store: 'Postgres', kept, backupTime: time.toISOString() };
    } catch (error) {
      if (error instanceof SheafError && error.code === 'invalid') console.error(`sheaf: ${error.message}`);
      else
        throw new SheafError('unavailable', `${messageOf(error)} Then run \`sheaf import ${path} --local\`.`);
    }
  }
  return { store: 'Postgres', kept, backupTime: null };
}

/** Sets each damaged store aside, and puts its newest backup in its place. What is whole is left alone. */
export async function restoreStores(importFile: Importer): Promise<Restored[]> {
  const fault = findDiskFault();
  if (fault) throw new SheafError('unavailable', fault);
  const aside = homePath('damaged', new Date().toISOString().replace(/[:.]/g, '-'));
  const restored: Restored[] = [];
  const files = await findDamagedObjects();
  if (files.length > 0) {
    await restartServer(() => {
      for (const file of files) {
        const backupTime = restoreObject(file, aside)?.toISOString() ?? null;
        restored.push({ store: kindOf(file), kept: join(aside, file), backupTime });
      }
    });
  }
  await ensureServer();
  if (await findDatabaseDamage()) restored.push(await restoreDatabase(aside, importFile));
  return restored;
}

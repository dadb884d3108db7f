import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../worker/core/errors';
import { homePath } from '../../home/home';
import { packageFile } from '../../system/package-files';
import type { Service } from '../server/services';
import { Backups } from './backups';
import { embeddedPostgres } from './embedded';
import { answerNeon, type Postgres } from './postgres';

const FIRST_BACKUP_MS = 5 * 60_000;
const BACKUP_MS = 60 * 60_000;
/** `sheaf stop` must not hang on a large database. A backup that is cut short leaves the earlier ones. */
const LAST_BACKUP_MS = 5000;

/** The local server's Postgres with its backups, as the Worker's bindings. */
export interface Database {
  services: Record<string, Service>;
  close(): Promise<void>;
}

async function openPostgres(): Promise<Postgres> {
  const url = process.env.SHEAF_DB_URL;
  return url ? (await import('./external')).externalPostgres(url) : embeddedPostgres(homePath('postgres'));
}

function logFailedBackup(error: unknown): void {
  const time = new Date().toISOString();
  console.error(JSON.stringify({ time, level: 'error', event: 'backup', error: messageOf(error) }));
}

export async function openDatabase(): Promise<Database> {
  const postgres = await openPostgres();
  const migrations = readdirSync(packageFile('dist/worker')).filter((name) => name.endsWith('.sql')).length;
  const backups = new Backups(postgres, homePath('backups'), migrations);
  const save = (): Promise<void> => backups.saveIfChanged().catch(logFailedBackup);
  const timers = [setTimeout(save, FIRST_BACKUP_MS), setInterval(save, BACKUP_MS)];
  const guarded: Postgres = {
    ...postgres,
    transaction: (queries) => backups.guardMigration().then(() => postgres.transaction(queries)),
  };
  return {
    services: {
      DATABASE: (body) => answerNeon(guarded, body),
      async BACKUPS(body) {
        await backups.remove(JSON.parse(body));
        return { status: 200, json: {} };
      },
    },
    async close() {
      for (const timer of timers) clearTimeout(timer);
      await Promise.race([save(), sleep(LAST_BACKUP_MS)]);
      await postgres.close();
    },
  };
}

import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BackupRemoval } from '../../../worker/core/export-format';
import { withDiskExplained } from '../../home/disk';
import { homePath } from '../../home/home';
import { packageFile } from '../../system/package-files';
import { logFault } from '../log';
import type { Service } from '../server/services';
import { Backups } from './backups';
import { column } from './dump';
import { embeddedPostgres, StoreFault } from './embedded';
import { answerNeon, type Postgres } from './postgres';

/** Sooner than Postgres goes to sleep, so a short visit does not wake it twice. */
const FIRST_BACKUP_MS = 10_000;
const BACKUP_MS = 60 * 60_000;
/** `sheaf stop` must not hang on a large database. A backup that is cut short leaves the earlier ones. */
const LAST_BACKUP_MS = 5000;

/** The local server's Postgres with its backups. */
interface Database {
  answer: Service;
  removeFromBackups(removal: BackupRemoval): Promise<void>;
  /** Reads every row of an embedded database, and says what is wrong if it is damaged. */
  findDamage(): Promise<string | undefined>;
  close(): Promise<void>;
}

/** Its driver is loaded only for a server that uses it. */
function lazyExternalPostgres(url: string): Postgres {
  const opened = import('./external').then(({ externalPostgres }) => externalPostgres(url));
  return {
    transaction: async (queries) => (await opened).transaction(queries),
    close: async () => (await opened).close(),
  };
}

async function readEveryRow(postgres: Postgres): Promise<void> {
  const tables = `SELECT format('%I', tablename) FROM pg_tables WHERE schemaname = 'public'`;
  for (const table of await column(postgres, tables)) {
    await column(postgres, `SELECT sum(length(stored::text)) FROM ${table} AS stored`);
  }
}

export function openDatabase(idleMs: number): Database {
  const url = process.env.SHEAF_DB_URL;
  const postgres = url ? lazyExternalPostgres(url) : embeddedPostgres(homePath('postgres'), idleMs);
  const migrations = readdirSync(packageFile('dist/worker')).filter((name) => name.endsWith('.sql')).length;
  const backups = new Backups(postgres, homePath('backups'), migrations);
  /** Set from a use until its backup, so a database that nobody uses is not woken for one. */
  let timer: NodeJS.Timeout | undefined;
  let savedAt = 0;
  const planBackup = (): void => {
    timer ??= setTimeout(save, Math.max(FIRST_BACKUP_MS, savedAt + BACKUP_MS - Date.now()));
  };
  async function save(): Promise<void> {
    if (!timer) return;
    clearTimeout(timer);
    timer = undefined;
    try {
      if (await backups.saveIfChanged()) savedAt = Date.now();
    } catch (error) {
      savedAt = Date.now();
      planBackup();
      logFault('backup', withDiskExplained(error));
    }
  }
  const guarded: Pick<Postgres, 'transaction'> = {
    async transaction(queries) {
      await backups.guardMigration();
      return postgres.transaction(queries).finally(planBackup);
    },
  };
  return {
    answer: (body) => answerNeon(guarded, body),
    removeFromBackups: (removal) => backups.remove(removal),
    async findDamage() {
      const error = url ? undefined : await readEveryRow(postgres).catch((error: unknown) => error);
      return error instanceof StoreFault && error.isDamage ? error.message : undefined;
    },
    async close() {
      await Promise.race([save(), sleep(LAST_BACKUP_MS)]);
      await postgres.close();
    },
  };
}

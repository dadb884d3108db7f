import type { PGlite } from '@electric-sql/pglite';
import { messageOf } from '../../../worker/core/errors';

const MB = 1024 * 1024;
const PAUSE_MS = 2000;
const CHECKPOINT_BYTES = 16 * MB;
const LEAST_VACUUM_BYTES = 2 * MB;

/** What a checkpoint may keep of the log for reuse. */
export const LOG_LIMITS = ['-c', 'min_wal_size=32MB', '-c', 'max_wal_size=64MB'];

async function measure(database: PGlite, expression: string): Promise<number> {
  const { rows } = await database.query<{ bytes: string }>(`SELECT (${expression})::text AS bytes`);
  return Number(rows[0]?.bytes);
}

/**
 * PGlite runs no background process, so by itself it never checkpoints, vacuums or analyses. Returns a
 * function to call after each transaction. An idle database does nothing.
 */
export async function startUpkeep(database: PGlite): Promise<() => void> {
  const logged = (): Promise<number> => measure(database, `pg_current_wal_insert_lsn() - '0/0'`);
  let checkpointed = await logged();
  let vacuumed = checkpointed;
  let vacuumBytes = LEAST_VACUUM_BYTES;
  let isDue = false;

  async function tend(): Promise<void> {
    if ((await logged()) - vacuumed > vacuumBytes) {
      await database.exec('VACUUM (ANALYZE)');
      vacuumed = await logged();
      // A vacuum reads every index, so it comes less often as they grow.
      vacuumBytes = Math.max(
        LEAST_VACUUM_BYTES,
        (await measure(database, 'pg_database_size(current_database())')) / 2,
      );
    }
    if ((await logged()) - checkpointed > CHECKPOINT_BYTES) {
      await database.exec('CHECKPOINT');
      checkpointed = await logged();
    }
  }

  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(async () => {
      await tend().catch((error: unknown) =>
        console.error(`The database's upkeep failed: ${messageOf(error)}`),
      );
      isDue = false;
    }, PAUSE_MS);
  };
}

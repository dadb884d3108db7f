import { SheafError } from '../core/errors';

/** Brings a Durable Object's SQLite up to date. Steps are only ever appended: their count is the version. */
export function migrateObject(storage: DurableObjectStorage, steps: string[]): void {
  storage.transactionSync(() => {
    // Object SQLite refuses PRAGMA user_version.
    const version = storage.kv.get<number>('schema') ?? 0;
    if (version > steps.length) {
      throw new SheafError(
        'unavailable',
        'This data was written by a newer Sheaf. Upgrade the server to open it.',
      );
    }
    if (version === steps.length) return;
    for (const step of steps.slice(version)) storage.sql.exec(step);
    storage.kv.put('schema', steps.length);
  });
}

/** Takes a Durable Object's storage back to how it began. */
export async function eraseObject(storage: DurableObjectStorage, steps: string[]): Promise<void> {
  await storage.deleteAlarm();
  await storage.deleteAll();
  migrateObject(storage, steps);
}

/** What a Durable Object's SQLite holds. A full-text index counts by the tables that it is kept in. */
export function measureObject({ sql }: DurableObjectStorage): { rows: number; bytes: number } {
  const tables = sql.exec<{ name: string }>(
    "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB '_cf_*'",
  );
  const counts = tables
    .toArray()
    .map(({ name }) => sql.exec<{ rows: number }>(`SELECT count(*) AS rows FROM "${name}"`).one().rows);
  return { rows: counts.reduce((sum, count) => sum + count, 0), bytes: sql.databaseSize };
}

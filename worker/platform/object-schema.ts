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

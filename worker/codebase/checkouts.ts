import { SheafError } from '../core/errors';
import type { SnapshotChange } from '../core/sync';

export const CHECKOUTS_SCHEMA = `
  CREATE TABLE checkouts (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    root TEXT NOT NULL,
    branch TEXT,
    head TEXT,
    snapshot TEXT NOT NULL,
    synced_at INTEGER NOT NULL
  );
  CREATE TABLE files (
    checkout TEXT NOT NULL,
    path TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (checkout, path)
  ) WITHOUT ROWID`;

export type Checkout = {
  id: string;
  person: string;
  root: string;
  branch: string | null;
  head: string | null;
  snapshot: string;
  syncedAt: number;
};

/** A project's checkouts, each with its latest whole snapshot. */
export class Checkouts {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** The most recently synced first. */
  all(): Checkout[] {
    return this.#sql
      .exec<Checkout>(
        `SELECT id, person, root, branch, head, snapshot, synced_at AS syncedAt
         FROM checkouts
         ORDER BY synced_at DESC`,
      )
      .toArray();
  }

  files(id: string): Map<string, string> {
    return new Map(
      this.#sql.exec('SELECT path, key FROM files WHERE checkout = ?', id).raw<[string, string]>(),
    );
  }

  /** Call inside a transaction. */
  apply(id: string, person: string, change: SnapshotChange): void {
    const current = this.all().find((checkout) => checkout.id === id);
    if (current && current.person !== person) {
      throw new SheafError('forbidden', "That checkout is another person's. Sync a clone of your own.");
    }
    if (change.base === null) {
      this.#sql.exec('DELETE FROM files WHERE checkout = ?', id);
    } else if (change.base !== current?.snapshot) {
      throw new SheafError(
        'conflict',
        'The server holds another snapshot of this checkout. Send the whole snapshot.',
      );
    }
    for (const path of change.remove)
      this.#sql.exec('DELETE FROM files WHERE checkout = ? AND path = ?', id, path);
    for (const [path, key] of change.set)
      this.#sql.exec('INSERT OR REPLACE INTO files VALUES (?, ?, ?)', id, path, key);
    this.#sql.exec(
      'INSERT OR REPLACE INTO checkouts VALUES (?, ?, ?, ?, ?, ?, ?)',
      id,
      person,
      change.root,
      change.branch,
      change.commit,
      change.snapshot,
      Date.now(),
    );
  }
}

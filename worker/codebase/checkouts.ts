import { tooManyFiles } from '../core/crowding';
import { SheafError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Difference, SnapshotChange } from '../core/sync';
import { KEPT_UNUSED_MS } from '../platform/pruning';
import { type FileChanges, SNAPSHOT_FILES_SCHEMA, SnapshotFiles } from './snapshot-files';

export const CHECKOUTS_SCHEMA = `
  CREATE TABLE checkouts (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    root TEXT NOT NULL,
    branch TEXT,
    head TEXT,
    snapshot TEXT NOT NULL,
    files INTEGER NOT NULL,
    synced_at INTEGER NOT NULL
  );
  CREATE TABLE differences (
    checkout TEXT PRIMARY KEY,
    snapshot TEXT NOT NULL,
    head TEXT,
    json TEXT NOT NULL
  );
  ${SNAPSHOT_FILES_SCHEMA}`;

export const DETACHED_SCHEMA = 'ALTER TABLE checkouts ADD COLUMN stands_for TEXT';

const COLUMNS =
  'id, person, root, branch, stands_for AS standsFor, head, snapshot, files, synced_at AS syncedAt';

/** Replies give a snapshot's age in minutes, so a finer time is not worth a write. */
const AGE_STEP_MS = 60_000;

export type Checkout = {
  id: string;
  person: string;
  root: string;
  branch: string | null;
  /** The remote's branch that a detached HEAD is at. */
  standsFor: string | null;
  head: string | null;
  snapshot: string;
  files: number;
  /** When the snapshot was last known to match the working tree. */
  syncedAt: number;
};

export function branchOf({ branch, standsFor }: Checkout): string | null {
  return branch ?? standsFor;
}

/** A project's checkouts, each with its latest whole snapshot. Call what writes inside a transaction. */
export class Checkouts {
  readonly #sql: SqlStorage;
  readonly #files: SnapshotFiles;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    this.#files = new SnapshotFiles(sql);
  }

  /** The most recently synced first. */
  all(): Checkout[] {
    return this.#sql.exec<Checkout>(`SELECT ${COLUMNS} FROM checkouts ORDER BY synced_at DESC`).toArray();
  }

  /** One person's, in the same order. */
  of(person: string): Checkout[] {
    return this.all().filter((checkout) => checkout.person === person);
  }

  get(id: string): Checkout | undefined {
    return this.#sql.exec<Checkout>(`SELECT ${COLUMNS} FROM checkouts WHERE id = ?`, id).toArray()[0];
  }

  /** The checkout, if there is one. Refuses another person's. */
  own(id: string, person: string): Checkout | undefined {
    const checkout = this.get(id);
    if (!checkout || checkout.person === person) return checkout;
    throw new SheafError('forbidden', "That checkout is another person's. Sync a clone of your own.");
  }

  files(id: string): Map<string, string> {
    return new Map(this.#files.entries(id));
  }

  apply(id: string, person: string, change: SnapshotChange): FileChanges {
    const { root, branch, standsFor = null, commit, base, snapshot, set, remove } = change;
    const current = this.own(id, person);
    // Equal changes give equal snapshot ids, so of two syncs at once the later has nothing left to do.
    const isInPlace =
      current?.branch === branch && current.standsFor === standsFor && current.head === commit;
    if (isInPlace && current.snapshot === snapshot) {
      this.confirm(current, this.all()[0]?.id !== id);
      return new Map();
    }
    if (base !== null && base !== current?.snapshot) {
      throw new SheafError(
        'conflict',
        'The server holds another snapshot of this checkout. Send the whole snapshot.',
      );
    }
    const { changes, growth } = this.#files.write(id, set, base === null ? 'others' : remove);
    const files = (current?.files ?? 0) + growth;
    if (files > LIMITS.filesPerCheckout) throw tooManyFiles(root);
    this.#sql.exec(
      `INSERT INTO checkouts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
       ON CONFLICT DO UPDATE
       SET root = ?3, branch = ?4, head = ?5, snapshot = ?6, files = ?7, synced_at = ?8, stands_for = ?9`,
      ...[id, person, root, branch, commit, snapshot, files, Date.now(), standsFor],
    );
    return changes;
  }

  /** Notes that the snapshot still matches the working tree. */
  confirm({ id, syncedAt }: Checkout, exactly = false): void {
    if (!exactly && Date.now() - syncedAt < AGE_STEP_MS) return;
    this.#sql.exec('UPDATE checkouts SET synced_at = ? WHERE id = ?', Date.now(), id);
  }

  /** Those that were last synced long before the latest was, as a CI job's or an old laptop's. */
  abandoned(): Checkout[] {
    const all = this.all();
    return all.filter(({ syncedAt }) => syncedAt < (all[0]?.syncedAt ?? 0) - KEPT_UNUSED_MS);
  }

  remove(id: string): void {
    this.#files.delete(id);
    this.#sql.exec('DELETE FROM differences WHERE checkout = ?', id);
    this.#sql.exec('DELETE FROM checkouts WHERE id = ?', id);
  }

  /** How the snapshot differs from HEAD, if the CLI has said so since either moved. */
  difference(id: string): Difference | undefined {
    const [row] = this.#sql
      .exec<{ json: string }>(
        `SELECT json
         FROM differences AS known JOIN checkouts ON id = checkout
         WHERE id = ? AND known.snapshot = checkouts.snapshot AND known.head IS checkouts.head`,
        id,
      )
      .toArray();
    return row && JSON.parse(row.json);
  }

  setDifference(id: string, difference: Difference): void {
    this.#sql.exec(
      `INSERT INTO differences VALUES (?1, ?2, ?3, ?4)
       ON CONFLICT DO UPDATE SET snapshot = ?2, head = ?3, json = ?4`,
      ...[id, difference.snapshot, difference.commit, JSON.stringify(difference)],
    );
  }

  /** Every facts key that a snapshot or a stored difference names. */
  keysInUse(): Set<string> {
    const keys = new Set<string>();
    for (const { id } of this.all()) {
      for (const [, key] of this.#files.entries(id)) keys.add(key);
      for (const [, key] of this.difference(id)?.files ?? []) if (key) keys.add(key);
    }
    return keys;
  }
}

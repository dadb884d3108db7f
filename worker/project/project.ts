import { DurableObject } from 'cloudflare:workers';
import type { LedgerRow } from '../core/ledger';
import type { Env } from '../env';
import { type Account, Book, type DayTotals, type Entry, LEDGER_SCHEMA } from '../ledger/book';
import { migrateObject } from '../object-schema';

const SCHEMA = [
  `CREATE TABLE sessions (
     person TEXT NOT NULL,
     id TEXT NOT NULL,
     cwd TEXT,
     started_at INTEGER NOT NULL,
     active_at INTEGER NOT NULL,
     PRIMARY KEY (person, id)
   );
   ${LEDGER_SCHEMA}`,
];

export type SessionEntry = { id: string; cwd: string | null; startedAt: number; activeAt: number };

/** One project's index of sessions. */
export class Project extends DurableObject<Env> {
  readonly #book = new Book(this.ctx.storage.sql);

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  touchSession(person: string, id: string, cwd: string | undefined): void {
    this.ctx.storage.sql.exec(
      `INSERT INTO sessions VALUES (?1, ?2, ?3, ?4, ?4)
       ON CONFLICT DO UPDATE SET active_at = ?4, cwd = coalesce(?3, cwd)`,
      person,
      id,
      cwd ?? null,
      Date.now(),
    );
  }

  /** A person's sessions, the most recently active first. */
  sessions(person: string): SessionEntry[] {
    return this.ctx.storage.sql
      .exec<SessionEntry>(
        `SELECT id, cwd, started_at AS startedAt, active_at AS activeAt
         FROM sessions
         WHERE person = ?
         ORDER BY active_at DESC
         LIMIT 200`,
        person,
      )
      .toArray();
  }

  addToLedger(account: Account, entries: Entry[]): void {
    this.#book.add(account, entries);
  }

  ledgerTotals(account?: Account): DayTotals[] {
    return this.#book.totals(account);
  }

  ledgerRows(person: string | undefined, offset: number, limit: number): LedgerRow[] {
    return this.#book.rows(person, offset, limit);
  }

  restoreLedger(rows: LedgerRow[]): void {
    this.#book.restore(rows);
  }
}

import { DurableObject } from 'cloudflare:workers';
import type { Turn } from '../core/transcripts/format';
import type { Env } from '../env';
import { logFailure } from '../log';
import { captureTurns } from '../memory/capture';
import { migrateObject } from '../object-schema';
import type { Scope } from '../scope';

const SCHEMA = [
  `CREATE TABLE insertions (
     history TEXT PRIMARY KEY,
     text TEXT NOT NULL,
     memories TEXT NOT NULL
   );
   CREATE TABLE outbox (
     id INTEGER PRIMARY KEY,
     scope TEXT NOT NULL,
     turns TEXT NOT NULL
   )`,
];

const RETRY_MS = 5000;

/** What the proxy added to one user turn. An empty text records that it added nothing. */
export interface Insertion {
  /** A hash of the conversation up to and including that turn. */
  history: string;
  text: string;
  memories: string[];
}

/** One run of an agent or chat: what was inserted into it, and its turns on their way to Postgres. */
export class Session extends DurableObject<Env> {
  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  insertions(histories: string[]): Insertion[] {
    return this.ctx.storage.sql
      .exec<{ history: string; text: string; memories: string }>(
        'SELECT * FROM insertions WHERE history IN (SELECT value FROM json_each(?))',
        JSON.stringify(histories),
      )
      .toArray()
      .map((row) => ({ ...row, memories: JSON.parse(row.memories) }));
  }

  /** Stores an insertion and returns the one that stands: of two racing requests, the first wins. */
  settle(insertion: Insertion): Insertion {
    const { history, text, memories } = insertion;
    this.ctx.storage.sql.exec(
      'INSERT OR IGNORE INTO insertions VALUES (?, ?, ?)',
      history,
      text,
      JSON.stringify(memories),
    );
    return this.insertions([history])[0] ?? insertion;
  }

  async record(scope: Omit<Scope, 'env'>, turns: Turn[]): Promise<void> {
    this.ctx.storage.sql.exec(
      'INSERT INTO outbox (scope, turns) VALUES (?, ?)',
      JSON.stringify(scope),
      JSON.stringify(turns),
    );
    await this.ctx.storage.setAlarm(Date.now());
  }

  override async alarm(): Promise<void> {
    const { sql } = this.ctx.storage;
    try {
      for (const row of sql
        .exec<{ id: number; scope: string; turns: string }>('SELECT * FROM outbox ORDER BY id')
        .toArray()) {
        await captureTurns({ ...JSON.parse(row.scope), env: this.env }, JSON.parse(row.turns));
        sql.exec('DELETE FROM outbox WHERE id = ?', row.id);
      }
    } catch (error) {
      // The platform gives up after six retries, and the database may be away for longer.
      logFailure('session.outbox', error);
      await this.ctx.storage.setAlarm(Date.now() + RETRY_MS);
    }
  }
}

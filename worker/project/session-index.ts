import type { SessionEntry } from '../core/sessions';

export const SESSION_INDEX_SCHEMA = `
  CREATE TABLE sessions (
    person TEXT NOT NULL,
    id TEXT NOT NULL,
    cwd TEXT,
    branch TEXT,
    started_at INTEGER NOT NULL,
    active_at INTEGER NOT NULL,
    ended_at INTEGER,
    turns INTEGER NOT NULL,
    PRIMARY KEY (person, id)
  ) WITHOUT ROWID`;

export type PersonsSession = SessionEntry & { person: string };

export interface SessionFilter {
  id?: string;
  /** Only sessions last active before this time, for the next page. */
  before?: number;
  limit?: number;
}

/** The sessions in which something was said in one project. Each Session object keeps its own row current. */
export class SessionIndex {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  put(person: string, { id, cwd, branch, startedAt, activeAt, endedAt, turns }: SessionEntry): void {
    this.#sql.exec(
      'INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      ...[person, id, cwd, branch, startedAt, activeAt, endedAt, turns],
    );
  }

  remove(person: string, id: string): void {
    this.#sql.exec('DELETE FROM sessions WHERE person = ? AND id = ?', person, id);
  }

  /** One person's sessions or everybody's, in an order that holds from page to page. */
  page(person: string | undefined, offset: number, limit: number): PersonsSession[] {
    return this.#sql
      .exec<PersonsSession>(
        `SELECT person, id, cwd, branch, started_at AS startedAt, active_at AS activeAt, ended_at AS endedAt, turns
         FROM sessions
         WHERE ?1 IS NULL OR person = ?1
         ORDER BY person, id
         LIMIT ?2 OFFSET ?3`,
        ...[person ?? null, limit, offset],
      )
      .toArray();
  }

  /** A person's sessions, the most recently active first. */
  of(person: string, { id, before, limit = 200 }: SessionFilter): SessionEntry[] {
    return this.#sql
      .exec<SessionEntry>(
        `SELECT id, cwd, branch, started_at AS startedAt, active_at AS activeAt, ended_at AS endedAt, turns
         FROM sessions
         WHERE person = ?1 AND (?2 IS NULL OR id = ?2) AND (?3 IS NULL OR active_at < ?3)
         ORDER BY active_at DESC
         LIMIT ?4`,
        ...[person, id ?? null, before ?? null, limit],
      )
      .toArray();
  }
}

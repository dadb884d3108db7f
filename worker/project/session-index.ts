import { HOLDER_SEPARATOR, type HolderFilter, isHeldBy } from '../core/identity';
import type { EndUserEntry, SessionEntry } from '../core/sessions';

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

export const BACKLOG_SCHEMA = `
  -- The sessions whose turns could not be stored, and wait for another try.
  CREATE TABLE backlog (
    person TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (person, id)
  ) WITHOUT ROWID`;

/** Turns are stored moments after they come, so only the latest sessions have any on their way. */
const LATEST_SESSIONS = 30;

/** A session's holder and id. */
export type Whose = { person: string; id: string };

/** Here `person` is a holder: an end user's sessions are listed apart from their app's. */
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

  removeAllOf(holders: HolderFilter): void {
    const listed = this.#sql.exec<Pick<Whose, 'person'>>('SELECT DISTINCT person FROM sessions').toArray();
    for (const { person } of listed) {
      if (isHeldBy(holders, person)) this.#sql.exec('DELETE FROM sessions WHERE person = ?', person);
    }
  }

  setBacklogged({ person, id }: Whose, isBacklogged: boolean): void {
    const change = isBacklogged
      ? 'INSERT OR IGNORE INTO backlog VALUES (?, ?)'
      : 'DELETE FROM backlog WHERE person = ? AND id = ?';
    this.#sql.exec(change, person, id);
  }

  /** The sessions that may hold turns which are not yet in Postgres. With `id`, only those of that id. */
  undelivered(holders: HolderFilter, id: string | undefined, limit: number): Whose[] {
    const listed = (from: string): Whose[] =>
      this.#sql
        .exec<Whose>(`SELECT person, id FROM ${from}`)
        .toArray()
        .filter((session) => isHeldBy(holders, session.person) && (id ?? session.id) === session.id);
    const latest = listed('sessions ORDER BY active_at DESC').slice(0, LATEST_SESSIONS);
    return [...listed('backlog'), ...latest].slice(0, limit);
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

  /** Those who have talked through a person's apps, the most recently active first. */
  endUsersOf(person: string, offset: number, limit: number): EndUserEntry[] {
    return this.#sql
      .exec<EndUserEntry>(
        `SELECT substr(person, length(?1) + 1) AS id, count(*) AS sessions, max(active_at) AS activeAt
         FROM sessions
         WHERE instr(person, ?1) = 1
         GROUP BY person
         ORDER BY activeAt DESC
         LIMIT ?2 OFFSET ?3`,
        ...[person + HOLDER_SEPARATOR, limit, offset],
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

import { SheafError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import type { PinRow } from '../../core/transfer';
import type { Pin } from './step';

export const PINS_SCHEMA = `
  CREATE TABLE pins (
    project TEXT NOT NULL,
    person TEXT NOT NULL,
    -- Empty while the pin waits for a session.
    session TEXT NOT NULL,
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (project, person, session, name)
  ) WITHOUT ROWID`;

/** The documents pinned to sessions. */
export class Pins {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** With no session, those that wait for one. */
  of(person: string, project: string, session = ''): Pin[] {
    return this.#sql
      .exec<{ name: string; hash: string }>(
        'SELECT name, hash FROM pins WHERE project = ? AND person = ? AND session = ? ORDER BY name',
        ...[project, person, session],
      )
      .toArray();
  }

  add(person: string, project: string, session: string | undefined, { name, hash }: Pin): void {
    const others = this.of(person, project, session).filter((pin) => pin.name !== name);
    if (others.length >= LIMITS.pinsPerSession) {
      throw new SheafError(
        'too_large',
        `A session takes at most ${LIMITS.pinsPerSession} pinned documents. ${name} is stored, and its relevant chunks are recalled without a pin.`,
      );
    }
    this.#sql.exec(
      'INSERT OR REPLACE INTO pins VALUES (?, ?, ?, ?, ?)',
      project,
      person,
      session ?? '',
      name,
      hash,
    );
  }

  takeWaiting(person: string, project: string, session: string): void {
    this.#sql.exec(
      "UPDATE OR REPLACE pins SET session = ? WHERE project = ? AND person = ? AND session = ''",
      ...[session, project, person],
    );
  }

  /** Everybody's, in an order that holds from page to page. */
  page(project: string, offset: number, limit: number): PinRow[] {
    return this.#sql
      .exec<PinRow>(
        `SELECT person, session, name, hash FROM pins
         WHERE project = ?
         ORDER BY person, session, name
         LIMIT ? OFFSET ?`,
        ...[project, limit, offset],
      )
      .toArray();
  }

  /** A pin that is already there stays as it is. */
  restore(project: string, pins: PinRow[]): void {
    for (const { person, session, name, hash } of pins) {
      this.#sql.exec(
        'INSERT OR IGNORE INTO pins VALUES (?, ?, ?, ?, ?)',
        project,
        person,
        session,
        name,
        hash,
      );
    }
  }

  deleteProject(project: string): void {
    this.#sql.exec('DELETE FROM pins WHERE project = ?', project);
  }
}

import { SheafError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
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

  deleteProject(project: string): void {
    this.#sql.exec('DELETE FROM pins WHERE project = ?', project);
  }
}

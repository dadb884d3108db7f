import { batchesOf } from '../core/grouping';
import type { NewMemory } from '../core/memory';
import { moveProjectRows } from '../platform/object-tables';
import { joined, type Stint } from './stint';

export const TURN_LOG_SCHEMA = `
  -- Keys only. The words go to Postgres, where they can be forgotten.
  CREATE TABLE turns (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    content TEXT NOT NULL,
    -- Differs from the key when the other source brought the same turn first, under another.
    stored_as TEXT NOT NULL,
    -- 'hook', 'proxy' or 'both'.
    source TEXT NOT NULL,
    UNIQUE (project, key)
  );
  CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    passages TEXT NOT NULL
  );
  CREATE TABLE parts (
    project TEXT PRIMARY KEY,
    part TEXT NOT NULL
  ) WITHOUT ROWID`;

export type CapturedBy = 'hook' | 'proxy';

/** Well inside a row's 2 MB. */
const PASSAGES_PER_ROW = 200;

/** How far apart a hook and the proxy may be in a conversation. */
const PAIRING_TURNS = 100;

/** Which turns a session has had, and those on their way to Postgres. */
export class TurnLog {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /**
   * The key to store a turn under, and whether the session has not had it yet. After a compaction the proxy
   * sees another history than the transcript has, so a short turn's two keys can differ. They are paired here.
   */
  admit(
    project: string,
    key: string,
    content: string,
    source: CapturedBy,
  ): { storedAs: string; isNew: boolean } {
    const [known] = this.#sql
      .exec<{ stored_as: string; source: string }>(
        'SELECT * FROM turns WHERE project = ? AND key = ?',
        project,
        key,
      )
      .toArray();
    if (known) {
      if (known.source !== source && known.source !== 'both') this.#pair(project, key);
      return { storedAs: known.stored_as, isNew: false };
    }
    const [twin] = this.#sql
      .exec<{ key: string }>(
        `SELECT key FROM turns
         WHERE rowid > (SELECT max(rowid) FROM turns) - ${PAIRING_TURNS}
           AND +project = ? AND content = ? AND source NOT IN (?, 'both')
         ORDER BY rowid
         LIMIT 1`,
        ...[project, content, source],
      )
      .toArray();
    if (twin) this.#pair(project, twin.key);
    const storedAs = twin?.key ?? key;
    this.#sql.exec(
      'INSERT INTO turns VALUES (?, ?, ?, ?, ?)',
      project,
      key,
      content,
      storedAs,
      twin ? 'both' : source,
    );
    return { storedAs, isNew: !twin };
  }

  #pair(project: string, key: string): void {
    this.#sql.exec(`UPDATE turns SET source = 'both' WHERE project = ? AND key = ?`, project, key);
  }

  enqueue(project: string, passages: NewMemory[]): void {
    for (const batch of batchesOf(passages, PASSAGES_PER_ROW)) {
      const json = JSON.stringify(batch);
      this.#sql.exec('INSERT INTO outbox (project, passages) VALUES (?, ?)', project, json);
    }
  }

  oldestWaiting(): { id: number; project: string; passages: NewMemory[] } | undefined {
    const [row] = this.#sql
      .exec<{ id: number; project: string; passages: string }>('SELECT * FROM outbox ORDER BY id LIMIT 1')
      .toArray();
    return row && { ...row, passages: JSON.parse(row.passages) };
  }

  delivered(id: number): void {
    this.#sql.exec('DELETE FROM outbox WHERE id = ?', id);
  }

  stints(): Stint[] {
    return this.#sql
      .exec<{ part: string }>('SELECT part FROM parts')
      .toArray()
      .map(({ part }) => JSON.parse(part));
  }

  stint(project: string): Stint | undefined {
    return this.stints().find((part) => part.project === project);
  }

  putStint(part: Stint): void {
    this.#sql.exec('INSERT OR REPLACE INTO parts VALUES (?, ?)', part.project, JSON.stringify(part));
  }

  moveProject(from: string, into: string): void {
    const [moved, kept] = [this.stint(from), this.stint(into)];
    moveProjectRows(this.#sql, from, into);
    if (moved) this.putStint({ ...(kept ? joined(moved, kept) : moved), project: into });
  }

  dropProject(project: string): void {
    for (const table of ['turns', 'outbox', 'parts'])
      this.#sql.exec(`DELETE FROM ${table} WHERE project = ?`, project);
  }
}

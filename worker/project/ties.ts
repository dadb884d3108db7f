import type { MemoryTie } from '../core/ties';

export const TIES_SCHEMA = `
  CREATE TABLE ties (
    memory TEXT NOT NULL,
    path TEXT NOT NULL,
    -- The symbol's own name, or for a file that of its first symbol. It finds the tie after a move.
    anchor TEXT,
    tie TEXT NOT NULL
  );
  CREATE INDEX ties_by_memory ON ties (memory);
  CREATE INDEX ties_by_path ON ties (path);
  CREATE INDEX ties_by_anchor ON ties (anchor)`;

const MOST_DECISIONS = 500;

/** What memories say about which code. It is kept here so that code tools never wait on Postgres. */
export class Ties {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** Drops the ties of `memories`, then adds `ties`. */
  replace(memories: string[], ties: MemoryTie[]): void {
    this.#sql.exec(
      'DELETE FROM ties WHERE memory IN (SELECT value FROM json_each(?))',
      JSON.stringify(memories),
    );
    for (const tie of ties.filter(({ decision }) => decision)) {
      // Its shape is a second anchor, for when the symbol and its file are both renamed.
      for (const anchor of [tie.anchor ?? null, ...(tie.shape ? [tie.shape] : [])]) {
        this.#sql.exec(
          'INSERT INTO ties VALUES (?, ?, ?, ?)',
          tie.memory,
          tie.path,
          anchor,
          JSON.stringify(tie),
        );
      }
    }
  }

  /**
   * The ties to code that was at one of `paths`, or had one of `anchors` as its name, the newest first.
   * `summariesBy` says whose summaries count beside the notes: one person's, everybody's (true) or nobody's (false).
   */
  near(paths: string[], anchors: string[], summariesBy: string | boolean): MemoryTie[] {
    return this.#sql
      .exec<{ tie: string }>(
        `SELECT tie FROM ties
         WHERE rowid IN (
           SELECT rowid FROM ties WHERE path IN (SELECT value FROM json_each(?))
           UNION
           SELECT rowid FROM ties WHERE anchor IN (SELECT value FROM json_each(?))
         )
           AND (tie ->> 'kind' = 'note' OR tie ->> 'author' = ? OR ?)
         ORDER BY rowid DESC
         LIMIT ${MOST_DECISIONS}`,
        JSON.stringify(paths),
        JSON.stringify(anchors),
        typeof summariesBy === 'string' ? summariesBy : null,
        Number(summariesBy === true),
      )
      .toArray()
      .map(({ tie }) => JSON.parse(tie));
  }
}

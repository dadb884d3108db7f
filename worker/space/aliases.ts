export const ALIASES_SCHEMA = `
  CREATE TABLE aliases (
    name TEXT PRIMARY KEY,
    project TEXT NOT NULL
  );
  CREATE INDEX aliases_by_project ON aliases (project)`;

/** Names that lead to a project of another name. None leads to another alias. */
export class Aliases {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  resolve(name: string): string {
    const [row] = this.#sql.exec<{ project: string }>('SELECT project FROM aliases WHERE name = ?', name);
    return row?.project ?? name;
  }

  /** The latest first. */
  of(project: string): string[] {
    return this.#sql
      .exec<{ name: string }>('SELECT name FROM aliases WHERE project = ? ORDER BY rowid DESC', project)
      .toArray()
      .map(({ name }) => name);
  }

  /** Makes `from` and its aliases lead to `into`, which may have been one of them. */
  add(from: string, into: string): void {
    this.#sql.exec('DELETE FROM aliases WHERE name = ?', into);
    this.#sql.exec('UPDATE aliases SET project = ? WHERE project = ?', into, from);
    this.#sql.exec('INSERT OR REPLACE INTO aliases VALUES (?, ?)', from, into);
  }

  removeProject(project: string): void {
    this.#sql.exec('DELETE FROM aliases WHERE project = ?', project);
  }
}

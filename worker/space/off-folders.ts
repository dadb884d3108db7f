export const OFF_FOLDERS_SCHEMA = `
  CREATE TABLE off_folders (
    -- Empty for a list that holds for everyone.
    person TEXT NOT NULL,
    machine TEXT NOT NULL,
    -- A JSON list.
    keys TEXT NOT NULL,
    PRIMARY KEY (person, machine)
  ) WITHOUT ROWID`;

/** The keys of the folders that `sheaf off` keeps out, as each person's machines last told them. */
export class OffFolders {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  set(person: string, machine: string, keys: string[]): void {
    this.#sql.exec('DELETE FROM off_folders WHERE person = ? AND machine = ?', person, machine);
    if (keys.length === 0) return;
    this.#sql.exec('INSERT INTO off_folders VALUES (?, ?, ?)', person, machine, JSON.stringify(keys));
  }

  of(person: string): string[] {
    const rows = this.#sql.exec<{ keys: string }>(
      `SELECT keys FROM off_folders WHERE person IN (?, '')`,
      person,
    );
    return rows.toArray().flatMap(({ keys }) => JSON.parse(keys));
  }
}

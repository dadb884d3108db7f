// A merge finds an object's tables and columns by asking SQLite, so that it carries one that is added later.

export type TableRow = Record<string, SqlStorageValue>;

/** The object's own tables, in a fixed order. */
export function tablesOf(sql: SqlStorage): string[] {
  return sql
    .exec<{ name: string }>(
      `SELECT name FROM sqlite_master
       WHERE type = 'table' AND name NOT GLOB '_cf_*' AND name NOT GLOB '__*' AND name NOT GLOB 'sqlite_*'
       ORDER BY name`,
    )
    .toArray()
    .map(({ name }) => name);
}

/** Files every row of one project under another. Where both have a row with one key, that of `into` stands. */
export function moveProjectRows(sql: SqlStorage, from: string, into: string): void {
  for (const table of tablesOf(sql)) {
    if (!sql.exec(`SELECT * FROM "${table}" LIMIT 0`).columnNames.includes('project')) continue;
    sql.exec(`UPDATE OR IGNORE "${table}" SET project = ? WHERE project = ?`, into, from);
    sql.exec(`DELETE FROM "${table}" WHERE project = ?`, from);
  }
}

/** Adds a row, unless the table has one with its key. */
export function insertRow(sql: SqlStorage, table: string, row: TableRow): void {
  const columns = Object.keys(row).map((column) => `"${column}"`);
  sql.exec(
    `INSERT OR IGNORE INTO "${table}" (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`,
    ...Object.values(row),
  );
}

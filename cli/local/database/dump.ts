import { camelCase } from '../../../worker/core/casing';
import { EXPORT_END, exportHeading } from '../../../worker/core/export-format';
import type { Postgres } from './postgres';

// A backup is read straight from the tables, by whatever columns they have. The Worker can't make it: it
// migrates before its first query, and shows nobody another person's passages.

const TABLES = [
  { table: 'tombstones', type: 'tombstone', key: 'id', page: 5000, only: 'true' },
  // End users' documents may share a name.
  { table: 'documents', type: 'document', key: 'md5(name) || ctid', page: 4, only: 'true' },
  { table: 'memories', type: 'memory', key: 'id', page: 500, only: "kind NOT IN ('document', 'commit')" },
];

/** Columns that a backup leaves out, because an import computes them again. */
const DERIVED = '{serial,shelf,short_id,hash,tokens,terms,length,embedding,sketch,embedding_model}';

/** The first value of each row of one query. */
export async function column(postgres: Postgres, query: string, ...params: string[]): Promise<string[]> {
  const [result] = await postgres.transaction([{ query, params }]);
  return (result?.rows ?? []).map(([value]) => value as string);
}

function recordOf(type: string, row: Record<string, unknown>): object {
  const fields = Object.entries(row).map(([name, value]) => [
    camelCase(name),
    name.endsWith('_at') && value ? new Date(value as string).toISOString() : value,
  ]);
  return { type, ...Object.fromEntries(fields) };
}

/** Every space's memory, as the lines of an export. */
export async function* dumpLines(postgres: Postgres): AsyncGenerator<string> {
  yield JSON.stringify(exportHeading('owner'));
  for (const { table, type, key, page, only } of TABLES) {
    const query = `
      SELECT to_jsonb(stored) - '${DERIVED}'::text[] || jsonb_build_object('key', ${key})
      FROM ${table} AS stored
      WHERE (space, project, ${key}) > ($1, $2, $3) AND ${only}
      ORDER BY space, project, ${key}
      LIMIT ${page}`;
    let after = ['', '', ''];
    let rows: string[];
    do {
      rows = await column(postgres, query, ...after);
      for (const { key: last, ...row } of rows.map((json) => JSON.parse(json))) {
        after = [row.space, row.project, last];
        yield JSON.stringify(recordOf(type, row));
      }
    } while (rows.length === page);
  }
  yield JSON.stringify(EXPORT_END);
}

/** A project's tombstones, as the records of an export. */
export async function readTombstones(
  postgres: Postgres,
  space: string,
  project: string,
): Promise<{ id: string }[]> {
  const query = 'SELECT to_jsonb(stored) FROM tombstones AS stored WHERE space = $1 AND project = $2';
  const rows = await column(postgres, query, space, project);
  return rows.map((json) => recordOf('tombstone', JSON.parse(json)) as { id: string });
}

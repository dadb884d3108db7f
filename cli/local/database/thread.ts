import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { vector } from '@electric-sql/pglite-pgvector';
import { messageOf } from '../../../worker/core/errors';
import { packageFile } from '../../system/package-files';
import type { Query, QueryResult } from './postgres';
import { LOG_LIMITS, startUpkeep } from './upkeep';

export type ThreadReply = { id: number } & (
  | { results: QueryResult[] }
  | { error: { message: string; code?: string } }
);

/** A folder opens only in the major version that made it, so PGlite is pinned exactly. */
const POSTGRES_MAJOR = '19';

async function open(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) {
    // Unpacked aside, so that a kill half way leaves no broken database.
    const draft = `${folder}.new`;
    rmSync(draft, { recursive: true, force: true });
    const loadDataDir = new Blob([readFileSync(packageFile('dist/empty-postgres.tar.gz'))], {
      type: 'application/x-gzip',
    });
    await (await PGlite.create(draft, { loadDataDir })).close();
    renameSync(draft, folder);
  }
  const major = readFileSync(join(folder, 'PG_VERSION'), 'utf8').trim();
  if (major !== POSTGRES_MAJOR) {
    throw new Error(
      `${folder} is from Postgres ${major} and this Sheaf has ${POSTGRES_MAJOR}; move it aside, restart, and \`sheaf import\` the newest file in the backups folder beside it`,
    );
  }
  return PGlite.create(folder, {
    extensions: { vector },
    startParams: [...PGlite.defaultStartParams, ...LOG_LIMITS],
  });
}

const database = await open(workerData);
const tendSoon = await startUpkeep(database);
// Neon's protocol carries text both ways, so nothing may be converted.
const asText = Object.fromEntries(
  [...Object.keys(database.parsers), ...Object.keys(database.serializers)].map((type) => [
    type,
    (text: string) => text,
  ]),
);

function run(queries: Query[]): Promise<QueryResult[]> {
  return database.transaction(async (transaction) => {
    const results: QueryResult[] = [];
    for (const { query, params } of queries) {
      const options = { rowMode: 'array', parsers: asText, serializers: asText } as const;
      const { fields, rows, affectedRows } = await transaction.query<unknown[]>(query, params, options);
      results.push({ fields, rows, rowCount: affectedRows || rows.length });
    }
    return results;
  });
}

parentPort?.on('message', async (message: 'close' | { id: number; queries: Query[] }) => {
  if (message === 'close') {
    await database.close();
    process.exit();
  }
  const reply = await run(message.queries).then(
    (results) => ({ results }),
    (error) => ({ error: { message: messageOf(error), code: error?.code } }),
  );
  parentPort?.postMessage({ id: message.id, ...reply });
  tendSoon();
});

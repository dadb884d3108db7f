import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { vector } from '@electric-sql/pglite-pgvector';
import { messageOf, STORE_FAULT } from '../../../worker/core/errors';
import { inTurn } from '../../../worker/core/in-turn';
import { collectWhenQuiet } from '../../system/garbage';
import { packageFile } from '../../system/package-files';
import { runPipeline } from './pipeline';
import type { Query, QueryResult } from './postgres';
import { LOG_LIMITS, startUpkeep } from './upkeep';

export interface Failure {
  message: string;
  code?: string;
  /** Set when the failure ended Postgres. */
  stage?: 'opening' | 'running';
}

export type ThreadReply = { id: number } & ({ results: QueryResult[] } | { error: Failure });

/** The default of 128 MB is all resident, and the system caches the files anyway. */
const BUFFERS = ['-c', 'shared_buffers=16MB'];

const QUIET_MS = 5000;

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
  if (major !== POSTGRES_MAJOR && /^\d+$/.test(major)) {
    const message = `${folder} is from Postgres ${major} and this Sheaf has ${POSTGRES_MAJOR}. Run \`sheaf restore\`, which moves it aside and imports the newest backup.`;
    throw Object.assign(new Error(message), { code: STORE_FAULT });
  }
  return PGlite.create(folder, {
    extensions: { vector },
    startParams: [...PGlite.defaultStartParams, ...LOG_LIMITS, ...BUFFERS],
  });
}

/** Ends the thread, without the checkpoint that a broken Postgres must not make. */
function die(error: unknown, stage: Failure['stage']): never {
  throw Object.assign(new Error(messageOf(error)), { code: (error as Partial<Failure>)?.code, stage });
}

const database = await open(workerData).catch((error: unknown) => die(error, 'opening'));
const tendSoon = await startUpkeep(database);
const noteWork = collectWhenQuiet(QUIET_MS);

async function answer(message: 'close' | { id: number; queries: Query[] }): Promise<void> {
  if (message === 'close') {
    await database.close();
    process.exit();
  }
  const reply = await runPipeline(database, message.queries).then(
    (results) => ({ results }),
    async (error) => {
      // After some errors, such as a full disk, PGlite answers nothing more until it starts again.
      await database.query('SELECT 1').catch(() => die(error, 'running'));
      return { error: { message: messageOf(error), code: error?.code } };
    },
  );
  parentPort?.postMessage({ id: message.id, ...reply });
  tendSoon();
  noteWork();
}

const oneAtATime = inTurn();
parentPort?.on('message', (message) =>
  oneAtATime(() => answer(message)).then(undefined, (error) => {
    throw error;
  }),
);

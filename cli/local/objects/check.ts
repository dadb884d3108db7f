import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { batchesOf } from '../../../worker/core/grouping';
import { inTurn } from '../../../worker/core/in-turn';
import { exchange } from '../../client/exchange';
import { homePath } from '../../home/home';
import { LOOPBACK } from '../port';
import { configText } from '../workerd/config';
import { launchWorkerd } from '../workerd/process';
import { CHECKER } from './checker';
import { backupOf, copyDatabase, listObjectFiles, objectsFolder, stampOf } from './files';

const DAMAGE = /SQLITE_(CORRUPT|NOTADB)|malformed|not a database/;
/** workerd keeps each file open for a while, and a process may open only so many. */
const FILES_PER_CHECKER = 50;
const LONGEST_CHECK_MS = 10 * 60_000;
const MOST_NAMED = 3;

/**
 * Says whether the database at a path is whole. Nothing if it changed while it was read. A whole one is written
 * anew at `rewriteTo`, without the deleted rows that SQLite leaves in a file and its log.
 */
type Check = (path: string, rewriteTo?: string) => Promise<boolean | undefined>;

function checkerConfig(folder: string, secret: string): string {
  const worker = {
    modules: [{ name: 'index.js', esModule: `const SECRET = '${secret}';${CHECKER}` }],
    compatibilityDate: '2026-04-26',
    bindings: [{ name: 'COPY', durableObjectNamespace: { className: 'Copy' } }],
    durableObjectNamespaces: [{ className: 'Copy', uniqueKey: 'copies', enableSql: true }],
    durableObjectStorage: { localDisk: 'folder' },
  };
  return configText('checker', [
    { name: 'checker', worker },
    { name: 'folder', disk: { path: folder, writable: true } },
  ]);
}

/** A check that was killed leaves copies, which must not outlive what is forgotten. */
function removeLeftovers(): void {
  for (const name of readdirSync(homePath('run')).filter((entry) => entry.startsWith('check-'))) {
    const madeAt = statSync(homePath('run', name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - madeAt > LONGEST_CHECK_MS)
      rmSync(homePath('run', name), { recursive: true, force: true });
  }
}

async function withChecker(work: (check: Check) => Promise<void>): Promise<void> {
  mkdirSync(homePath('run'), { recursive: true, mode: 0o700 });
  removeLeftovers();
  const folder = mkdtempSync(homePath('run', 'check-'));
  const config = join(folder, 'workerd.capnp');
  const secret = crypto.randomUUID();
  let output = '';
  let next = 0;
  try {
    writeFileSync(config, checkerConfig(folder, secret));
    const onOutput = (bytes: Buffer): void => {
      output += bytes;
    };
    const workerd = await launchWorkerd({ config, host: LOOPBACK, port: 0, onOutput });
    const ask = async (path: string): Promise<string> =>
      (await exchange(`http://${LOOPBACK}:${workerd.port}/${secret}/${path}`, { method: 'GET', headers: {} }))
        .body;
    const fileOf = async (name: string): Promise<string> =>
      join(folder, 'copies', `${await ask(`id/${name}`)}.sqlite`);
    await work(async (path, rewriteTo) => {
      const name = String(next++);
      if (!copyDatabase(path, await fileOf(name))) return undefined;
      output = '';
      const verdict = await ask(`${rewriteTo ? 'rewrite' : 'check'}/${name}`);
      if (verdict === 'ok' && rewriteTo)
        return copyDatabase(await fileOf(`${name}-anew`), rewriteTo) ? true : undefined;
      if (!verdict.startsWith('Error')) return verdict === 'ok';
      // The cause of an "internal error" is only in the log, which another request gives time to arrive.
      await ask(`id/${name}`);
      if (DAMAGE.test(verdict + output)) return false;
      throw new Error(`${path} can't be checked (${verdict})`);
    }).finally(workerd.kill);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Calls `visit` for each of `files`, with the means to check a database. */
export async function visitWithChecker(
  files: string[],
  visit: (file: string, check: Check) => Promise<void>,
): Promise<void> {
  for (const batch of batchesOf(files, FILES_PER_CHECKER)) {
    await withChecker(async (check) => {
      for (const file of batch) await visit(file, check);
    });
  }
}

/** SQLite takes an empty file for a new database. One that has a backup was not always empty. */
export function wasEmptied(file: string): boolean {
  const stats = statSync(join(objectsFolder(), file), { throwIfNoEntry: false });
  return stats?.size === 0 && existsSync(backupOf(file));
}

const verdicts = new Map<string, { stamp: string; isWhole: boolean }>();
const oneAtATime = inTurn();

/** The objects' files that SQLite finds damaged. A process reads a file again only once it has changed. */
export function findDamagedObjects(): Promise<string[]> {
  return oneAtATime(async () => {
    const files = listObjectFiles();
    const pathOf = (file: string): string => join(objectsFolder(), file);
    const changed = files.filter((file) => verdicts.get(file)?.stamp !== stampOf(pathOf(file)));
    await visitWithChecker(changed, async (file, check) => {
      const stamp = stampOf(pathOf(file));
      const isWhole = !wasEmptied(file) && (await check(pathOf(file)));
      if (isWhole !== undefined) verdicts.set(file, { stamp, isWhole });
    });
    return files.filter((file) => verdicts.get(file)?.isWhole === false);
  });
}

/** The class of the object that a file belongs to. */
export function kindOf(file: string): string {
  return file.slice('sheaf-'.length, file.indexOf('/'));
}

export function describeDamage(files: string[]): string | undefined {
  if (files.length === 0) return undefined;
  const kinds = [...new Set(files.map(kindOf))].join(', ');
  const paths = files.slice(0, MOST_NAMED).map((file) => join(objectsFolder(), file));
  const rest = files.length > MOST_NAMED ? ` and ${files.length - MOST_NAMED} more` : '';
  return `The store of ${kinds} objects is damaged (${paths.join(', ')}${rest}). Run \`sheaf restore\`, which keeps the damaged copy.`;
}

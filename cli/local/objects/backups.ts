import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inTurn } from '../../../worker/core/in-turn';
import { logFault } from '../log';
import { kindOf, visitWithChecker, wasEmptied } from './check';
import { backupOf, copyDatabase, listObjectFiles, objectsFolder, stampOf } from './files';

const DELAY_MS = 5 * 60_000;
/** The first backup, and the one that takes out what was forgotten, wait only for the writes under way. */
const SOON_MS = 5000;
/** `sheaf stop` must not hang. What is not copied by then keeps its earlier backup. */
const LAST_BACKUP_MS = 5000;

/** Code is large, and a sync brings it back. */
function isKept(file: string): boolean {
  return kindOf(file) !== 'Codebase';
}

/**
 * The proxy's insertions and folds, turns on their way to Postgres, and the notes that are shown beside code.
 * A kind's metadata holds only alarms.
 */
function holdsWords(file: string): boolean {
  return ['Threads', 'Session', 'Project'].includes(kindOf(file)) && !file.endsWith('/metadata.sqlite');
}

function isBackedUp(file: string): boolean {
  const stamp = join(backupOf(file), 'stamp');
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === stampOf(join(objectsFolder(), file));
}

/** The latest whole copy of each object's file. A file that is damaged never takes the place of its backup. */
export class ObjectBackups {
  readonly #inTurn = inTurn();
  #timer?: NodeJS.Timeout;

  /** Makes a backup some minutes after each write, so an idle server does nothing. */
  follow(): void {
    this.#renewSoon();
    for (const kind of readdirSync(objectsFolder()).filter((name) => isKept(`${name}/`))) {
      const onWrite = (): void => {
        this.#timer ??= setTimeout(() => this.#save(), DELAY_MS);
      };
      try {
        watch(join(objectsFolder(), kind), onWrite).on('error', onWrite);
      } catch (error) {
        logFault('backup', error);
      }
    }
  }

  /** Drops at once each backup that may hold words which its object has lost, and soon makes it again. */
  async dropOutdated(): Promise<void> {
    await this.#inTurn(async () => {
      for (const file of listObjectFiles(backupOf(''))) {
        if (holdsWords(file) && !isBackedUp(file)) rmSync(backupOf(file), { recursive: true });
      }
      rmSync(backupOf('.draft'), { recursive: true, force: true });
    });
    this.#renewSoon();
  }

  #renewSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#save(), SOON_MS);
  }

  async close(): Promise<void> {
    await Promise.race([this.#save(), sleep(LAST_BACKUP_MS)]);
  }

  #save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#inTurn(copyChangedObjects).catch((error: unknown) => logFault('backup', error));
  }
}

async function copyChangedObjects(): Promise<void> {
  const files = new Set(listObjectFiles().filter(isKept));
  for (const file of listObjectFiles(backupOf(''))) {
    if (!files.has(file)) rmSync(backupOf(file), { recursive: true });
  }
  const draft = backupOf('.draft');
  const changed = [...files].filter((file) => !isBackedUp(file) && !wasEmptied(file));
  await visitWithChecker(changed, async (file, check) => {
    rmSync(draft, { recursive: true, force: true });
    const copy = join(draft, 'copy');
    const taken = holdsWords(file) ? join(draft, 'raw', 'copy') : copy;
    const stamp = copyDatabase(join(objectsFolder(), file), taken);
    if (!stamp || !statSync(taken).size || !(await check(taken, holdsWords(file) ? copy : undefined))) return;
    rmSync(join(draft, 'raw'), { recursive: true, force: true });
    writeFileSync(join(draft, 'stamp'), stamp);
    mkdirSync(dirname(backupOf(file)), { recursive: true, mode: 0o700 });
    rmSync(backupOf(file), { recursive: true, force: true });
    renameSync(draft, backupOf(file));
  }).finally(() => rmSync(draft, { recursive: true, force: true }));
}

/** Moves a file into `aside`, and puts its backup in its place. Returns when that was made. workerd must not run. */
export function restoreObject(file: string, aside: string): Date | undefined {
  const path = join(objectsFolder(), file);
  mkdirSync(dirname(join(aside, file)), { recursive: true, mode: 0o700 });
  for (const part of ['-shm', '-wal', '']) {
    if (existsSync(path + part)) renameSync(path + part, join(aside, file + part));
  }
  const copy = join(backupOf(file), 'copy');
  if (!existsSync(copy)) return undefined;
  copyDatabase(copy, path);
  return statSync(copy).mtime;
}

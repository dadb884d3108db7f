import { createWriteStream, mkdirSync, renameSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { messageOf } from '../../../worker/core/errors';
import type { BackupRemoval } from '../../../worker/core/export-format';
import { inTurn } from '../../../worker/core/in-turn';
import { readLines } from '../../system/lines';
import { listFolder } from '../../system/paths';
import { column, dumpLines, readTombstones } from './dump';
import type { Postgres } from './postgres';
import { withoutForgotten, withoutProject } from './removal';

const KEPT_LATEST = 3;
const KEPT_DAYS = 7;
const NAME = /^\d{4}-\d\d-\d\dT[\d-]+Z(-before-migration)?\.jsonl\.gz$/;

/** Of backups' names, those to keep: the latest few, the last of each recent day, and of a migration. */
export function backupsToKeep(names: string[]): Set<string> {
  const oldestFirst = names.toSorted();
  const lastOfDay = new Map(oldestFirst.map((name) => [name.slice(0, 10), name]));
  return new Set([
    ...oldestFirst.slice(-KEPT_LATEST),
    ...[...lastOfDay.values()].slice(-KEPT_DAYS),
    ...oldestFirst.filter((name) => name.includes('before-migration')).slice(-1),
  ]);
}

function namesIn(folder: string): string[] {
  return listFolder(folder).filter((name) => NAME.test(name));
}

/** The newest first. A file's own time is that of the last forgetting, so the time is read from its name. */
export function listBackups(folder: string): { path: string; time: Date }[] {
  return namesIn(folder)
    .sort()
    .reverse()
    .map((name) => ({
      path: join(folder, name),
      time: new Date(name.replace(/T(\d+)-(\d+)-(\d+)-(\d+)Z.*/, 'T$1:$2:$3.$4Z')),
    }));
}

async function* terminated(lines: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const line of lines) yield `${line}\n`;
}

/** Recent exports of all memory. PGlite does not fsync, and its folder opens only in one Postgres version. */
export class Backups {
  readonly #postgres: Postgres;
  readonly #folder: string;
  readonly #migrations: number;
  readonly #inTurn = inTurn();
  #guarded?: Promise<void>;
  #savedAt?: string;

  /** `migrations` is how many the Worker brings. */
  constructor(postgres: Postgres, folder: string, migrations: number) {
    this.#postgres = postgres;
    this.#folder = folder;
    this.#migrations = migrations;
  }

  /** Must resolve before the Worker may reach the database, since its first query migrates. */
  guardMigration(): Promise<void> {
    this.#guarded ??= this.#inTurn(() => this.#saveIfOutdated()).catch((error: unknown) => {
      this.#guarded = undefined;
      throw error;
    });
    return this.#guarded;
  }

  /** Makes a backup, unless nothing was written since the last or there is no memory. Says whether it did. */
  async saveIfChanged(): Promise<boolean> {
    if (!this.#guarded) return false;
    return this.#inTurn(async () => {
      const [now] = await column(this.#postgres, 'SELECT pg_snapshot_xmax(pg_current_snapshot())');
      const isSaved = now !== this.#savedAt && (await this.#save(''));
      this.#savedAt = now;
      return isSaved;
    });
  }

  /** Takes a deleted project, or what one has forgotten, out of every backup. */
  remove(removal: BackupRemoval): Promise<void> {
    const { space, project, forgotten } = removal;
    return this.#inTurn(async () => {
      const names = namesIn(this.#folder);
      const tombstones =
        forgotten && names.length > 0 ? await readTombstones(this.#postgres, space, project) : [];
      for (const name of names) {
        const lines = readLines(join(this.#folder, name));
        await this.#write(
          name,
          forgotten
            ? withoutForgotten(lines, { ...removal, forgotten }, tombstones)
            : withoutProject(lines, removal),
        );
      }
    });
  }

  async #hasTables(): Promise<boolean> {
    return (await column(this.#postgres, `SELECT to_regclass('memories')`))[0] !== null;
  }

  async #saveIfOutdated(): Promise<void> {
    if (!(await this.#hasTables())) return;
    const [version] = await column(this.#postgres, 'SELECT max(version) FROM sheaf_migrations');
    if (Number(version) >= this.#migrations) return;
    await this.#save('-before-migration').catch((error: unknown) => {
      throw new Error(`it is not migrated until a backup is written to ${this.#folder}: ${messageOf(error)}`);
    });
  }

  async #save(suffix: string): Promise<boolean> {
    // An empty database may be a lost one, and must not push out the backups that would bring it back.
    if (!(await this.#hasTables())) return false;
    if ((await column(this.#postgres, 'SELECT 1 FROM memories LIMIT 1')).length === 0) return false;
    const time = new Date().toISOString().replace(/[:.]/g, '-');
    await this.#write(`${time}${suffix}.jsonl.gz`, dumpLines(this.#postgres));
    const kept = backupsToKeep(namesIn(this.#folder));
    for (const name of namesIn(this.#folder)) if (!kept.has(name)) rmSync(join(this.#folder, name));
    return true;
  }

  /** Writes a draft, flushes it to the disk and renames it, so that a crash leaves no partial backup. */
  async #write(name: string, lines: AsyncIterable<string>): Promise<void> {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const draft = join(this.#folder, '.draft');
    await pipeline(terminated(lines), createGzip(), createWriteStream(draft, { mode: 0o600 }));
    const file = await open(draft, 'r+');
    await file.sync().finally(() => file.close());
    renameSync(draft, join(this.#folder, name));
  }
}

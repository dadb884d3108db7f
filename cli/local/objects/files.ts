import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homePath } from '../../home/home';
import { listFolder } from '../../system/paths';

// An object's file is named from the objects' folder, as in `sheaf-Keyring/ID.sqlite`.

/** SQLite keeps the latest writes in a log beside the file. */
const PARTS = ['', '-wal'];

export function objectsFolder(): string {
  return homePath('objects', 'do');
}

/** The folder that holds the backup of one object's file. */
export function backupOf(file: string): string {
  return homePath('object-backups', file);
}

export function listObjectFiles(folder: string = objectsFolder()): string[] {
  const kinds = listFolder(folder).filter((name) => name.startsWith('sheaf-'));
  return kinds.flatMap((kind) =>
    readdirSync(join(folder, kind)).flatMap((name) => (name.endsWith('.sqlite') ? `${kind}/${name}` : [])),
  );
}

/** What changes whenever the database at `path` does. */
export function stampOf(path: string): string {
  const stats = PARTS.map((part) => statSync(path + part, { throwIfNoEntry: false }));
  return stats.map((one) => one && `${one.size} ${one.mtimeMs}`).join();
}

/** Copies a database that may be in use. Returns its stamp, or nothing if it changed meanwhile. */
export function copyDatabase(from: string, to: string): string | undefined {
  const stamp = stampOf(from);
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  try {
    for (const part of PARTS) if (existsSync(from + part)) copyFileSync(from + part, to + part);
  } catch (error) {
    if (stampOf(from) === stamp) throw error;
  }
  return stampOf(from) === stamp ? stamp : undefined;
}

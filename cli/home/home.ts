import { randomBytes } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { SheafError } from '../../worker/core/errors';

/** The layout of the data folder. */
const FORMAT = 1;

const LOG_BYTES = 5 * 1024 * 1024;
const LOG_CHECK_MS = 10 * 60_000;

/** A path in Sheaf's data folder. */
export function homePath(...segments: string[]): string {
  return join(resolve(process.env.SHEAF_HOME || envPaths('sheaf', { suffix: '' }).data), ...segments);
}

/** Writes a file that only its owner can read, whole or not at all. */
export function writePrivate(path: string, text: string | Uint8Array): void {
  renameSync(writeDraft(path, text), path);
}

/** A JSON file of the data folder that only saves work, so a missing or damaged one reads as nothing. */
export function readPrivateJson<Content>(path: string): Content | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

function writeDraft(path: string, text: string | Uint8Array): string {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${process.pid}.${Math.random().toString(36).slice(2)}`;
  try {
    writeFileSync(draft, text, { mode: 0o600 });
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw error;
  }
  return draft;
}

/** The name that a draft, left by a writer that was killed, was to get. Any other name stays as it is. */
export function finalNameOf(name: string): string {
  return name.replace(/\.\d+\.[a-z0-9]*$/, '');
}

/** The text of a file that is made once. When two processes race, both get the winner's. */
function readOrCreate(name: string, create: () => string): string {
  const path = homePath(name);
  if (!existsSync(path)) {
    const draft = writeDraft(path, `${create()}\n`);
    try {
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path, 'utf8').trim();
}

/** Makes the data folder and marks it as Sheaf's, or checks that this version can read it. */
export function openHome(): void {
  if (Number(readOrCreate('format', () => String(FORMAT))) > FORMAT) {
    throw new SheafError(
      'conflict',
      `${homePath()} was written by a newer Sheaf. Upgrade Sheaf, or set SHEAF_HOME to another folder.`,
    );
  }
}

/** The local server's owner token. */
export function localToken(settings = process.env): string {
  return (
    settings.SHEAF_TOKEN || readOrCreate('token', () => `sheaf_${randomBytes(24).toString('base64url')}`)
  );
}

/** Tells this machine's checkouts from those at the same path on another. */
export function machineId(): string {
  openHome();
  return readOrCreate('machine', () => randomBytes(16).toString('hex'));
}

/** Sheaf's settings in this process's environment. */
export function currentSettings(): Record<string, string> {
  const isSetting = (entry: [string, string | undefined]): entry is [string, string] =>
    entry[0].startsWith('SHEAF_') && Boolean(entry[1]);
  return Object.fromEntries(Object.entries(process.env).filter(isSetting));
}

/** The path of a log to append to. A long one is set aside first, in place of the one before. */
export function prepareLog(name: string): string {
  mkdirSync(homePath('logs'), { recursive: true, mode: 0o700 });
  const path = homePath('logs', `${name}.log`);
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LOG_BYTES) {
    // Not renamed, since a running process would follow the file.
    copyFileSync(path, `${path}.old`);
    truncateSync(path);
  }
  return path;
}

/** For a process that writes to a log for weeks. */
export function keepLogShort(name: string): void {
  setInterval(() => {
    try {
      prepareLog(name);
    } catch {
      // The disk is full, and the log can't grow either.
    }
  }, LOG_CHECK_MS).unref();
}

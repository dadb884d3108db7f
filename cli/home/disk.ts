import { existsSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SheafError } from '../../worker/core/errors';
import { homePath } from './home';

/** Postgres writes its log in files of 16 MB. */
const LEAST_FREE_BYTES = 20 * 1024 * 1024;
const FULL = new Set<unknown>(['ENOSPC', 'EDQUOT']);
const CLOSED = new Set<unknown>(['EROFS', 'EACCES', 'EPERM', 'ENOTDIR']);

function diskIsFull(): string {
  return `The disk is full, so nothing can be written to ${homePath()}. Free some space on it, and try again.`;
}

function describe(code: unknown): string | undefined {
  if (FULL.has(code)) return diskIsFull();
  if (!CLOSED.has(code)) return undefined;
  const state = code === 'ENOTDIR' ? 'is not a folder' : 'is read-only';
  return `The data folder ${homePath()} ${state} (${code}). Let your user write there, or set SHEAF_HOME to another folder.`;
}

/** What keeps Sheaf from writing to its data folder now, and what to do about it. */
export function findDiskFault(): string | undefined {
  let folder = homePath('run');
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  try {
    for (const tried of new Set([folder, folder === homePath('run') ? homePath() : folder])) {
      const probe = join(tried, `.sheaf-probe-${process.pid}`);
      try {
        writeFileSync(probe, '.');
      } finally {
        if (existsSync(probe)) rmSync(probe);
      }
    }
    const { bavail, bsize, blocks } = statfsSync(folder);
    // Some network file systems report no size at all.
    return blocks > 0 && bavail * bsize < LEAST_FREE_BYTES ? diskIsFull() : undefined;
  } catch (error) {
    return describe((error as NodeJS.ErrnoException).code);
  }
}

/** In place of the system's own words for a failed write, if the data folder is what can't be written. */
export function withDiskExplained(error: unknown): unknown {
  const { code, path } = (error ?? {}) as NodeJS.ErrnoException;
  if (!describe(code)) return error;
  const fault = path?.startsWith(homePath()) ? describe(code) : path ? undefined : findDiskFault();
  return fault ? new SheafError('unavailable', fault) : error;
}

import { lstatSync, type Stats } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { folderOf } from '../../worker/core/repo-paths';
import type { FileState } from './state';

/** A file written this recently can change again with the same size and time, so its stamp is not trusted. */
const RACY_MS = 2000;
/** The link's heartbeat must get its turn during a long scan. */
const BREATH_MS = 50;
const GONE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'EISDIR']);

export interface Skipped {
  path: string;
  reason: string;
}

interface Scan {
  /** The paths that are regular files and can be read. */
  files: Map<string, FileState>;
  unreadable: Skipped[];
}

/** What is at `path` itself, or nothing if that can't be told. */
export function statEntry(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The test of whether a folder is reached through a symbolic link. git may still list files there. */
function linkedFolders(root: string): (folder: string) => boolean {
  const known = new Map([['', false]]);
  const isLinked = (folder: string): boolean => {
    const linked =
      known.get(folder) ??
      (isLinked(folderOf(folder)) || statEntry(`${root}/${folder}`)?.isSymbolicLink() === true);
    known.set(folder, linked);
    return linked;
  };
  return isLinked;
}

/** Looks at each of `paths`, and reads only those whose stamp is not the one in `known`. */
export async function scan(
  root: string,
  paths: Iterable<string>,
  known: Map<string, FileState>,
): Promise<Scan> {
  const result: Scan = { files: new Map(), unreadable: [] };
  const isLinked = linkedFolders(root);
  let source: typeof import('../parse/source') | undefined;
  let now = Date.now();
  for (const path of paths) {
    if (Date.now() - now > BREATH_MS) now = await breathe().then(Date.now);
    try {
      const stats = isLinked(folderOf(path)) ? undefined : lstatSync(`${root}/${path}`);
      if (!stats?.isFile()) continue;
      const stamp = `${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs}`;
      const before = known.get(path);
      if (before?.stamp === stamp && before.size === stats.size) {
        result.files.set(path, before);
        continue;
      }
      // It brings in every language, which a sync with nothing to do has no use for.
      source ??= await import('../parse/source');
      const key = source.keyOf(path, source.readSource(root, path));
      const skipped = key === before?.key ? before.skipped : undefined;
      result.files.set(path, {
        key,
        size: stats.size,
        skipped,
        stamp: now - stats.ctimeMs < RACY_MS ? '' : stamp,
      });
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (!code?.startsWith('E') || code.startsWith('ERR_')) throw error;
      if (!GONE.has(code)) result.unreadable.push({ path, reason: `can't be read (${code})` });
      else if (path.includes('\ufffd')) result.unreadable.push({ path, reason: 'its name is not UTF-8' });
    }
  }
  return result;
}

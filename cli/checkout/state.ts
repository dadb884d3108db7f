import { readFileSync, rmSync, statSync } from 'node:fs';
import { homePath, writePrivate } from '../home/home';
import { EXTRACTOR_VERSION } from '../parse/version';

export interface FileState {
  /** Changes whenever the file does. Empty while that can't be relied on. */
  stamp: string;
  key: string;
  size: number;
  /** Why the file is listed and not parsed. */
  skipped?: string;
}

/** What the last sync sent. It is only a cache: without it, the whole snapshot is sent. */
export interface SyncState {
  snapshot: string | null;
  files: Map<string, FileState>;
}

type Row = [path: string, stamp: string, key: string, size: number, skipped?: string | null];

function pathOf(checkout: string): string {
  return homePath('checkouts', `${checkout}.json`);
}

export function commitsPathOf(checkout: string): string {
  return homePath('checkouts', `${checkout}.commits`);
}

/** When this machine last saved a sync of a checkout, if it has. */
export function findSyncTime(checkout: string): number | undefined {
  return statSync(pathOf(checkout), { throwIfNoEntry: false })?.mtimeMs;
}

export function loadState(checkout: string): SyncState {
  const files = new Map<string, FileState>();
  try {
    const { extractor, snapshot, rows } = JSON.parse(readFileSync(pathOf(checkout), 'utf8'));
    for (const [path, stamp, key, size, skipped] of rows as Row[]) {
      const trusted = extractor === EXTRACTOR_VERSION ? stamp : '';
      files.set(path, { stamp: trusted, key, size, skipped: skipped ?? undefined });
    }
    return { snapshot, files };
  } catch {
    return { snapshot: null, files: new Map() };
  }
}

export function saveState(checkout: string, { snapshot, files }: SyncState): void {
  const rows = Array.from(
    files,
    ([path, { stamp, key, size, skipped }]): Row => [path, stamp, key, size, skipped],
  );
  writePrivate(pathOf(checkout), JSON.stringify({ extractor: EXTRACTOR_VERSION, snapshot, rows }));
}

export function deleteState(checkout: string): void {
  for (const path of [pathOf(checkout), commitsPathOf(checkout)]) rmSync(path, { force: true });
}

import { rmSync, statSync } from 'node:fs';
import { LIMITS } from '../../../worker/core/limits';
import { homePath, readPrivateJson, writePrivate } from '../../home/home';
import { listFolder } from '../../system/paths';
import { shortHash } from '../../system/short-hash';

// The ids of the memories and spans that hooks have put into each session's context, so that none goes in twice.

const FOLDER = 'shown';
const KEPT_MS = 30 * 24 * 3600 * 1000;

type Kind = 'memories' | 'spans';

function fileOf(session: string, kind: Kind): string {
  return `${shortHash(session)}${kind === 'spans' ? '.spans' : ''}.json`;
}

/** Nothing for a session that no hook has briefed. */
export function loadShown(session: string | undefined, kind: Kind = 'memories'): string[] | undefined {
  const ids = session && readPrivateJson<string[]>(homePath(FOLDER, fileOf(session, kind)));
  return Array.isArray(ids) ? ids : undefined;
}

export function saveShown(session: string | undefined, ids: string[], kind: Kind = 'memories'): void {
  if (session) {
    writePrivate(homePath(FOLDER, fileOf(session, kind)), JSON.stringify(ids.slice(-LIMITS.seenMemories)));
  }
}

export function dropOldSessions(): void {
  for (const name of listFolder(homePath(FOLDER))) {
    const changedAt = statSync(homePath(FOLDER, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - changedAt > KEPT_MS) rmSync(homePath(FOLDER, name), { force: true });
  }
}

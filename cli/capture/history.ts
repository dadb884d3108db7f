import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../worker/core/grouping';
import { SessionId } from '../../worker/core/names';
import { idleMs } from '../../worker/core/sessions';
import { type Ingested, requireKnownFormat } from '../../worker/core/transcripts';
import type { Turn } from '../../worker/core/transcripts/format';
import { findSession, uploadTurns } from '../client/sessions';
import type { Workspace } from '../workspace';
import { loadBookmark, saveBookmark } from './bookmarks';
import { readParts } from './reader';
import { findDestination } from './spool';
import { sessionOfFile, uploadsOf } from './uploads';

/** The JSON-lines files under a folder, with numbered names in their order. Links are not followed. */
export function listTranscripts(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .sort((left, right) => left.name.localeCompare(right.name, 'en', { numeric: true }))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) {
        return /^(subagents|node_modules|\.git)$/.test(entry.name) ? [] : listTranscripts(path);
      }
      return entry.isFile() && /\.(jsonl|ndjson)$/i.test(entry.name) ? [path] : [];
    });
}

/** The folder in which a transcript's session began, if it says. */
export async function readOrigin(path: string): Promise<string | undefined> {
  // A pipe can be read only once.
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  for await (const { bookmark } of readParts(path, undefined, true)) return bookmark.state.cwd;
  return undefined;
}

function isOver(path: string, last: Turn | undefined): boolean {
  const lastActive = Date.parse(last?.timestamp ?? '') || statSync(path).mtimeMs;
  return Date.now() - lastActive > idleMs({ SHEAF_IDLE_MINUTES: process.env.SHEAF_IDLE_MINUTES });
}

/** Stores what the server lacks of a transcript. A session that is over, or that the user `ends`, is summarised. */
export async function ingestFile(
  { checkout, project }: Workspace,
  path: string,
  ends: boolean,
): Promise<Ingested> {
  const route = { destination: findDestination(checkout.root), project: project.name, path };
  const saved = loadBookmark(route);
  const unnamed = sessionOfFile(path);
  // The project may have been deleted since.
  const isKnown = saved && (await findSession(project, saved.state.session ?? unnamed));
  const result: Ingested = { turns: 0, stored: 0, badLines: 0 };
  const lastTurns = new Map<string, Turn | undefined>(isKnown && ends ? [[isKnown.id, undefined]] : []);
  let goodLines = isKnown ? 1 : 0;
  const parts = readParts(path, isKnown ? saved : undefined, false);
  for await (const { turns, bookmark, isLast, ...counts } of parts) {
    goodLines += counts.goodLines;
    result.badLines += counts.badLines;
    if (isLast) requireKnownFormat({ goodLines, badLines: result.badLines }, path);
    const groups = groupBy(turns, (turn) => SessionId.safeParse(turn.session).data ?? unnamed);
    for (const [session, own] of groups) lastTurns.set(session, own.at(-1));
    for (const [session, last] of lastTurns) {
      const event = isLast && (ends || isOver(path, last)) ? 'end' : 'stop';
      for (const upload of uploadsOf(groups.get(session) ?? [], { session, cwd: checkout.root }, event)) {
        const { turns: sent, stored, queued } = await uploadTurns(project, upload);
        result.turns += sent;
        result.stored += stored;
        if (queued) result.queued = queued;
      }
    }
    if (!result.queued) saveBookmark(route, bookmark);
  }
  return result;
}

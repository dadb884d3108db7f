import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../worker/core/limits';
import type { SessionEvent } from '../../worker/core/sessions';
import { homePath, openHome } from '../home/home';
import { mayCapture } from '../home/off';
import { MAIN_SCRIPT } from '../system/package-files';
import { realPath } from '../system/paths';
import { loadBookmark, saveBookmark, settleHome } from './bookmarks';
import { readParts } from './reader';
import { findDestination, listWaitingCaptures, sendWaiting, spool } from './spool';
import { sessionOfFile, uploadsOf } from './uploads';

/** Codex gives a SessionEnd hook one second unless told otherwise, and three at most. */
const TIME_LIMIT_MS: Record<SessionEvent, number> = { stop: 2500, compact: 2500, end: 700 };
const BACKGROUND_LIMIT_MS = 10 * 60_000;

/** What a hook knows. */
export interface HookCapture {
  /** The transcript. It need not exist yet. */
  path?: string;
  cwd: string;
  session?: string;
  event: SessionEvent;
  /** From `--project`. */
  project?: string;
}

/** Moves the transcript's new turns to the spool, and says whether it got to the end. */
async function spoolNewTurns(hook: HookCapture, signal: AbortSignal): Promise<boolean> {
  const { path, event } = hook;
  const home = await settleHome(hook);
  if (!mayCapture(home.cwd)) return true;
  const target = { ...home, destination: findDestination(home.root) };
  if (!path || !existsSync(path)) {
    if (hook.session && event !== 'stop') spool({ ...target, session: hook.session, event, lines: '' });
    return true;
  }
  const route = { ...target, path };
  for await (const { turns, bookmark, isLast } of readParts(path, loadBookmark(route), true)) {
    const session = hook.session ?? bookmark.state.session ?? sessionOfFile(path);
    for (const upload of uploadsOf(turns, { session }, isLast ? event : 'stop')) {
      spool({ ...upload, ...target });
    }
    saveBookmark(route, bookmark);
    // Lets the time limit's timer fire.
    await sleep(0);
    if (signal.aborted && !isLast) return false;
  }
  return true;
}

async function capture(hook: HookCapture, wait: boolean, signal: AbortSignal): Promise<string[]> {
  openHome();
  const isFull = listWaitingCaptures().length >= LIMITS.spooledCaptures;
  if (!isFull && !(await spoolNewTurns(hook, signal))) return [];
  const problems = await sendWaiting({ wait, signal });
  const full = `${LIMITS.spooledCaptures} captures wait in ${homePath('spool')}, which is the limit. Run \`sheaf up\`.`;
  return isFull ? [full, ...problems] : problems;
}

/** Captures with a long time limit: in the background after a hook ran out of time, or for `--wait`. */
export function finishCapture(hook: HookCapture, wait: boolean): Promise<string[]> {
  if (!mayCapture(hook.cwd)) return Promise.resolve([]);
  return capture(hook, wait, AbortSignal.timeout(BACKGROUND_LIMIT_MS));
}

/**
 * Captures what is new in a transcript, and returns what went wrong. Turns go to disk first and to the server
 * from there, so nothing is lost when it is away or the host kills the hook. It starts no server, and leaves
 * what it can't do in time to a process in the background.
 */
export async function captureFromHook(
  given: HookCapture,
  limitMs = TIME_LIMIT_MS[given.event],
): Promise<string[]> {
  const hook = { ...given, cwd: realPath(given.cwd), path: given.path && resolve(given.path) };
  if (!mayCapture(hook.cwd)) return [];
  const signal = AbortSignal.timeout(limitMs);
  // A summary may take a model's time, but after a plain turn the next prompt should find it stored.
  const work = capture(hook, hook.event === 'stop', signal);
  const late = once(signal, 'abort').then(() => []);
  const problems = await Promise.race([work, late]);
  if (!signal.aborted) return problems;
  const args = [MAIN_SCRIPT, 'ingest-transcript', '--finish', JSON.stringify(hook)];
  const env = { ...process.env, SHEAF_HOME: homePath() };
  spawn(process.execPath, args, { env, detached: true, windowsHide: true, stdio: 'ignore' }).unref();
  return [];
}

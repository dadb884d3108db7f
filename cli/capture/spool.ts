import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { isLoopback } from '../../worker/core/addresses';
import { asSheafError, messageOf } from '../../worker/core/errors';
import { parsedUrl, plainUrl } from '../client/address';
import type { Server } from '../client/connection';
import { ProjectClient } from '../client/project';
import { type Upload, uploadTurns } from '../client/sessions';
import { homePath, writePrivate } from '../home/home';
import { readEnrolment } from '../home/logins';
import { mayCapture } from '../home/off';
import { findServerIfUp } from '../servers';
import { listFolder } from '../system/paths';

const LOCAL = 'local';
/** Long enough for the local database's first start. */
const COMMAND_PATIENCE_MS = 20_000;

/** Redacted turns that wait on disk. It holds no token. */
interface Capture extends Upload {
  destination: string;
  root: string;
  project: string;
  cwd: string;
}

/** The server that a checkout's captures go to. The local one has no fixed URL. */
export function findDestination(root: string): string {
  const named = process.env.SHEAF_URL;
  return named ? (plainUrl(named) ?? named) : (readEnrolment(root) ?? LOCAL);
}

function isOnThisMachine(destination: string): boolean {
  return destination === LOCAL || isLoopback(parsedUrl(destination)?.hostname ?? '');
}

/** Turns go only to the server that their folder used when they were captured, unless both are local. */
function mayGo({ destination, root }: Capture): boolean {
  const now = findDestination(root);
  return now === destination || (isOnThisMachine(now) && isOnThisMachine(destination));
}

/** The oldest first. */
export function listWaitingCaptures(): string[] {
  const folder = homePath('spool');
  const names = listFolder(folder).filter((name) => name.endsWith('.json'));
  return names.sort().map((name) => homePath('spool', name));
}

let spooled = 0;

export function spool(capture: Capture): void {
  spooled += 1;
  const name = `${Date.now()}-${process.pid}-${String(spooled).padStart(6, '0')}.json`;
  writePrivate(homePath('spool', name), JSON.stringify(capture));
}

/** Keeps a capture that can never be sent out of the way of the others, and for the user to look at. */
function setAside(path: string): void {
  if (existsSync(path)) renameSync(path, `${path}.refused`);
}

function readCapture(path: string): Capture | undefined {
  try {
    const capture = JSON.parse(readFileSync(path, 'utf8'));
    if (typeof capture.root === 'string' && typeof capture.cwd === 'string') return capture;
  } catch {
    // It is broken, or another process has just sent it.
  }
  setAside(path);
  return undefined;
}

interface Sending {
  /** The server of a checkout, or nothing if it should not be tried now. */
  chooseServer(root: string): Promise<Server | undefined>;
  /** Whether to wait until the turns can be recalled. */
  wait: boolean;
  signal?: AbortSignal;
}

/**
 * Sends what waits, in order, and returns why any of it could not go. Several processes may do so at once,
 * because the server stores each turn once.
 */
async function sendSpool({ chooseServer, wait, signal }: Sending): Promise<string[]> {
  const problems = new Set<string>();
  const blocked = new Set<string>();
  for (const path of listWaitingCaptures()) {
    if (signal?.aborted) break;
    const capture = readCapture(path);
    if (!capture) continue;
    if (!mayCapture(capture.cwd)) {
      rmSync(path, { force: true });
      continue;
    }
    const queue = `${capture.destination} ${capture.project} ${capture.root}`;
    if (blocked.has(queue) || !mayGo(capture)) continue;
    try {
      const server = await chooseServer(capture.root);
      if (server) {
        await uploadTurns(new ProjectClient(server, capture.project), capture, { wait, signal });
        rmSync(path, { force: true });
      } else {
        blocked.add(queue);
      }
    } catch (error) {
      problems.add(messageOf(error));
      if (['invalid', 'too_large'].includes(asSheafError(error)?.code ?? '')) setAside(path);
      else blocked.add(queue);
    }
  }
  return [...problems];
}

/** Sends the captures that wait on disk to whichever of their servers answer, and returns what went wrong. */
export function sendWaiting(options: Omit<Sending, 'chooseServer'>): Promise<string[]> {
  return sendSpool({ ...options, chooseServer: findServerIfUp });
}

/** Sends a checkout's waiting captures before a command asks about them. What fails goes on waiting. */
export async function flushCheckout(root: string, server: Server): Promise<void> {
  if (listWaitingCaptures().length === 0) return;
  const chooseServer = async (other: string): Promise<Server | undefined> =>
    other === root ? server : undefined;
  await sendSpool({ chooseServer, wait: true, signal: AbortSignal.timeout(COMMAND_PATIENCE_MS) });
}

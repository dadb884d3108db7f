import type { Server } from '../client/connection';
import { runningServer } from '../local/background';
import { localToken } from '../local/home';
import { findServer, usesRemote } from '../workspace';
import { type Sending, sendSpool } from './spool';

/** A checkout's server if it is up. Starting the local one takes longer than a hook may. */
async function serverIfUp(root: string): Promise<Server | undefined> {
  if (usesRemote({ root })) return findServer({ root });
  const url = await runningServer();
  return url ? { url, token: localToken() } : undefined;
}

/** Sends the captures that wait on disk to whichever of their servers answer, and returns what went wrong. */
export function sendWaiting(options: Omit<Sending, 'serverOf'>): Promise<string[]> {
  return sendSpool({ ...options, serverOf: serverIfUp });
}

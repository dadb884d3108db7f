import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { homePath } from './home';

// A lock is a listening socket that tells whoever connects who holds it. It dies with its process,
// so it is never stale after `kill -9` or a reboot, and never names a reused process id.

export interface Holder {
  pid: number;
  /** Set by a server once it serves. */
  url?: string;
}

const LONGEST_SOCKET_PATH = 100;

function socketOf(name: string): string {
  const path = homePath('run', `${name}.sock`);
  const short = `sheaf-${createHash('sha256').update(path).digest('hex').slice(0, 24)}`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\${short}`;
  return Buffer.byteLength(path) <= LONGEST_SOCKET_PATH ? path : join(tmpdir(), `${short}.sock`);
}

export async function holderOf(name: string): Promise<Holder | undefined> {
  try {
    return JSON.parse(await text(connect(socketOf(name))));
  } catch {
    return undefined;
  }
}

/** Holds the lock until the process ends, or returns who holds it. `self` is read on each enquiry. */
export async function takeLock(name: string, self: Holder): Promise<Holder | undefined> {
  const holder = await holderOf(name);
  if (holder) return holder;
  const path = socketOf(name);
  const isFile = process.platform !== 'win32';
  const identity = (): number | undefined => (isFile ? statSync(path, { throwIfNoEntry: false })?.ino : 0);
  if (isFile) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    rmSync(path, { force: true });
  }
  const server = createServer((socket) => socket.on('error', () => {}).end(JSON.stringify(self))).unref();
  try {
    await once(server.listen(path), 'listening');
  } catch (error) {
    const rival = await holderOf(name);
    if (rival) return rival;
    throw error;
  }
  // Two starters can both find the lock free. The later one's socket stands, and the other steps back.
  const ours = identity();
  await sleep(50);
  return identity() === ours ? undefined : holderOf(name);
}

/** Ends the process that holds a lock, and says whether there was one. */
export async function stopHolder(name: string): Promise<boolean> {
  const holder = await holderOf(name);
  if (!holder) return false;
  process.kill(holder.pid);
  while ((await holderOf(name))?.pid === holder.pid) await sleep(25);
  return true;
}

import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listFolder } from '../system/paths';
import { shortHash } from '../system/short-hash';
import { type Build, THIS_BUILD } from './build';
import { homePath, readPrivateJson, writePrivate } from './home';

// A lock is a listening socket that tells whoever connects who holds it. It dies with its process,
// so it is never stale after `kill -9` or a reboot, and never names a reused process id.

export interface Holder {
  pid: number;
  /** Set by a server once it serves. */
  url?: string;
  /** A link's folder. */
  root?: string;
  /** Whether a link lets the edit tool write. */
  editable?: boolean;
}

export interface RunningHolder extends Holder {
  build: Build;
  /** Whether Sheaf started it, and so may replace it. One that a person started in a terminal is theirs. */
  isBackground: boolean;
}

interface LockOptions {
  /** Gives the lock up before the process ends. */
  signal?: AbortSignal;
  /** What a request to stop does, in place of ending the process. */
  onStop?(): void;
  /** Answers `askHolder`. */
  onRequest?(request: string, reply: (content: unknown) => Promise<void>): void;
}

const LONGEST_SOCKET_PATH = 100;
const ANSWER_MS = 2000;
const STOP_MS = 15_000;
const VIGIL_MS = 2000;

function socketOf(name: string): string {
  const path = homePath('run', `${name}.sock`);
  const short = `sheaf-${shortHash(path, 24)}`;
  if (process.platform === 'win32') return `\\\\.\\pipe\\${short}`;
  // Not TMPDIR, which differs between a shell and an agent that trims its environment.
  return Buffer.byteLength(path) <= LONGEST_SOCKET_PATH ? path : join('/tmp', `${short}.sock`);
}

/** A holder that is too busy to answer, or suspended, is known by the note that it left. */
function enquire(name: string, pidToStop?: number): Promise<RunningHolder | undefined> {
  const socket = connect(socketOf(name)).setEncoding('utf8').setTimeout(ANSWER_MS);
  return new Promise<RunningHolder | undefined>((resolve) => {
    let answer = '';
    socket.on('data', (chunk) => {
      answer += chunk;
      if (!answer.endsWith('\n')) return;
      const holder: RunningHolder = JSON.parse(answer);
      if (holder.pid === pidToStop) socket.write('stop', () => resolve(holder));
      else resolve(holder);
    });
    socket.on('timeout', () => resolve(readPrivateJson(homePath('run', `${name}.json`))));
    socket.on('error', () => {}).on('close', () => resolve(undefined));
  }).finally(() => socket.destroy());
}

export function findHolder(name: string): Promise<RunningHolder | undefined> {
  return enquire(name);
}

/** Sends a lock's holder one line, and waits for its reply. Nothing if it ends first, or is frozen. */
export function askHolder<Reply>(name: string, request: string): Promise<Reply | undefined> {
  const socket = connect(socketOf(name)).setEncoding('utf8');
  socket.setTimeout(STOP_MS, () => socket.destroy()).write(`${request}\n`);
  return new Promise<Reply | undefined>((resolve) => {
    let heard = '';
    socket.on('data', (chunk) => {
      // It has said who it is, so it is alive, and its reply may take any time.
      socket.setTimeout(0);
      heard += chunk;
    });
    socket
      .on('error', () => {})
      .on('close', () => resolve(JSON.parse(heard.split('\n')[1] || 'null') ?? undefined));
  });
}

/** Windows has no SIGTERM to catch, so the request to stop comes over the socket on every system. */
function answer(socket: Socket, holder: RunningHolder, { onStop, onRequest }: LockOptions): void {
  socket.unref().on('error', () => {});
  socket.setEncoding('utf8').once('data', (request: string) => {
    const reply = (content: unknown): Promise<void> =>
      new Promise((resolve) => socket.end(`${JSON.stringify(content)}\n`, resolve).once('close', resolve));
    if (request !== 'stop') onRequest ? onRequest(request.trim(), reply) : socket.end();
    else if (onStop) onStop();
    else process.emit('SIGTERM') || process.exit();
  });
  socket.write(`${JSON.stringify(holder)}\n`);
}

/** Holds the lock until the process ends, or returns who holds it. `self` is read on each enquiry. */
export async function takeLock(
  name: string,
  self: Holder,
  options: LockOptions = {},
): Promise<Holder | undefined> {
  const holder = await findHolder(name);
  if (holder) return holder;
  const path = socketOf(name);
  const isFile = process.platform !== 'win32';
  const identity = (): number | undefined => (isFile ? statSync(path, { throwIfNoEntry: false })?.ino : 0);
  if (isFile) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    rmSync(path, { force: true });
  }
  const about = { build: THIS_BUILD, isBackground: process.send !== undefined };
  const server = createServer((socket) => answer(socket, { ...self, ...about }, options)).unref();
  try {
    await once(server.listen(path), 'listening');
  } catch (error) {
    const rival = await findHolder(name);
    if (rival) return rival;
    throw error;
  }
  // Two starters can both find the lock free. The later one's socket stands, and the other steps back.
  const ours = identity();
  await sleep(50);
  if (identity() !== ours) return findHolder(name);
  const note = homePath('run', `${name}.json`);
  writePrivate(note, JSON.stringify({ ...self, ...about }));
  // With the data folder gone, no command can find this process. It must write nothing to a new one.
  const vigil = setInterval(() => {
    if (existsSync(note) && identity() === ours) return;
    // One link's lock may be lost while its process keeps the others.
    if (options.onStop && existsSync(homePath('format'))) return options.onStop();
    console.error(`sheaf: ${dirname(note)} was deleted or replaced, so this process ends.`);
    process.removeAllListeners('exit').exit(1);
  }, VIGIL_MS).unref();
  const release = (): void => {
    clearInterval(vigil);
    process.off('exit', release);
    // The files may be a later holder's by now.
    if (identity() !== ours) return;
    rmSync(note, { force: true });
    server.close();
  };
  process.once('exit', release);
  if (options.signal?.aborted) release();
  else options.signal?.addEventListener('abort', release);
  return undefined;
}

/** The links that are held now, each with the name of its lock. */
export function listHeldLinks(): Promise<(RunningHolder & { name: string })[]> {
  return listHolders(/^link-\w+\.json$/);
}

/** The background processes that hold links. */
export function listLinkHosts(): Promise<(RunningHolder & { name: string })[]> {
  return listHolders(/^links(-\w+)?\.json$/);
}

async function listHolders(notes: RegExp): Promise<(RunningHolder & { name: string })[]> {
  const files = listFolder(homePath('run'));
  const names = files.filter((file) => notes.test(file)).map((file) => basename(file, '.json'));
  const links = await Promise.all(
    names.map(async (name) => {
      const holder = await findHolder(name);
      return holder ? [{ ...holder, name }] : [];
    }),
  );
  return links.flat();
}

/** Stops the holder of a lock, if it is `pid` when one is given, and says whether there was one. */
export async function stopHolder(name: string, pid?: number): Promise<boolean> {
  const holder = await findHolder(name);
  if (!holder || (pid !== undefined && holder.pid !== pid)) return false;
  const deadline = Date.now() + STOP_MS;
  let current = await enquire(name, holder.pid);
  while (current?.pid === holder.pid) {
    if (Date.now() > deadline) process.kill(holder.pid, 'SIGKILL');
    await sleep(25);
    current = await findHolder(name);
  }
  return true;
}

import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SheafError } from '../../worker/core/errors';
import { openDatabase } from './database';
import { localEmbedder } from './embedder/service';
import { homePath, localToken, openHome } from './home';
import { type Holder, takeLock } from './lock';
import { relay } from './relay';
import { runWorker } from './workerd';

const LOOPBACK = '127.0.0.1';
const DEFAULT_PORT = 8317;
// The driver needs a connection string even when a binding answers it.
const BINDING_DB_URL = 'postgresql://sheaf:sheaf@database.invalid/sheaf';

export interface LocalServer {
  url: string;
  stop(): Promise<void>;
}

function configuredPort(): number {
  const port = Number(process.env.SHEAF_PORT || DEFAULT_PORT);
  if (Number.isInteger(port) && port >= 0 && port < 65_536) return port;
  throw new SheafError(
    'invalid',
    `SHEAF_PORT is "${process.env.SHEAF_PORT}". Set it to a port number, or to 0 for any free port.`,
  );
}

/** Tries for half a second, since the workerd of a killed server needs a moment to follow it. */
async function checkPortIsFree(host: string, port: number, tries = 5): Promise<void> {
  const probe = createServer();
  try {
    await once(probe.listen(port, host), 'listening');
    await once(probe.close(), 'close');
  } catch (error) {
    if (tries > 1) return sleep(100).then(() => checkPortIsFree(host, port, tries - 1));
    throw new SheafError(
      'conflict',
      (error as { code?: string }).code === 'EADDRINUSE'
        ? `Port ${port} is in use. Stop what is using it, or set SHEAF_PORT to another port.`
        : `Port ${port} of ${host} can't be opened (${messageOf(error)}). Check --host and SHEAF_PORT.`,
    );
  }
}

function workerVariables(): Record<string, string> {
  const settings = Object.entries(process.env).filter(([name, value]) => name.startsWith('SHEAF_') && value);
  return { ...Object.fromEntries(settings), SHEAF_TOKEN: localToken(), SHEAF_DB_URL: BINDING_DB_URL };
}

/** Where this machine reaches a server that listens on `host`. */
function urlOf(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `http://${LOOPBACK}:${port}`;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Starts the Worker and its database on this machine. It serves before the database has booted. */
export async function startServer(onCrash: () => void, host: string = LOOPBACK): Promise<LocalServer> {
  const port = configuredPort();
  openHome();
  const self: Holder = { pid: process.pid };
  // PGlite has no lock of its own, and two processes on one folder lose rows silently.
  const other = await takeLock('server', self);
  if (other) {
    throw new SheafError(
      'conflict',
      `A Sheaf server is already running on ${homePath()} (pid ${other.pid}${other.url ? `, ${other.url}` : ''}). Use it, run \`sheaf stop\`, or set SHEAF_HOME to another folder.`,
    );
  }
  await checkPortIsFree(host, port);

  const database = await openDatabase();
  const embedder = localEmbedder();
  const worker = await runWorker({
    port: host === LOOPBACK ? port : 0,
    folder: homePath('objects'),
    variables: workerVariables(),
    services: { ...database.services, EMBEDDER: embedder.answer },
    onCrash,
  });
  self.url = urlOf(host, host === LOOPBACK ? worker.port : await relay(host, port, worker.port));
  return {
    url: self.url,
    async stop() {
      await worker.stop();
      await embedder.close();
      await database.close();
    },
  };
}

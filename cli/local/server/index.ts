import { SheafError } from '../../../worker/core/errors';
import { currentSettings, homePath, localToken, openHome } from '../../home/home';
import { type Holder, takeLock } from '../../home/lock';
import { openDatabase } from '../database';
import { localEmbedder } from '../embedder/service';
import { checkPortIsFree, configuredPort, LOOPBACK } from '../port';
import { relay } from './relay';
import { runWorker } from './workerd';

// The driver needs a connection string even when a binding answers it.
const BINDING_DB_URL = 'postgresql://sheaf:sheaf@database.invalid/sheaf';

export interface LocalServer {
  url: string;
  stop(): Promise<void>;
}

function workerVariables(): Record<string, string> {
  return { ...currentSettings(), SHEAF_TOKEN: localToken(), SHEAF_DB_URL: BINDING_DB_URL };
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

import { SheafError } from '../../../worker/core/errors';
import { findDiskFault } from '../../home/disk';
import { currentSettings, homePath, localToken, openHome } from '../../home/home';
import { type Holder, takeLock } from '../../home/lock';
import { openDatabase } from '../database';
import { localEmbedder } from '../embedder/service';
import { configuredIdleMs } from '../idle';
import { ObjectBackups } from '../objects/backups';
import { describeDamage, findDamagedObjects } from '../objects/check';
import { checkPortIsFree, configuredPort, LOOPBACK } from '../port';
import { Supervisor } from '../workerd/supervisor';
import { openServices } from './services';
import { prepareWorker } from './worker';

// The driver needs a connection string even when a binding answers it.
const BINDING_DB_URL = 'postgresql://sheaf:sheaf@database.invalid/sheaf';

interface LocalServer {
  url: string;
  stop(): Promise<void>;
}

function workerVariables(): Record<string, string> {
  return { ...currentSettings(), SHEAF_TOKEN: localToken(), SHEAF_DB_URL: BINDING_DB_URL };
}

/** Why the objects' storage fails. workerd itself says only "internal error". */
async function explainObjects(): Promise<string | undefined> {
  return findDiskFault() ?? describeDamage(await findDamagedObjects());
}

/** Starts the Worker on this machine. Postgres and the embedder start when they are first used. */
export async function startServer(
  onGiveUp: (reason: string) => void,
  host: string = LOOPBACK,
): Promise<LocalServer> {
  const port = configuredPort();
  const idleMs = configuredIdleMs();
  openHome();
  const self: Holder = { pid: process.pid };
  // PGlite has no lock of its own, and two processes on one folder lose rows silently.
  const other = await takeLock('server', self, {
    onRequest: (_, reply) => database.findDamage().then((damage) => reply({ damage })),
  });
  if (other) {
    throw new SheafError(
      'conflict',
      `A Sheaf server is already running on ${homePath()} (pid ${other.pid}${other.url ? `, ${other.url}` : ''}). Use it, run \`sheaf stop\`, or set SHEAF_HOME to another folder.`,
    );
  }
  const database = openDatabase(idleMs);
  await checkPortIsFree(host, port);

  const embedder = localEmbedder(idleMs);
  const objectBackups = new ObjectBackups();
  const door = await openServices({
    DATABASE: database.answer,
    EMBEDDER: embedder.answer,
    async BACKUPS(body) {
      await Promise.all([database.removeFromBackups(JSON.parse(body)), objectBackups.dropOutdated()]);
      return { status: 200, json: {} };
    },
    EXAMINER: async () => ({ status: 200, json: { fault: await explainObjects() } }),
  });
  const launch = { ...prepareWorker(workerVariables(), door), host, port };
  const workerd: Supervisor = await Supervisor.start(launch, {
    // Commands wait for a server that has no URL.
    onChange(isUp) {
      self.url = isUp ? workerd.url : undefined;
    },
    onGiveUp,
  }).catch(async (error: unknown) => {
    const fault = await explainObjects().catch(() => undefined);
    throw fault ? new SheafError('unavailable', fault) : error;
  });
  self.url = workerd.url;
  objectBackups.follow();
  return {
    url: workerd.url,
    async stop() {
      await workerd.stop();
      door.close();
      await Promise.all([embedder.close(), database.close(), objectBackups.close()]);
    },
  };
}

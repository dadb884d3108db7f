import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SheafError } from '../../worker/core/errors';

export const LOOPBACK = '127.0.0.1';
const DEFAULT_PORT = 8317;

export function configuredPort(): number {
  const port = Number(process.env.SHEAF_PORT || DEFAULT_PORT);
  if (Number.isInteger(port) && port >= 0 && port < 65_536) return port;
  throw new SheafError(
    'invalid',
    `SHEAF_PORT is "${process.env.SHEAF_PORT}". Set it to a port number, or to 0 for any free port.`,
  );
}

export function addressOf(host: string, port: number): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Where this machine reaches a server that listens on `host`. */
export function urlOf(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `http://${LOOPBACK}:${port}`;
  return `http://${addressOf(host, port)}`;
}

/** Tries for a while, since a server that was killed, or whose data folder was deleted, takes a moment to go. */
export async function checkPortIsFree(host: string, port: number, tries = 25): Promise<void> {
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

import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { collectWhenQuiet } from '../../system/garbage';

const QUIET_MS = 10_000;

/** The local stand-in for a Cloudflare or outside service. It takes a request's body, and answers in JSON. */
export type Service = (body: string) => Promise<{ status: number; json: unknown }>;

/** Where the Worker's bindings go, and the headers that each must add. */
export interface ServiceDoor {
  names: string[];
  address: string;
  headersFor(name: string): { name: string; value: string }[];
  close(): void;
}

/**
 * Serves the Worker's bindings on loopback. One of them runs any SQL, and other users of the machine can
 * reach a port, so a request must carry a secret that only workerd is given.
 */
export async function openServices(services: Record<string, Service>): Promise<ServiceDoor> {
  const secret = randomBytes(24).toString('hex');

  const noteWork = collectWhenQuiet(QUIET_MS);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    noteWork();
    const given = Buffer.from(String(request.headers['x-sheaf-secret']));
    const isOurs = given.length === secret.length && timingSafeEqual(given, Buffer.from(secret));
    const service = isOurs ? services[String(request.headers['x-sheaf-service'])] : undefined;
    const { status, json } = service ? await service(await text(request)) : { status: 403, json: {} };
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
  }

  // No idle timeout: closing a connection just as workerd reuses it would fail that request.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    answer(request, response).catch(() => response.writeHead(500).end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    names: Object.keys(services),
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    headersFor: (name) => [
      { name: 'x-sheaf-secret', value: secret },
      { name: 'x-sheaf-service', value: name },
    ],
    close: () => server.close().closeAllConnections(),
  };
}

import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';

/**
 * Passes connections to `host` on to a port of 127.0.0.1, and returns the port that it listens on.
 * Miniflare opens its own control port on whatever host it serves, so it is only ever given loopback.
 */
export async function relay(host: string, port: number, target: number): Promise<number> {
  const options = { allowHalfOpen: true, noDelay: true };
  const server = createServer(options, (outer) => {
    const inner = connect({ ...options, host: '127.0.0.1', port: target });
    outer.on('error', () => inner.destroy());
    inner.on('error', () => outer.destroy());
    outer.pipe(inner).pipe(outer);
  });
  await once(server.listen(port, host), 'listening');
  return (server.address() as AddressInfo).port;
}

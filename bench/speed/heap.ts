import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import WebSocket from 'ws';

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** The heap of the Worker's isolate, which holds the Codebase object, through workerd's inspector. */
export class HeapProbe {
  readonly #socket: WebSocket;
  readonly #waiting = new Map<number, (result: Record<string, number>) => void>();
  #nextId = 1;

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.on('message', (message) => {
      const { id, result } = JSON.parse(String(message));
      this.#waiting.get(id)?.(result);
      this.#waiting.delete(id);
    });
  }

  static async connect(port: number): Promise<HeapProbe> {
    const listing = await (await fetch(`http://127.0.0.1:${port}/json`)).text();
    const targets: { id: string; webSocketDebuggerUrl: string }[] = JSON.parse(listing);
    const worker = targets.find(({ id }) => id.endsWith('sheaf'));
    if (!worker) throw new Error(`The inspector does not list the Worker: ${listing}`);
    const socket = new WebSocket(worker.webSocketDebuggerUrl);
    await once(socket, 'open');
    return new HeapProbe(socket);
  }

  /** In MB, with whatever garbage has not been collected yet. */
  async megabytes(): Promise<number> {
    const { usedSize = Number.NaN, backingStorageSize = 0 } = await this.#call('Runtime.getHeapUsage');
    return (usedSize + backingStorageSize) / 2 ** 20;
  }

  /** In MB, after the full collection that a heap snapshot starts with. */
  async liveMegabytes(): Promise<number> {
    await this.#call('HeapProfiler.takeHeapSnapshot');
    return this.megabytes();
  }

  close(): void {
    this.#socket.terminate();
  }

  #call(method: string): Promise<Record<string, number>> {
    const id = this.#nextId++;
    this.#socket.send(JSON.stringify({ id, method }));
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }
}

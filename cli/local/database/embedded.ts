import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../../system/package-files';
import type { Postgres, QueryResult } from './postgres';
import type { ThreadReply } from './thread';

/** PGlite in `folder`, on a thread of its own because it blocks. The caller holds the server's lock. */
export function embeddedPostgres(folder: string): Postgres {
  const thread = new Worker(packageFile('dist/cli/postgres-thread.mjs'), { workerData: folder });
  const waiting = new Map<number, (reply: ThreadReply) => void>();
  let nextId = 0;
  let failure: Error | undefined;

  thread.on('message', (reply: ThreadReply) => waiting.get(reply.id)?.(reply));
  thread.on('error', (error: Error) => {
    failure = error;
    for (const [id, settle] of waiting) settle({ id, error: { message: error.message } });
  });

  return {
    transaction(queries) {
      if (failure) return Promise.reject(failure);
      const id = nextId++;
      return new Promise<QueryResult[]>((resolve, reject) => {
        waiting.set(id, (reply) => {
          waiting.delete(id);
          if ('results' in reply) resolve(reply.results);
          else reject(Object.assign(new Error(), reply.error));
        });
        thread.postMessage({ id, queries });
      });
    },
    async close() {
      if (failure) return;
      thread.postMessage('close');
      await once(thread, 'exit');
    },
  };
}

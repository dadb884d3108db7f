import { parentPort, workerData } from 'node:worker_threads';
import { shareCompileLock } from './grammar';
import { type Parsed, type ParseJob, runJob } from './job';
import type { ThreadData } from './parse-thread';

const { position, compileLock }: ThreadData = workerData;
shareCompileLock(compileLock);

parentPort?.on('message', async (jobs: ParseJob[]) => {
  const results: Parsed[] = [];
  for (const job of jobs) {
    Atomics.store(position, 0, results.length);
    results.push(await runJob(job));
  }
  parentPort?.postMessage(results);
});

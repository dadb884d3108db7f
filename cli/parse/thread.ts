import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../worker/core/errors';
import { formatBytes, LIMITS } from '../../worker/core/limits';
import { decodeText } from './decode';
import { bareFacts, extractFacts } from './extract';

export interface ParseJob {
  path: string;
  bytes: Uint8Array;
}

export interface Parsed {
  /** As JSON. */
  facts: string;
  /** Why the file is only listed. */
  skipped?: string;
}

async function parse({ path, bytes }: ParseJob): Promise<Parsed> {
  const source = decodeText(Buffer.from(bytes)) ?? '';
  try {
    const facts = JSON.stringify(await extractFacts(path, source));
    if (Buffer.byteLength(facts) <= LIMITS.factsBytes) return { facts };
    throw new Error(`its facts are over ${formatBytes(LIMITS.factsBytes)}`);
  } catch (error) {
    return { facts: JSON.stringify(bareFacts(source)), skipped: messageOf(error) };
  }
}

parentPort?.on('message', async (job: ParseJob) => parentPort?.postMessage(await parse(job)));

import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../worker/core/errors';
import { isCode } from '../../worker/core/file-roles';
import { formatBytes, LIMITS } from '../../worker/core/limits';
import { decodeText } from './decode';
import { bareFacts, extractFacts } from './extract';
import { searchTermsOf } from './search-terms';

export interface ParseJob {
  path: string;
  bytes: Uint8Array;
}

export interface Parsed {
  /** As JSON, then a tab and the search terms. */
  facts: string;
  /** Why the file is only listed. */
  skipped?: string;
}

async function parse({ path, bytes }: ParseJob): Promise<Parsed> {
  const source = decodeText(Buffer.from(bytes));
  if (source === undefined) return { facts: JSON.stringify({ ...bareFacts(''), nature: 'binary' }) };
  try {
    const extracted = await extractFacts(path, source);
    const facts = `${JSON.stringify(extracted)}\t${searchTermsOf(path, source, extracted)}`;
    if (extracted.nature === 'minified' && isCode(path)) return { facts, skipped: 'minified' };
    if (Buffer.byteLength(facts) <= LIMITS.factsBytes) return { facts };
    throw new Error(`its facts are over ${formatBytes(LIMITS.factsBytes)}`);
  } catch (error) {
    return { facts: JSON.stringify(bareFacts(source)), skipped: messageOf(error) };
  }
}

parentPort?.on('message', async (job: ParseJob) => parentPort?.postMessage(await parse(job)));

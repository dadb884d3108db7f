import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../package-files';
import type { Parsed, ParseJob } from './thread';

/** Set by the build from the extractor's own code, so facts of another extractor are never reused. */
export const EXTRACTOR_VERSION: string =
  (globalThis as { SHEAF_EXTRACTOR?: string }).SHEAF_EXTRACTOR ?? 'source';

/** Threads that parse files. They start when first needed, and don't keep the process alive. */
export class ParsePool {
  readonly size: number = Math.min(availableParallelism(), 8);
  readonly #idle: Worker[] = [];

  /** The caller keeps at most `size` of these under way. */
  async parse(job: ParseJob): Promise<Parsed> {
    const thread = this.#idle.pop() ?? new Worker(packageFile('dist/cli/parse-thread.js'));
    thread.ref();
    thread.postMessage(job);
    const [parsed] = await once(thread, 'message');
    thread.unref();
    this.#idle.push(thread);
    return parsed;
  }
}

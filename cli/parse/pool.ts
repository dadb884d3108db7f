import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { SheafError } from '../../worker/core/errors';
import { packageFile } from '../system/package-files';
import type { Parsed, ParseJob } from './job';
import { type Casualty, ParseThread, type ThreadOptions } from './parse-thread';

/** Longer than the parser's own deadline, which ends most hangs without the loss of a thread. */
const DEADLINE_MS = 15_000;
const MOST_THREADS = 6;
/** A thread costs about as much to start as this much source costs to parse. */
const BYTES_PER_THREAD = 300_000;
const BATCH_BYTES = 200_000;
const BATCH_FILES = 100;
/** One thread stays this long after the last job, so that the next save does not wait for a grammar. */
const IDLE_MS = 20_000;
/** How long the others stay, and one that has parsed so much that it has grown. */
const SPARE_MS = 1000;
const GROWN_FILES = 500;

/**
 * Threads that parse files, for any number of checkouts. They start when needed and end when idle, since
 * WebAssembly memory never shrinks. One that crashes or hangs costs only that file.
 */
export class ParsePool {
  readonly #options: ThreadOptions;
  readonly #idle: ParseThread[] = [];
  /** Batches that wait for a thread, first come first served, so a save never waits for another's whole sync. */
  readonly #waiting: (() => void)[] = [];
  #free = Math.min(availableParallelism(), MOST_THREADS);
  #parsed = 0;
  #timers: NodeJS.Timeout[] = [];

  constructor({ script = packageFile('dist/cli/parse-thread.js'), deadlineMs = DEADLINE_MS } = {}) {
    this.#options = { script, deadlineMs, compileLock: new Int32Array(new SharedArrayBuffer(4)) };
  }

  /** Starts two threads now, so that they are ready when the jobs are. */
  prepare(): void {
    while (this.#idle.length < Math.min(availableParallelism(), 2))
      this.#idle.push(new ParseThread(this.#options));
    this.#endAfter(IDLE_MS);
  }

  /** Parses every job, and hands over the results in batches. A thread waits while `take` does. */
  async parse(jobs: ParseJob[], take: (results: Parsed[]) => unknown): Promise<void> {
    // The largest go first, so that the threads finish together.
    const queue = jobs.toSorted((left, right) => left.size - right.size);
    const bytes = jobs.reduce((sum, { size }) => sum + size, 1);
    const count = Math.min(Math.ceil(bytes / BYTES_PER_THREAD), availableParallelism(), MOST_THREADS);
    if (bytes > BYTES_PER_THREAD) economiseCompiler();
    const work = async (): Promise<void> => {
      try {
        while (queue.length > 0) await take(await this.#runInTurn(nextBatch(queue)));
      } finally {
        queue.length = 0;
      }
    };
    const outcomes = await Promise.allSettled(Array.from({ length: count }, work));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  async #runInTurn(batch: ParseJob[]): Promise<Parsed[]> {
    if (this.#free > 0) this.#free -= 1;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await this.#run(batch);
    } finally {
      this.#parsed += batch.length;
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free += 1;
      this.#endAfter(SPARE_MS);
    }
  }

  #endAfter(spareMs: number): void {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers = [
      setTimeout(() => this.#release(this.#parsed < GROWN_FILES ? 1 : 0), spareMs).unref(),
      setTimeout(() => this.#release(0), IDLE_MS).unref(),
    ];
  }

  #release(kept: number): void {
    for (const thread of this.#idle.splice(kept)) thread.close();
    if (kept === 0) this.#parsed = 0;
  }

  async #run(batch: ParseJob[]): Promise<Parsed[]> {
    if (batch.length === 0) return [];
    const outcome = await this.#attempt(batch, this.#idle.pop());
    if (Array.isArray(outcome)) return outcome;
    const others = await this.#run(batch.filter((_, index) => index !== outcome.index));
    return [...others, ...(await this.#settle(batch[outcome.index] as ParseJob, outcome))];
  }

  /** A crash may be the doing of an earlier file, so it counts only if it happens on a new thread too. */
  async #settle(job: ParseJob, { cause }: Casualty): Promise<Parsed[]> {
    const again = cause === 'crash' ? await this.#attempt([job]) : undefined;
    if (Array.isArray(again)) return again;
    const skip = cause === 'crash' ? 'it crashes the parser' : 'it makes the parser hang';
    const listed = await this.#attempt([{ ...job, skip }], this.#idle.pop());
    if (Array.isArray(listed)) return listed;
    throw new SheafError('internal', `Can't read ${job.path}: ${skip}. Add it to "exclude" in .sheaf.json.`);
  }

  async #attempt(batch: ParseJob[], thread = new ParseThread(this.#options)): Promise<Parsed[] | Casualty> {
    const outcome = await thread.run(batch);
    if (Array.isArray(outcome)) this.#idle.push(thread);
    return outcome;
  }
}

/**
 * Each thread optimises the same extractor anew, which by default takes a third of a sync's CPU time. It is
 * done this late because V8 refuses all cached bytecode once a flag has changed.
 */
function economiseCompiler(): void {
  setFlagsFromString('--no-turbo-inlining');
  // Later versions have no such flag.
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--interrupt-budget=1000000');
}

function nextBatch(queue: ParseJob[]): ParseJob[] {
  const batch: ParseJob[] = [];
  let bytes = 0;
  while (bytes < BATCH_BYTES && batch.length < BATCH_FILES) {
    const job = queue.pop();
    if (!job) break;
    batch.push(job);
    bytes += job.size;
  }
  return batch;
}

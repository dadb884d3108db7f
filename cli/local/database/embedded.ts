import { Worker } from 'node:worker_threads';
import { STORE_FAULT } from '../../../worker/core/errors';
import { findDiskFault } from '../../home/disk';
import { packageFile } from '../../system/package-files';
import { configuredIdleMs, Sleeper } from '../idle';
import type { Postgres, Query, QueryResult } from './postgres';
import type { Failure, ThreadReply } from './thread';

/** A start takes a second of CPU, so one that failed is not tried again for every query. */
const RETRY_MS = 2000;
/** Postgres's codes for damaged data, a damaged index and a file that is missing. */
const DAMAGE = new Set<unknown>(['XX001', 'XX002', '58P01']);
/** The classes of its errors that come from the machine, and not from a query. */
const SYSTEM = /^(53|58|XX)/;

/** An error about the store itself, whose message the Worker passes on as it is. */
export class StoreFault extends Error {
  readonly code = STORE_FAULT;

  constructor(
    message: string,
    readonly isDamage = false,
  ) {
    super(message);
  }
}

/** One run of PGlite, on a thread of its own because it blocks. */
class Run {
  readonly ended: Promise<unknown>;
  readonly #thread: Worker;
  readonly #waiting = new Map<number, (reply: ThreadReply) => void>();
  #nextId = 0;
  #failure?: Failure;

  constructor(folder: string, onEnd: () => void) {
    this.#thread = new Worker(packageFile('dist/cli/postgres-thread.mjs'), { workerData: folder });
    this.#thread.on('message', (reply: ThreadReply) => this.#waiting.get(reply.id)?.(reply));
    this.#thread.on('error', (error: Error & Partial<Failure>) => {
      this.#failure = { message: error.message, code: error.code, stage: error.stage ?? 'running' };
    });
    this.ended = new Promise((resolve) => this.#thread.once('exit', resolve)).then(() => {
      const error = this.#failure ?? { message: 'Postgres stopped', stage: 'running' };
      this.#failure = error;
      onEnd();
      for (const [id, settle] of this.#waiting) settle({ id, error });
    });
  }

  ask(queries: Query[]): Promise<ThreadReply> {
    const id = this.#nextId++;
    if (this.#failure) return Promise.resolve({ id, error: this.#failure });
    return new Promise<ThreadReply>((resolve) => {
      this.#waiting.set(id, resolve);
      this.#thread.postMessage({ id, queries });
    }).finally(() => this.#waiting.delete(id));
  }

  close(): Promise<unknown> {
    this.#thread.postMessage('close');
    return this.ended;
  }
}

/**
 * PGlite in `folder`. It starts on the first query, ends when idle, and starts again after a failure, as
 * Postgres does after a crash. The caller holds the server's lock.
 */
class EmbeddedPostgres implements Postgres {
  readonly #folder: string;
  readonly #sleeper: Sleeper;
  #run?: Run;
  /** Two runs on one folder would lose rows, so a new one waits for the last to be gone. */
  #closing?: Promise<unknown>;
  #refusal?: { error: Error; until: number };

  constructor(folder: string, idleMs: number) {
    this.#folder = folder;
    this.#sleeper = new Sleeper(idleMs, () => this.close());
  }

  async transaction(queries: Query[]): Promise<QueryResult[]> {
    if (this.#refusal && Date.now() < this.#refusal.until) throw this.#refusal.error;
    const reply = await this.#sleeper.stayAwakeFor(async () => {
      await this.#closing;
      this.#run ??= new Run(this.#folder, () => {
        this.#run = undefined;
      });
      return this.#run.ask(queries);
    });
    if ('results' in reply) return reply.results;
    const error = this.#explain(reply.error);
    const isDamage = error instanceof StoreFault && error.isDamage;
    if (isDamage && reply.error.stage) this.#refusal = { error, until: Date.now() + RETRY_MS };
    throw error;
  }

  async close(): Promise<void> {
    this.#closing = this.#run?.close();
    await this.#closing;
  }

  #explain({ message, code, stage }: Failure): Error {
    const full = (stage || SYSTEM.test(code ?? '')) && findDiskFault();
    if (full) return new StoreFault(full);
    if (code === STORE_FAULT) return new StoreFault(message, true);
    if (stage !== 'opening' && !DAMAGE.has(code)) return Object.assign(new Error(message), { code });
    const cause = stage ? 'Postgres does not start on it' : message;
    return new StoreFault(
      `The memory database in ${this.#folder} is damaged (${cause}). Run \`sheaf restore\`, which keeps the damaged copy.`,
      true,
    );
  }
}

export function embeddedPostgres(folder: string, idleMs: number = configuredIdleMs()): Postgres {
  return new EmbeddedPostgres(folder, idleMs);
}

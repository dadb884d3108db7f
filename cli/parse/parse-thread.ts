import { Worker } from 'node:worker_threads';
import { asSheafError, messageOf, SheafError } from '../../worker/core/errors';
import { deadlineIn } from './deadline';
import type { Parsed, ParseJob } from './job';

const NOT_STARTED = -1;
const CHECKS_PER_DEADLINE = 10;

/** Memory that a thread shares with its owner. */
export interface ThreadData {
  /** Which job of its batch the thread is on. It can be read while the thread hangs, and after it dies. */
  position: Int32Array;
  compileLock: Int32Array;
}

export interface ThreadOptions {
  script: string;
  /** How long one file may take before its thread is ended. */
  deadlineMs: number;
  compileLock: Int32Array;
}

/** The job that ended a thread. */
export interface Casualty {
  index: number;
  cause: 'hang' | 'crash';
}

/** One thread that parses batches of files. It doesn't keep the process alive while it is idle. */
export class ParseThread {
  readonly #worker: Worker;
  readonly #deadlineMs: number;
  readonly #position = new Int32Array(new SharedArrayBuffer(4));
  /** Resolves with the cause, when the thread is gone. */
  readonly #ended: Promise<unknown>;
  #onEnd?: (cause: unknown) => void;
  #isEnded = false;

  constructor({ script, deadlineMs, compileLock }: ThreadOptions) {
    const workerData: ThreadData = { position: this.#position, compileLock };
    this.#deadlineMs = deadlineMs;
    this.#worker = new Worker(script, { workerData, resourceLimits: { maxOldGenerationSizeMb: 1024 } });
    this.#ended = new Promise((resolve) => this.#worker.on('error', resolve).once('exit', resolve));
    this.#ended.then((cause) => {
      this.#isEnded = true;
      this.#onEnd?.(cause);
    });
    this.#worker.unref();
  }

  /** After a casualty the thread is gone. Throws when the fault is not a file's. */
  async run(jobs: ParseJob[]): Promise<Parsed[] | Casualty> {
    if (this.#isEnded) throw failure(await this.#ended);
    Atomics.store(this.#position, 0, NOT_STARTED);
    let watchdog: NodeJS.Timeout | undefined;
    return new Promise<Parsed[] | Casualty>((resolve, reject) => {
      watchdog = this.#watch((index) => {
        resolve({ index, cause: 'hang' });
        this.close();
      });
      this.#onEnd = (cause) => {
        const index = Atomics.load(this.#position, 0);
        if (index === NOT_STARTED || asSheafError(cause)) reject(failure(cause));
        else resolve({ index, cause: 'crash' });
      };
      this.#worker.once('message', resolve).postMessage(jobs);
    }).finally(() => {
      clearInterval(watchdog);
      this.#worker.unref();
    });
  }

  close(): void {
    this.#worker.terminate();
  }

  #watch(onHang: (index: number) => void): NodeJS.Timeout {
    let last = NOT_STARTED;
    let isOverdue = deadlineIn(this.#deadlineMs);
    return setInterval(() => {
      const index = Atomics.load(this.#position, 0);
      if (index !== last) isOverdue = deadlineIn(this.#deadlineMs);
      else if (index !== NOT_STARTED && isOverdue()) onHang(index);
      last = index;
    }, this.#deadlineMs / CHECKS_PER_DEADLINE);
  }
}

function failure(cause: unknown): SheafError {
  return (
    asSheafError(cause) ??
    new SheafError('internal', `The parser can't start (${messageOf(cause)}). Install Sheaf again.`)
  );
}

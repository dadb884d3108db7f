import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packageFile } from '../../system/package-files';
import { Sleeper } from '../idle';
import type { Purpose } from './model';

interface Job {
  text: string;
  purpose: Purpose;
  resolve(vector: Float32Array): void;
  reject(error: unknown): void;
}

/** Runs the model in `folder` on a thread, one text at a time. A query goes before any memory that waits. */
export class ModelRunner {
  readonly #folder: string;
  readonly #waiting: Record<Purpose, Job[]> = { query: [], memory: [] };
  #thread: Worker | undefined;
  #isWorking = false;
  readonly #sleeper: Sleeper;

  /** The thread ends after `idleMs` without work, which alone gives the model's memory back. */
  constructor(folder: string, idleMs: number) {
    this.#sleeper = new Sleeper(idleMs, () => this.close());
    this.#folder = folder;
  }

  embed(text: string, purpose: Purpose): Promise<Float32Array> {
    return new Promise((resolve, reject) => {
      this.#waiting[purpose].push({ text, purpose, resolve, reject });
      if (!this.#isWorking) void this.#sleeper.stayAwakeFor(() => this.#work());
    });
  }

  async #work(): Promise<void> {
    const { query, memory } = this.#waiting;
    this.#isWorking = true;
    for (let job = query.shift() ?? memory.shift(); job; job = query.shift() ?? memory.shift()) {
      try {
        this.#thread ??= new Worker(packageFile('dist/cli/embedder-thread.mjs'), {
          workerData: this.#folder,
        });
        this.#thread.postMessage({ text: job.text, purpose: job.purpose });
        job.resolve((await once(this.#thread, 'message'))[0]);
      } catch (error) {
        this.#thread = undefined;
        for (const failed of [job, ...query.splice(0), ...memory.splice(0)]) failed.reject(error);
      }
    }
    this.#isWorking = false;
  }

  async close(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await thread?.terminate();
  }
}

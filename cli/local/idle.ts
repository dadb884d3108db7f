import { SheafError } from '../../worker/core/errors';

const IDLE_SECONDS = 40;
const IN_DEMAND_FACTOR = 15;
const MOST_IDLE_SECONDS = 24 * 3600;

/** How long Postgres and the embedder stay in memory with nothing to do. */
export function configuredIdleMs(): number {
  const given = process.env.SHEAF_IDLE_SECONDS;
  const seconds = Number(given || IDLE_SECONDS);
  if (seconds > 0 && seconds <= MOST_IDLE_SECONDS) return seconds * 1000;
  throw new SheafError(
    'invalid',
    `SHEAF_IDLE_SECONDS is "${given}". Set it to a number above 0, and at most ${MOST_IDLE_SECONDS}.`,
  );
}

/**
 * Calls `sleep` when something that is costly to start has had no work for a while. What is woken again soon
 * after it slept is in a conversation with pauses, and then stays much longer, so that few turns wait for it.
 */
export class Sleeper {
  readonly #idleMs: number;
  readonly #sleep: () => unknown;
  #timer?: NodeJS.Timeout;
  #sleptAt?: number;
  #isInDemand = false;
  #busy = 0;

  constructor(idleMs: number, sleep: () => unknown) {
    this.#idleMs = idleMs;
    this.#sleep = sleep;
  }

  async stayAwakeFor<Result>(work: () => Promise<Result>): Promise<Result> {
    const longMs = this.#idleMs * IN_DEMAND_FACTOR;
    if (this.#sleptAt !== undefined) this.#isInDemand = Date.now() - this.#sleptAt < longMs;
    this.#sleptAt = undefined;
    this.#busy += 1;
    clearTimeout(this.#timer);
    try {
      return await work();
    } finally {
      this.#busy -= 1;
      if (this.#busy === 0) this.#sleepAfter(this.#isInDemand ? longMs : this.#idleMs);
    }
  }

  #sleepAfter(delay: number): void {
    this.#timer = setTimeout(() => {
      this.#sleptAt = Date.now();
      this.#sleep();
    }, delay).unref();
  }
}

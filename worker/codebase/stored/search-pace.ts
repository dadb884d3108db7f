import { SheafError } from '../../core/errors';
import { LIMITS } from '../../core/limits';

/** About 20 ms of the costliest search. It counts work, because a Worker's clock stands still until it waits. */
const LEAST_SLICE = 4_000_000;
/** Work is counted at its worst, and mostly takes far less. So slices grow while they are quick. */
const MOST_SLICE = 16 * LEAST_SLICE;
const SLICE_MS = 20;

/** Ends a search at its deadline. */
export class Overdue extends SheafError {}

/** Lets other queries run during a long search, and ends it at its deadline. */
export class SearchPace {
  readonly #seconds: number;
  readonly #deadline: number;
  #slice = LEAST_SLICE;
  #pausedAt = Date.now();
  #work = 0;

  constructor(seconds: number = LIMITS.searchSeconds) {
    this.#seconds = seconds;
    this.#deadline = Date.now() + seconds * 1000;
  }

  /** Says whether it is time to pause. */
  spend(work: number): boolean {
    this.#work += work;
    return this.#work > this.#slice;
  }

  async pause(): Promise<void> {
    this.#work = 0;
    await scheduler.wait(0);
    const ms = Date.now() - this.#pausedAt;
    this.#pausedAt += ms;
    this.#slice = Math.max(LEAST_SLICE, Math.min(MOST_SLICE, this.#slice * Math.min(2, SLICE_MS / ms)));
    if (this.#pausedAt <= this.#deadline) return;
    throw new Overdue('invalid', `The search took over ${this.#seconds} s. Narrow it with glob.`);
  }
}

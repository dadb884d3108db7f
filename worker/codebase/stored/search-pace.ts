import { SheafError } from '../../core/errors';
import { LIMITS } from '../../core/limits';

/** About 20 ms of the costliest search. It counts work, because a Worker's clock stands still until it waits. */
const WORK_BETWEEN_PAUSES = 4_000_000;

/** Lets other queries run during a long search, and ends it at its deadline. */
export class SearchPace {
  readonly #deadline = Date.now() + LIMITS.searchSeconds * 1000;
  #work = 0;

  /** Says whether it is time to pause. */
  spend(work: number): boolean {
    this.#work += work;
    return this.#work > WORK_BETWEEN_PAUSES;
  }

  async pause(): Promise<void> {
    this.#work = 0;
    await scheduler.wait(0);
    if (Date.now() <= this.#deadline) return;
    throw new SheafError(
      'invalid',
      `The search took over ${LIMITS.searchSeconds} s. Simplify the regex, or narrow it with glob.`,
    );
  }
}

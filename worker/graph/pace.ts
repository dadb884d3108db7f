// The graph is synchronous, and one thread serves every request. So long work runs in slices: at a checkpoint
// it is abandoned, and after a rest it runs again, skipping what is done. Work is counted and not timed, because
// a Worker's clock stands still while it computes. One unit is about the cost of parsing a character of facts.

/** What some steps cost, in units of work. */
export const COST = { lookup: 4000, site: 400, symbol: 100, row: 60 };

export interface PaceLimits {
  /** The work between two rests. */
  slice: number;
  /** The work after which a query reads no more files. */
  work: number;
}

/** On a laptop a slice takes some 30 ms, and the whole some 20 s. */
const LIMITS: PaceLimits = { slice: 1_000_000, work: 700_000_000 };
/** The share of more work that a stopped query has for putting together what it has read. */
const GRACE = 0.1;
const PAUSE = Symbol('pause');

/** The one piece of paced work that is running now. */
let running: Run | undefined;

interface Run {
  pace: Pace;
  slice: number;
  /** Where this slice ends. Set at its first step forward, so that repeating what is done can't use it up. */
  end?: number;
  started: number;
  /** The results of each `stepwise` so far, and how many of them this slice has reached. */
  steps: unknown[][];
  reached: number;
  isInStep: boolean;
}

/** One query's share of the thread. */
export class Pace {
  spent = 0;
  readonly #rest: () => Promise<unknown>;
  readonly #limits: PaceLimits;
  #restedAt = 0;
  #stoppedAt: number | undefined;

  /** `rest` lets other requests run. */
  constructor(rest: () => Promise<unknown>, limits = LIMITS) {
    this.#rest = rest;
    this.#limits = limits;
  }

  /** Whether some work was left undone, so that an empty result proves nothing. */
  get isStopped(): boolean {
    return this.#stoppedAt !== undefined;
  }

  /** `work` may be run several times, so it must change nothing but the graph's caches. */
  async run<Result>(work: () => Result): Promise<Result> {
    const run: Run = {
      pace: this,
      slice: this.#limits.slice,
      started: 0,
      steps: [],
      reached: 0,
      isInStep: false,
    };
    while (true) {
      if (this.spent - this.#restedAt >= this.#limits.slice) {
        await this.#rest();
        this.#restedAt = this.spent;
      }
      running = Object.assign(run, { end: undefined, started: this.spent, reached: 0, isInStep: false });
      try {
        return work();
      } catch (error) {
        if (error !== PAUSE) throw error;
      } finally {
        running = undefined;
      }
    }
  }

  /** Whether the deadline allows more work. */
  allows(isAssembling: boolean): boolean {
    if (this.spent > this.#limits.work) this.#stoppedAt ??= this.spent;
    if (this.#stoppedAt === undefined) return true;
    return isAssembling && this.spent - this.#stoppedAt < this.#limits.work * GRACE;
  }
}

export function spend(units: number): void {
  if (running) running.pace.spent += units;
}

/** Whether what the graph says now is complete, and so may be cached. */
export function isWhole(): boolean {
  return !running?.pace.isStopped;
}

/** To be called when a cache is emptied. Work that outgrows its cache could otherwise start over for ever. */
export function widenSlice(): void {
  if (running) running.slice *= 2;
}

function checkpoint({ pace, end = Infinity }: Run, isAssembling: boolean): boolean {
  if (!pace.allows(isAssembling)) return false;
  if (pace.spent >= end) throw PAUSE;
  return true;
}

/** A slice is at least as long as the work that it repeated, so repeating is never most of a query. */
function noteProgress(run: Run): void {
  run.end ??= run.pace.spent + Math.max(run.slice, run.pace.spent - run.started);
}

/** A checkpoint before a step whose result will be cached. False after the deadline. */
export function mayGoOn(): boolean {
  if (!running) return true;
  noteProgress(running);
  return checkpoint(running, false);
}

/** A pass over files that remembers where it is, so that any query can carry it on. `visit` has no checkpoint. */
export class Scan<Item> {
  #items: Item[];
  readonly #visit: (item: Item) => void;
  #next = 0;

  constructor(items: Item[], visit: (item: Item) => void) {
    this.#items = items;
    this.#visit = visit;
  }

  /** Goes on to the end, or to the deadline unless a part would be of no use. */
  finish({ whole = false } = {}): void {
    for (; this.#next < this.#items.length; this.#next += 1) {
      if (!mayGoOn() && !whole) return;
      this.#visit(this.#items[this.#next] as Item);
    }
    this.#items = [];
  }
}

/**
 * `flatMap`, with a checkpoint before each item. Its results outlast a pause, and are found again by the order
 * of the calls. So it belongs in a query's own code, and never behind a cache that could skip it.
 */
export function stepwise<Item, Result>(items: Item[], step: (item: Item) => Result[]): Result[] {
  const run = running;
  if (!run || run.isInStep) return items.flatMap((item) => step(item));
  const results = (run.steps[run.reached] ?? []) as Result[][];
  run.steps[run.reached++] = results;
  run.isInStep = true;
  while (results.length < items.length && checkpoint(run, true)) {
    results.push(step(items[results.length] as Item));
    noteProgress(run);
  }
  run.isInStep = false;
  return results.flat();
}

/** Runs `work` once all that was given before it has ended, whether that failed or not. */
export type Queue = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** A new queue, which runs work one at a time. */
export function inTurn(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}

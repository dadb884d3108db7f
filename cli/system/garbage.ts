import { Session } from 'node:inspector';

/**
 * V8 collects only when a heap is about to grow, so a thread that has gone quiet keeps its garbage. Returns a
 * function to call on each piece of work. Each of `delays` after the last, this thread's memory is given back.
 */
export function collectWhenQuiet(...delays: number[]): () => void {
  // The other way to ask is a V8 flag, and a changed flag voids the cached bytecode.
  const collect = (): void => {
    const session = new Session();
    session.connect();
    session.post('HeapProfiler.collectGarbage', () => setImmediate(() => session.disconnect()));
  };
  const timers = delays.map((delay) => setTimeout(collect, delay).unref());
  return () => {
    for (const timer of timers) timer.refresh();
  };
}

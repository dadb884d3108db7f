import { DAY_MS } from '../core/days';

/** How long bookkeeping outlives the session or the checkout that it is about. Memory is never pruned. */
export const KEPT_UNUSED_MS = 90 * DAY_MS;

/**
 * Calls `prune` with the time before which rows are stale, at most once a day. It is for the methods that add
 * such rows, so an object that nobody uses is not woken for it.
 */
export function pruneDaily({ kv }: DurableObjectStorage, prune: (before: number) => void): void {
  const now = Date.now();
  if (now - (kv.get<number>('prunedAt') ?? 0) < DAY_MS) return;
  kv.put('prunedAt', now);
  prune(now - KEPT_UNUSED_MS);
}

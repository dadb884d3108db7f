import { SheafError } from '../core/errors';
import { LIMITS } from '../core/limits';
import type { Env } from '../platform/env';
import type { Caller } from './caller';

// Counted in this isolate's memory: a shared counter would cost every request a call and a row write.
// That is exact under `sheaf serve`. On Cloudflare each isolate counts for itself.

const MINUTE_MS = 60_000;
let windowStart = 0;
const counts = new Map<string, number>();

function limitOf({ SHEAF_RATE_LIMIT: setting }: Env): number {
  if (setting === undefined || setting === '') return LIMITS.requestsPerMinute;
  if (/^\d+$/.test(setting)) return Number(setting) || Infinity;
  throw new SheafError(
    'unavailable',
    `The server's SHEAF_RATE_LIMIT is "${setting}". Set it to a number of requests a minute, or to 0 for no limit.`,
  );
}

export function secondsToNextWindow(): number {
  return Math.max(1, Math.ceil((windowStart + MINUTE_MS - Date.now()) / 1000));
}

/** Counts by person, or more tokens would buy more requests. */
export function countRequest(env: Env, { space, person }: Pick<Caller, 'space' | 'person'>): void {
  if (Date.now() - windowStart >= MINUTE_MS) {
    windowStart = Date.now();
    counts.clear();
  }
  const key = `${space}\n${person}`;
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  const limit = limitOf(env);
  if (count <= limit) return;
  throw new SheafError(
    'rate_limited',
    `You are over the limit of ${limit} requests a minute. Try again in ${secondsToNextWindow()} s, or have the server's owner raise SHEAF_RATE_LIMIT.`,
  );
}

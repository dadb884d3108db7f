import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Sleeper } from '../../../cli/local/idle';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('it sleeps soon after one visit, late in a conversation, and never during work', async () => {
  const sleep = vi.fn();
  const sleeper = new Sleeper(1000, sleep);
  const work = (ms = 0) => sleeper.stayAwakeFor(() => vi.advanceTimersByTimeAsync(ms));
  const sleepsAfter = async (ms) => (await vi.advanceTimersByTimeAsync(ms)) && sleep.mock.calls.length;

  await sleeper.stayAwakeFor(() => work().then(() => vi.advanceTimersByTimeAsync(5000)));
  expect([await sleepsAfter(999), await sleepsAfter(1)]).toEqual([0, 1]);
  await work();
  expect([await sleepsAfter(14_999), await sleepsAfter(1)]).toEqual([1, 2]);
  await sleepsAfter(15_000);
  await work();
  expect(await sleepsAfter(1000)).toBe(3);
});

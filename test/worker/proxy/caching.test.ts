import { expect, test } from 'vitest';
import { hasLapsed } from '../../../worker/proxy/exchange';
import { caching } from '../../../worker/proxy/formats/openai';

test.each([
  [{}, 60, false],
  [{}, 25 * 60, true],
  [{ prompt_cache_retention: '24h' }, 60, false],
  [{ prompt_cache_retention: 'in_memory' }, 5, false],
  [{ prompt_cache_retention: 'in_memory' }, 60, true],
])("with %j, that OpenAI's cache has lapsed after %i minutes is %s", (body, minutes, expected) => {
  const previous = { at: Date.now() - minutes * 60_000 };
  expect(hasLapsed({ scope: { env: {} }, conversation: { caching: caching(body) }, previous })).toBe(
    expected,
  );
});

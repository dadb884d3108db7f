import { expect, test, vi } from 'vitest';
import { fillVectors } from '../../../worker/memory/vectors/fill';

const stored = vi.hoisted(() => new Map());
vi.mock('../../../worker/memory/vectors/vectors', () => ({
  unembedded: async (_reach, _model, _count, aside) =>
    ['first', 'bad', 'last']
      .filter((text) => !stored.has(text) && !aside.includes(text))
      .map((text) => ({ serial: text, text })),
  storeVectors: async (_reach, _model, rows) => {
    for (const { serial, vector } of rows) stored.set(serial, vector);
  },
}));

/** Fills with a binding that throws as workerd's does, with a message and no status. Returns what was set aside. */
async function fill(message) {
  stored.clear();
  const run = async (_model, { text }) => {
    if (text.includes('bad')) throw Object.assign(new Error(message), { name: 'InferenceUpstreamError' });
    return { data: text.map(() => [1]) };
  };
  const serials = [];
  await fillVectors({ env: { AI: { run } } }, { serials, add: (serial) => serials.push(serial) });
  return serials;
}

test.each([
  ['3006: Request is too large', []],
  ['9999: Something new', ['bad']],
])('a text that gets "%s" holds up no other', async (message, aside) => {
  expect(await fill(message)).toEqual(aside);
  expect([stored.get('first'), stored.get('bad'), stored.get('last')]).toEqual([[1], undefined, [1]]);
});

test('a spent allowance is blamed on no text', async () => {
  await expect(fill('3036: Account limited')).rejects.toMatchObject({ status: 429 });
  expect(stored.size).toBe(0);
});

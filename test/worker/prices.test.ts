import { expect, test } from 'vitest';
import { nearestVersion } from '../../worker/ledger/families';
import { findRates } from '../../worker/ledger/prices';

const KNOWN =
  'claude-3-opus-latest claude-opus-5 claude-opus-5-5 claude-opus-4-8 claude-sonnet-5-5 gpt-5.5 gpt-5.4-mini gpt-oss-20b o4-mini';

test.each([
  ['claude-opus-5-6', 'claude-opus-5-5'],
  ['claude-opus-5-10', 'claude-opus-5-5'],
  ['claude-opus-4-9', 'claude-opus-4-8'],
  ['claude-opus-2', 'claude-3-opus-latest'],
  ['anthropic/claude-opus-5.6', 'claude-opus-5-5'],
  ['claude-opus-5-6-20261101[1m]', 'claude-opus-5-5'],
  ['us.anthropic.claude-opus-5-6-v1:0', 'claude-opus-5-5'],
  ['gpt-7-mini-2027-01-05', 'gpt-5.4-mini'],
  ['o5-mini', 'o4-mini'],
  ['gpt-7-pro', undefined],
  ['gpt-oss-70b', undefined],
  ['claude-opus', undefined],
])('the nearest version to %s is %s', (model, nearest) => {
  expect(nearestVersion(model, KNOWN.split(' '))).toBe(nearest);
});

test('only a model that the list lacks gets an estimate', async () => {
  expect(await findRates(null, 'claude-opus-99')).toMatchObject({
    like: expect.stringMatching(/^claude-opus/),
  });
  expect(await findRates(null, 'claude-opus-5-5')).not.toHaveProperty('like');
  expect(await findRates({}, 'constructor')).toBeUndefined();
});

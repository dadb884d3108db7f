import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nestsDeeperThan } from '../../../worker/core/json-depth';

const depthOf = (value) =>
  value && typeof value === 'object' ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;

test('the depth read from the text is that of the value, whatever its strings hold', () => {
  const stringUnit = fc.constantFrom('[', ']', '{', '}', '"', '\\', 'a');
  const property = fc.property(fc.jsonValue({ stringUnit, maxDepth: 6 }), fc.nat(6), (value, limit) => {
    expect(nestsDeeperThan(JSON.stringify(value), limit)).toBe(depthOf(value) > limit);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

import { expect, test } from 'vitest';
import { placeLines } from '../../../worker/tools/places';

const linesIn = (path) => placeLines([1, 2, 3, 4].map((line) => ({ path, line, name: `f${line}` })));

test('a short list spells out its paths, unless they are deep', () => {
  expect(linesIn('src/a.ts').at(-1)).toBe('src/a.ts:4 f4');
  expect(linesIn(`${'folder/'.repeat(12)}a.ts`).at(-1)).toBe(' :4 f4');
});

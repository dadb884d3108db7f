import { expect, test } from 'vitest';
import { fitSections, placeLines } from '../../../worker/tools/places';

const linesIn = (path) => placeLines([1, 2, 3, 4].map((line) => ({ path, line, name: `f${line}` })));

test('a short list spells out its paths, unless they are deep', () => {
  expect(linesIn('src/a.ts').at(-1)).toBe('src/a.ts:4 f4');
  expect(linesIn(`${'folder/'.repeat(12)}a.ts`).at(-1)).toBe(' :4 f4');
});

test('the count of what is left out says when it spans several lists', () => {
  const list = (title, length) => ({
    title,
    places: Array.from({ length }, (_, at) => ({ path: `${title}${at}.ts`, line: 1, name: 'f' })),
  });
  const ending = (...lists) => {
    const text = fitSections(lists, 100, (rest) => rest);
    const left = [...text.matchAll(/\((\d+) of (\d+)\)/g)].map(([, shown, all]) => all - shown);
    return text
      .split('\n')
      .at(-1)
      .replace(`${left.reduce((sum, count) => sum + count)} `, 'N ');
  };
  expect(ending(list('calls', 1), list('text', 50))).toBe('N more');
  expect(ending(list('calls', 50), list('text', 1))).toBe('N more above');
  expect(ending(list('calls', 50), list('text', 50))).toBe('N more in 2 lists');
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { countTokens as o200k } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { sizeInTokens } from '../../../cli/parse/size';
import { clip, countTokens, fitLines, withinBudget } from '../../../worker/core/budget';
import { ROOT } from '../../support/sheaf';

const real = (text) => o200k(text, { disallowedSpecial: new Set() });
const seeded = { seed: 4, numRuns: 300 };
const anyText = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 200, size: 'max' }),
  fc.string({ unit: 'grapheme-ascii', maxLength: 400, size: 'max' }),
  fc.string({ unit: fc.constantFrom(...` \t\r\n/'sdlreAZé語ก7=-`), maxLength: 200, size: 'max' }),
  fc.base64String({ maxLength: 400, size: 'max' }),
);

test.each([
  'Die Wörter zählen, и слова тоже, 言葉も数える, والكلمات أيضا, शब्द भी 👩‍👩‍👧',
  "!function(e,t){e.x=t?.[0]??'<|endoftext|>'}(a,b);// we'll DON'T 3f786850e387550fdab836ed7e6dc881de23001b",
  readFileSync(join(ROOT, 'LICENSE'), 'utf8'),
  readFileSync(join(ROOT, 'worker/core/vocabulary.ts'), 'utf8'),
])('the count is that of o200k: %#', (text) => {
  expect(countTokens(text)).toBe(real(text));
});

test('the count equals o200k for any short text', () => {
  fc.assert(
    fc.property(anyText, (text) => countTokens(text.slice(0, 120)) === real(text.slice(0, 120))),
    seeded,
  );
});

test.each(['a', 'Z', ' ', '\n', '=', '語', 'ก', 'ab'])('a long run of %j is never counted low', (unit) => {
  for (const length of [127, 128, 129, 700]) {
    expect(countTokens(unit.repeat(length))).toBeGreaterThanOrEqual(real(unit.repeat(length)));
  }
});

test('nothing that was fitted to a budget is over it', () => {
  const fitted = fc.property(
    fc.array(anyText, { maxLength: 6 }),
    fc.integer({ min: 20, max: 200 }),
    (lines, budget) => {
      const text = lines.join('\n');
      for (const reply of [
        clip(text, budget),
        withinBudget(text, budget),
        fitLines(lines, budget, () => '…'),
      ]) {
        expect(real(reply)).toBeLessThanOrEqual(budget);
      }
    },
  );
  fc.assert(fitted, { ...seeded, numRuns: 80 });
});

test('the guard keeps the line that says how to get more', () => {
  expect(withinBudget(`${'word '.repeat(500)}\n… raise budget.`, 50)).toMatch(/^word .*…\n… raise budget\.$/);
});

test.each([
  ['code', readFileSync(join(ROOT, 'worker/graph/hierarchy.ts'), 'utf8')],
  ['prose', readFileSync(join(ROOT, 'docs/memory.md'), 'utf8')],
  ['Japanese', '図書館は月曜日に閉まります。次の日にまた来てください。\n'.repeat(900)],
])('the estimated size of %s is within a tenth of its count', (_, text) => {
  expect(Math.abs(sizeInTokens(text) / real(text) - 1)).toBeLessThan(0.1);
});

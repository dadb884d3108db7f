import fc from 'fast-check';
import { expect, test } from 'vitest';
import { searchTermsOf } from '../../../cli/parse/search-terms';
import { packCode } from '../../../worker/context/code-text';
import { countTokens } from '../../../worker/core/budget';
import { withoutNumber } from '../../../worker/core/source';
import { mentionsIn } from '../../../worker/core/word-terms';
import { Graph } from '../../../worker/graph/graph';
import { findCode } from '../../../worker/queries/context';
import { spansOf } from '../../../worker/queries/context/spans';
import { readTask } from '../../../worker/queries/context/task';
import { filesOf } from '../../support/folders';
import { factsOf, snapshotOf } from '../../support/indexed';

const steps = (count, name) =>
  Array.from({ length: count }, (_, at) => `    ${name}_${at} = step(${at})`).join('\n');

const files = new Map([
  ...filesOf(`
    --- shop/cart.py
    from shop.prices import round_price
    def total(items):
        if not items:
            raise ValueError("nothing was chosen yet")
        return round_price(sum(items))
    --- shop/prices.py
    def round_price(amount):
        return round(amount, 2)
    --- shop/api.py
    from fastapi import FastAPI
    from shop.cart import total
    app = FastAPI()
    @app.post("/orders")
    def place(items):
        return total(items)
    --- shop/threadpool.py
    def submit(job):
        return job()
    --- tests/test_cart.py
    from shop.cart import total
    def test_sums():
        assert total([1]) == 1
    --- templates/help.html
    <p>{{ name }}: parcels are returned within a fortnight.</p>
    --- web/lang/en.json
    {
      "wipe-basket": "Start afresh today"
    }
    --- web/Toolbar.vue
    <template><button>{{ $t("wipe-basket") }}</button></template>
    --- docs/adr/0001.md
    # Money
    ## Why decimals
    Floats drift, so ledgers hold decimals.
  `),
  ['shop/report.py', `def build():\n${steps(70, 'early')}\n    discount = voucher()\n${steps(70, 'late')}\n`],
]);
const facts = await factsOf(files);
const linesOf = (path) => files.get(path).replace(/\n$/, '').split('\n');

const graph = new Graph({
  ...snapshotOf(facts),
  holding: (term) =>
    [...facts].flatMap(([path, each]) => {
      const held = searchTermsOf(path, files.get(path), each).split(' ');
      const count = held.find((entry) => entry.startsWith(`${term}=`))?.slice(term.length + 1);
      return count ? { path, count: Number(count), tokens: each.tokens } : [];
    }),
});

const reader = {
  mentions: async ({ paths, terms }) => paths.map((path) => mentionsIn(linesOf(path), terms)),
  excerpts: async ({ ranges }) =>
    ranges.map(({ path, start, end }) => ({ lines: linesOf(path).slice(start - 1, end), end })),
  searchText: async ({ pattern }) => ({
    matches: [...files.keys()].flatMap((path) =>
      linesOf(path).flatMap((text, at) =>
        new RegExp(pattern).test(text) ? { path, line: at + 1, text } : [],
      ),
    ),
  }),
};

async function answer(task, { budget = 2500, leads, view } = {}) {
  const request = { task, budget, leads, detail: 'standard' };
  const code = await findCode({ graph, reader, tiesNear: async () => [], ...view }, request);
  return { ...code, ...packCode(code, [], budget) };
}

test.each([
  [
    'a stack frame',
    'It crashes\n  File "C:\\app\\shop\\prices.py", line 2, in round_price',
    'shop/prices.py',
  ],
  ['an error message', 'It crashes\nValueError: nothing was chosen yet', 'shop/cart.py'],
  ['a request', 'POST /orders is slow', 'shop/api.py'],
  ['a label, by its key', 'Hide "Start afresh today"', 'web/Toolbar.vue'],
  ["a template's prose", 'parcels may be returned for longer than a fortnight', 'templates/help.html'],
  ['two words that code writes as one', 'thread pool', 'shop/threadpool.py'],
  ["a document's section", 'the ADR on decimals', 'docs/adr/0001.md'],
])('%s leads to its file', async (_, task, path) => {
  expect((await answer(task)).spans[0].path).toBe(path);
});

test('a long definition is shown in the part that matters, and the budget is not spent on the rest', async () => {
  const { text, spans } = await answer('apply the voucher discount');
  expect(text).toMatch(/^shop\/report.py:\d+-\d+ in build \(1-142\)$/m);
  expect(spans[0].source).toContain('    discount = voucher()');
  expect(text).not.toContain('late_69');
});

test('the best span comes with its callers, its route and its test', async () => {
  const { text } = await answer('`total` should accept no items');
  expect(text).toContain('total is used by shop/api.py:6 place');
  expect(text).toContain('total is reached by POST /orders');
  expect(text).toContain('Its tests: tests/test_cart.py:3');
});

test('past commits and tied notes lift their files', async () => {
  const first = async (leads) => (await answer('items', { leads })).files[0].path;
  for (const path of ['shop/cart.py', 'shop/api.py']) {
    expect(await first({ changedFor: [[path, 1]] })).toBe(path);
    expect(await first({ tied: [{ path }] })).toBe(path);
  }
});

test('a report of 64,000 characters is searched by its telling parts', async () => {
  const log = 'INFO worker heartbeat fine\n'.repeat(2300);
  const { spans } = await answer(`It crashes\n${log}ValueError: nothing was chosen yet`);
  expect(spans[0].path).toBe('shop/cart.py');
});

test('without source it gives places, and says why', async () => {
  const { text, spans } = await answer('round the price', { view: { reader: undefined } });
  expect(spans).toEqual([]);
  expect(text).toContain('shop/prices.py:1-2 round_price');
  expect(text).toContain('No source without a link');
});

test('the spans of a file cover each line once', () => {
  for (const each of facts.values()) {
    const covered = spansOf(each).flatMap(({ start, end }) =>
      Array.from({ length: end - start + 1 }, (_, at) => start + at),
    );
    expect(covered).toEqual(Array.from({ length: each.lines }, (_, at) => at + 1));
  }
});

test('any reply fits its budget, and shows each line whole under its number', async () => {
  const words = fc.constantFrom('total', 'price', 'step', 'voucher', 'items', 'round', 'early', 'job');
  const holds = async (task, budget) => {
    const { text, spans } = await answer(task.join(' '), { budget });
    expect(countTokens(text)).toBeLessThanOrEqual(budget);
    for (const { path, start, end, source } of spans)
      expect(source).toEqual(linesOf(path).slice(start - 1, end));
    const shown = text.split('\n').filter((line) => /^\d+(\t|$)/.test(line));
    expect(shown.map(withoutNumber)).toEqual(spans.flatMap(({ source }) => source));
  };
  const tasks = fc.array(words, { minLength: 1, maxLength: 4 });
  await fc.assert(fc.asyncProperty(tasks, fc.integer({ min: 50, max: 900 }), holds), {
    seed: 1,
    numRuns: 40,
  });
});

test('any text reads as a task of bounded size', () => {
  const holds = (text, repeats) => {
    const { terms, names, frames, quotes } = readTask(text.repeat(repeats));
    expect(terms.size + names.size + frames.length + quotes.length).toBeLessThan(120);
  };
  const texts = fc.string({ unit: fc.constantFrom(...'aB_./\\:"\'` \n(1é漢'), maxLength: 300, size: 'max' });
  fc.assert(fc.property(texts, fc.integer({ min: 1, max: 200 }), holds), { seed: 1, numRuns: 30 });
});

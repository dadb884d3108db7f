import { afterAll, beforeAll, expect, test } from 'vitest';
import { bareFacts, extractFacts } from '../../../cli/parse/extract';
import { chooseCheckout, requireOneCheckout } from '../../../worker/codebase/choice';
import { startProbe } from '../../support/probe';

// The real object in workerd, with a clock that a test can set and a count of the rows that it writes.
const WORKER = `
  import { Codebase } from './codebase';
  export class Probe extends Codebase {
    async probe(days, method, args) {
      const changes = () => this.ctx.storage.sql.exec('SELECT total_changes() AS rows').one().rows;
      const before = changes();
      Date.now = () => Date.UTC(2100, 0) + days * 86_400_000;
      if (method === 'alarm') await this.ctx.storage.deleteAlarm();
      const result = await this[method](...args);
      return { result, rows: changes() - before, hasAlarm: (await this.ctx.storage.getAlarm()) !== null };
    }
  }
  export default {
    async fetch(request, env) {
      const [name, ...call] = await request.json();
      return Response.json(await env.PROBE.getByName(name).probe(...call));
    },
  };`;

let miniflare;

beforeAll(async () => {
  miniflare = await startProbe(WORKER, 'worker/codebase', { PROBE: 'Probe', PROJECT: 'Probe' });
});

afterAll(() => miniflare.dispose());

const keyOf = (number) => number.toString(16).padStart(24, '0');

function codebase(name) {
  const on = async (day, method, ...args) => {
    const body = JSON.stringify([name, day, method, args]);
    return JSON.parse(
      await (await miniflare.dispatchFetch('http://probe/', { method: 'POST', body })).text(),
    );
  };
  const upload = (day, numbers) =>
    on(
      day,
      'addFacts',
      numbers.map((number) => `${keyOf(number)} ${JSON.stringify(bareFacts(''))}\tword=1`).join('\n'),
    );
  const change = (day, base, snapshot, files) =>
    on(day, 'changeSnapshot', 'checkout', 'ann', {
      ...{ root: '/repo', branch: 'main', commit: null, base, snapshot, remove: [] },
      set: Object.entries(files).map(([path, number]) => [path, keyOf(number)]),
    });
  const missing = async (day, numbers) => (await on(day, 'holdings', numbers.map(keyOf))).result.missing;
  return { on, upload, change, missing };
}

test('facts are dropped after seven days out of use, unless they come back into use', async () => {
  const { on, upload, change, missing } = codebase('sweep');
  expect((await upload(0, [1, 2, 3])).hasAlarm).toBe(true);
  await change(0, null, 'first', { 'a.ts': 1 });
  expect((await on(1, 'alarm')).hasAlarm).toBe(true);
  await change(2, 'first', 'second', { 'b.ts': 2 });
  await on(7, 'alarm');
  expect(await missing(7, [1, 2, 3])).toEqual([]);
  expect((await on(8, 'alarm')).hasAlarm).toBe(false);
  expect(await missing(8, [1, 2, 3])).toEqual([keyOf(3)]);

  await on(9, 'removeCheckout', 'checkout', 'ann');
  await on(10, 'alarm');
  await on(17, 'alarm');
  expect(await missing(17, [1, 2])).toHaveLength(2);
});

test('a snapshot of any size writes 65 rows, a saved file 2, and no change none', async () => {
  const { upload, change } = codebase('rows');
  await upload(0, [1, 2]);
  const files = Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`src/file${at}.ts`, 1]));
  expect((await change(0, null, 'first', files)).rows).toBe(65);
  expect((await change(0, 'first', 'second', { 'src/file7.ts': 2 })).rows).toBe(2);
  expect((await change(0, 'second', 'second', {})).rows).toBe(0);
  expect((await upload(0, [1, 2])).rows).toBe(0);
});

test.each([
  ['the one at the directory', { cwd: '/b/src' }, ['a'], 'b', false],
  ['the only linked one', {}, ['b'], 'b', false],
  ['the latest of two linked ones', {}, ['a', 'b'], 'a', true],
  ['the latest when none is linked', {}, [], 'a', true],
  ['the linked one from a directory outside both', { cwd: '/c' }, ['b'], 'b', true],
])('a query gets %s', (_, hints, linked, chosen, editRefuses) => {
  const all = [
    { id: 'theirs', person: 'bob', root: '/b/src', branch: 'main' },
    { id: 'a', person: 'ann', root: '/a', branch: 'main' },
    { id: 'b', person: 'ann', root: '/b', branch: 'topic' },
  ];
  const choice = chooseCheckout(all, { person: 'ann', project: 'shop', ...hints }, ({ id }) =>
    linked.includes(id),
  );
  expect(choice.checkout.id).toBe(chosen);
  const edit = expect(() => requireOneCheckout(choice));
  if (editRefuses) edit.toThrow(/branch main in \/a\n {2}branch topic in \/b/);
  else edit.not.toThrow();
});

test('a stored branch goes 30 days after it last moved, with its texts, and the default one stays', async () => {
  const { on, upload } = codebase('branches');
  await on(0, 'configure', { storeSource: true, defaultBranch: 'main' });
  await upload(0, [1]);
  const push = async (day, name, digit) => {
    const hash = digit.repeat(40);
    await on(day, 'addTexts', [[hash, `text ${digit}`]]);
    const history = { committedAt: day, ancestors: [], firstParents: [], submodules: [] };
    await on(day, 'addCommit', {
      hash,
      rules: 'r',
      storedBy: 'c',
      files: [['a', keyOf(1), hash]],
      ...history,
    });
    await on(day, 'moveBranch', {
      name,
      commit: hash,
      fork: null,
      knows: null,
      replaces: null,
      seenAt: null,
    });
  };
  const sweep = async (day) => {
    const { hasAlarm } = await on(day, 'alarm');
    const { branches, commits, texts } = (await on(day, 'source')).result;
    return [branches.map(({ name }) => name).sort(), commits.length, texts, hasAlarm];
  };
  await push(0, 'main', '1');
  await push(0, 'old', '2');
  await push(5, 'busy', '3');
  await push(10, 'busy', '4');
  expect(await sweep(12)).toEqual([['busy', 'main', 'old'], 4, 4, true]);
  expect(await sweep(30)).toEqual([['busy', 'main', 'old'], 3, 3, true]);
  expect(await sweep(31)).toEqual([['busy', 'main'], 2, 2, true]);
  expect(await sweep(41)).toEqual([['main'], 1, 1, false]);
});

test('after an erasure a name leads to the new facts, which have the ids of the old', async () => {
  const { on, change } = codebase('erased');
  for (const number of [1, 2]) {
    const facts = await extractFacts('a.py', 'def title(): pass\n');
    await on(0, 'addFacts', `${keyOf(number)} ${JSON.stringify(facts)}`);
    await change(0, null, 'first', { [`${number}.py`]: number });
    const asker = { space: 'home', project: 'erased', person: 'ann' };
    const target = { relation: 'summary', target: 'title', detail: 'minimal', budget: 1000 };
    expect((await on(0, 'ask', asker, 'related', target)).result.json).toContain(`${number}.py`);
    await on(0, 'erase');
  }
});

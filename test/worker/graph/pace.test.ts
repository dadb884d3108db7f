import { expect, test } from 'vitest';
import { Graph } from '../../../worker/graph/graph';
import { Pace } from '../../../worker/graph/pace';
import { related } from '../../../worker/queries/relations';
import { riskOf } from '../../../worker/queries/review/risk';
import { findTextLeftovers } from '../../../worker/queries/review/text-leftovers';
import { search } from '../../../worker/queries/search';
import { castNet } from '../../../worker/queries/text-net';
import { factsOf, snapshotOf } from '../../support/indexed';

const COUNT = 320;
const files = new Map([
  ['base.py', 'class Base:\n    def save(self): pass\n    def unused(self): pass\n\ndef zeta(): pass\n'],
  ['zz.py', 'from base import zeta\ndef last(): zeta()\n'],
]);
for (let at = 0; at < COUNT; at++) {
  const source = `class Model${at}(Base):\n    def get(self, other):\n        self.save()\n        other.zeta()\n`;
  files.set(`app/m${at}.py`, `from base import Base\n${source}`);
  if (at % 20 > 0) continue;
  files.set(
    `tests/test_m${at}.py`,
    `from app.m${at} import Model${at}\ndef test_it(): Model${at}().get(1)\n`,
  );
}
const snapshot = snapshotOf(await factsOf(files));

function viewOf(limits = {}, graph = new Graph(snapshot)) {
  const view = {
    graph,
    rests: 0,
    tiesNear: async () => [],
    pace: new Pace(async () => view.rests++, { slice: 3000, work: 1e9, ...limits }),
  };
  return view;
}

const ask = (view, relation, target, more = {}) =>
  related(view, { relation, target, detail: 'minimal', budget: 1000, ...more });
const proseOf = (answer) => answer.filter((part) => typeof part === 'string').join('\n');
const pathsOf = (answer) => answer.flatMap((part) => part.places ?? []).map(({ path }) => path);

test.each([
  ['impact', 'base.py'],
  ['callers', 'Base.save'],
  ['references', 'Base'],
  ['dependents', 'base.py'],
  ['subtypes', 'Base'],
  ['tests', 'Base'],
  ['summary', 'Base'],
])('%s of %s is the same in slices as in one go, also beside another query', async (relation, target) => {
  const whole = await ask({ graph: new Graph(snapshot) }, relation, target, { depth: 2 });
  const view = viewOf();
  const rival = ask(viewOf({}, view.graph), 'impact', 'Base');
  const alone = viewOf();
  expect(await ask(view, relation, target, { depth: 2 })).toEqual(whole);
  expect(await ask(alone, relation, target, { depth: 2 })).toEqual(whole);
  expect(alone.rests).toBeGreaterThan(10);
  await rival;
});

test('a query that stops at its deadline claims no "none", and asking again goes on from there', async () => {
  const graph = new Graph(snapshot);
  let view = viewOf({ work: 50_000 }, graph);
  let answer = await ask(view, 'callers', 'zeta');
  expect(view.pace.isStopped).toBe(true);
  expect(pathsOf(answer)).not.toContain('zz.py');
  expect(proseOf(answer)).toBe('The search was cut short, so there may be more.');
  for (let round = 0; round < 20 && !pathsOf(answer).includes('zz.py'); round++) {
    view = viewOf({ work: 50_000 }, graph);
    answer = await ask(view, 'callers', 'zeta');
  }
  expect(pathsOf(answer)).toContain('zz.py');
});

test('what a stopped query left half done is not taken for whole by the next', async () => {
  for (const relation of ['impact', 'tests', 'dependents']) {
    const stopped = viewOf({ work: 20_000 });
    await ask(stopped, relation, 'base.py');
    expect(stopped.pace.isStopped).toBe(true);
    expect(await ask(viewOf({}, stopped.graph), relation, 'base.py')).toEqual(
      await ask(viewOf(), relation, 'base.py'),
    );
  }
});

test('the matches of a search of the text are sifted in slices, for a relation and for a review', async () => {
  const lineOf = (at) => ({ path: `app/m${at}.py`, line: 5, word: 'zeta', text: 'other.zeta()' });
  const matches = Array.from({ length: COUNT }, (_, at) => lineOf(at));
  const reader = { findWords: async () => ({ matches, isCut: false }) };
  const net = viewOf();
  expect((await castNet({ ...net, reader }, { words: ['zeta'], everywhere: true })).matches).toEqual(matches);
  expect(net.rests).toBeGreaterThan(10);

  const review = viewOf();
  const trace = { label: 'zeta', path: 'base.py', words: ['zeta'], judge: () => 'high' };
  const { leftovers } = await findTextLeftovers([trace], { current: review.graph }, { ...review, reader });
  expect(leftovers).toHaveLength(COUNT);
  expect(review.rests).toBeGreaterThan(10);
});

test('a review that stopped early is not of low risk', () => {
  const findings = {
    leftovers: { broken: [], notUpdated: [], doubtful: [], text: [] },
    guards: [],
    routes: [],
    consequences: { gaps: [], editedReach: 0, untestedReach: 0 },
    unassessed: 0,
  };
  expect(riskOf(findings).level).toBe('low');
  expect(riskOf({ ...findings, isPartial: true }).level).toBe('medium');
});

test('of a common name only the files that the budget can show are read, and any one can be named', async () => {
  const find = (query, more = {}) =>
    search(viewOf(), { query, kind: 'symbol', detail: 'minimal', budget: 1000, ...more });
  expect(proseOf(await find('get'))).toContain('120 more files may define get.');
  expect(proseOf(await find('get', { budget: 8000 }))).not.toContain('more files');
  expect(pathsOf(await find('get', { near: 'app/m99.py' }))[0]).toBe('app/m99.py');
  expect(pathsOf(await find('get', { glob: 'app/m99.py' }))).toEqual(['app/m99.py']);
  expect(pathsOf(await find('Model99.get'))).toEqual(['app/m99.py']);
  expect(pathsOf(await find('m99.get'))).toEqual(['app/m99.py']);
  expect(pathsOf(await ask(viewOf(), 'callers', 'get', { glob: '*m80.py' }))).toEqual(['tests/test_m80.py']);
});

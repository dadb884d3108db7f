import { expect, test } from 'vitest';
import { Graph } from '../../../worker/graph/graph';
import { related } from '../../../worker/queries/relations';
import { factsOf, snapshotOf } from '../../support/indexed';

const COUNT = 300;
const testPath = (at) => `tests/test_${String(at).padStart(3, '0')}.py`;
const files = new Map([
  ['base.py', 'def save(): pass\ndef load(): pass\n'],
  ['near.py', 'from base import save\ndef near(): save()\n'],
  ['views.py', 'from near import near\ndef far(): near()\n'],
  ['tests/test_zfar.py', 'from views import far\ndef test_far(): far()\n'],
  ['tests/test_zload.py', 'from base import load\ndef test_load(): load()\n'],
]);
for (let at = 0; at < COUNT; at++) {
  const body = 'def test_it(other):\n    save()\n    other.load()\ndef test_near(): near()\n';
  files.set(testPath(at), `from base import save\nfrom near import near\n${body}`);
}
for (let at = 0; at < 2000; at++) files.set(`notes/${at}.txt`, '');
const snapshot = snapshotOf(await factsOf(files));

async function ask(relation, target, more = {}) {
  const read = new Set();
  const graph = new Graph({ ...snapshot, facts: (path) => read.add(path) && snapshot.facts(path) });
  const answer = await related({ graph }, { relation, target, detail: 'minimal', budget: 1000, ...more });
  return {
    read,
    prose: answer.filter((part) => typeof part === 'string').join('\n'),
    code: answer.filter(({ title }) => /depth/.test(title)),
    paths: (wanted) => answer.find(({ title }) => title === wanted).places.map(({ path }) => path),
  };
}

test('impact reads only the test files that fill the budget, and says how many it left', async () => {
  const [short, whole] = [
    await ask('impact', 'base.py', { budget: 300 }),
    await ask('impact', 'base.py', { budget: 8000 }),
  ];
  expect(whole.paths('test files')).toHaveLength(COUNT + 1);
  expect(whole.prose).not.toContain('not counted');
  expect(short.code).toEqual(whole.code);
  expect(short.paths('test files')).toEqual(whole.paths('test files').slice(0, 60));
  expect(short.prose).toContain('241 more test files may use it, and are not counted.');
  expect(short.read.has(testPath(COUNT - 1))).toBe(false);
});

test('impact reads every test file while the reply has room, and those of a glob', async () => {
  const rare = await ask('impact', 'load', { budget: 300 });
  expect(rare.paths('test files')).toEqual(['tests/test_zload.py']);
  expect(rare.prose).not.toContain('not counted');
  const last = await ask('impact', 'base.py', { budget: 300, glob: testPath(COUNT - 1) });
  expect(last.paths('test files')).toEqual([testPath(COUNT - 1)]);
});

test('tests three calls away are left out only when nearer ones fill the budget', async () => {
  const short = await ask('tests', 'save');
  expect(short.paths('indirect')).toHaveLength(COUNT);
  expect(short.prose).toContain('tests three calls away are not counted');
  for (const more of [{ budget: 20_000 }, { glob: '*far.py' }]) {
    const whole = await ask('tests', 'save', more);
    expect(whole.paths('indirect').at(-1)).toBe('tests/test_zfar.py');
    expect(whole.prose).not.toContain('not counted');
  }
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RECORD_KINDS } from '../../../worker/core/graph-records';
import { Graph } from '../../../worker/graph/graph';
import { fileRecords } from '../../../worker/graph/records';
import { findSymbols } from '../../../worker/graph/targets';
import { FIXTURES } from '../../languages/fixtures';
import { filesOf } from '../../support/folders';
import { factsOf, snapshotOf } from '../../support/indexed';

function everything(graph, paths) {
  const answers = paths.map((path) => [
    path,
    {
      records: [...fileRecords(graph, path, new Set(RECORD_KINDS))],
      callers: graph
        .symbolsIn(path)
        .map((symbol) => graph.callers(symbol).calls.map((call) => `${call.path}:${call.line}`)),
    },
  ]);
  return Object.fromEntries(answers);
}

/** Each takes the files, a path and another of the first ones, and changes the files. */
const CHANGES = {
  remove: (files, path) => files.delete(path),
  restore: (files, path, _other, _line, first) => files.set(path, first.get(path)),
  dropLine: (files, path, _other, line, first) => {
    const lines = (files.get(path) ?? first.get(path)).split('\n');
    files.set(path, lines.toSpliced(line % lines.length, 1).join('\n'));
  },
  copyBeside: (files, path, other, _line, first) =>
    files.set(other.replace(/[^/]+$/, path.split('/').at(-1)), first.get(path)),
  rename: (files, path, _other, _line, first) =>
    files.delete(path) && files.set(path.replace(/[^/]+$/, 'moved_$&'), first.get(path)),
  switchBranch: (files, _path, _other, line, first) => {
    files.clear();
    for (const [at, [path, source]] of [...first].entries())
      if ((at + line) % 3 !== 0) files.set(path, source);
  },
};

test.each(FIXTURES)(
  'after any changes the $language graph equals a fresh one, in any order of asking',
  async ({ files: first }) => {
    const anyPath = fc.constantFrom(...first.keys());
    const changes = fc.array(
      fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), anyPath, anyPath, fc.nat(30)),
      { minLength: 3, maxLength: 6 },
    );
    const firstFacts = await factsOf(first);
    const property = fc.asyncProperty(changes, async (steps) => {
      const files = new Map(first);
      let facts = firstFacts;
      let graph = new Graph(snapshotOf(facts));
      everything(graph, [...files.keys()]);
      for (const [change, ...args] of steps) {
        const before = new Map(files);
        CHANGES[change](files, ...args, first);
        const changed = [...new Set([...before.keys(), ...files.keys()])].filter(
          (path) => before.get(path) !== files.get(path),
        );
        const parsed = await factsOf([...files].filter(([path]) => changed.includes(path)));
        facts = new Map([...facts, ...parsed].filter(([path]) => files.has(path)));
        graph = graph.next(snapshotOf(facts), changed);
        const fresh = new Graph(snapshotOf(new Map([...facts].reverse())));
        expect(everything(graph, [...files.keys()])).toEqual(everything(fresh, [...files.keys()].reverse()));
      }
    });
    await fc.assert(property, { seed: 11, numRuns: 6 });
  },
);

const SHOPS = Array.from(
  { length: 40 },
  (_, at) => `
--- shop${at}/till.ts
export class Till { get() {} ring() {} }
--- shop${at}/sale.ts
import { Till } from './till'
export function sell(till: Till) { till.get(); till.ring() }`,
).join('');

test('a query resolves only the uses of its name, and after a save only those that read the file', async () => {
  const facts = await factsOf(filesOf(SHOPS));
  const callers = (graph) =>
    graph.callers(findSymbols(graph, 'shop7/till.ts#get')[0]).calls.map(({ path }) => path);
  const graph = new Graph(snapshotOf(facts));
  expect(callers(graph)).toEqual(['shop7/sale.ts']);
  expect(graph.edges.resolvedSites).toBe(40);

  const saved = await factsOf([['shop7/till.ts', 'export class Till { open() {}\n get() {} }']]);
  const next = graph.next(snapshotOf(new Map([...facts, ...saved])), saved.keys());
  expect(callers(next)).toEqual(['shop7/sale.ts']);
  expect(next.edges.resolvedSites).toBe(1);
});

test.each([
  ['main.ts', "import { light } from './lamp'\nlight()", 'lamp.ts', 'export function light() {}'],
  ['main.go', 'package main\nfunc main() { light() }', 'lamp.go', 'package main\nfunc light() {}'],
])('a new file satisfies a call that %s already had', async (user, userSource, added, addedSource) => {
  const facts = await factsOf([[user, userSource]]);
  const graph = new Graph(snapshotOf(facts));
  expect(graph.callsIn(user)[0].target).toBeUndefined();
  const next = graph.next(snapshotOf(new Map([...facts, ...(await factsOf([[added, addedSource]]))])), [
    added,
  ]);
  expect(next.callsIn(user)[0].target).toEqual({ path: added, index: 0 });
});

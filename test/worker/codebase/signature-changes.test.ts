import { expect, test } from 'vitest';
import { strandedBy } from '../../../worker/queries/review/leftovers';
import { diffSymbols } from '../../../worker/queries/review/symbol-diff';
import { indexed } from '../../support/indexed';

async function reviewed(fixture, from, to) {
  const { graph: old } = await indexed(fixture);
  const { graph } = await indexed(fixture.replace(from, to));
  const changed = [...graph.snapshot.paths()];
  const changes = diffSymbols(old, graph, changed);
  const { notUpdated, broken, doubtful } = strandedBy(
    changes,
    { old, current: graph, changed: new Set(changed), diffs: new Map() },
    (text) => text,
  );
  return { changes, broken, doubtful, leftBehind: notUpdated.map(({ path, line }) => `${path}:${line}`) };
}

const FARES = `
  --- fares.ts
  function fare(zone: number) {}
  class Gate {}
  function board() { fare(1) }
  function enter() { new Gate() }
`;

test.each([
  ['zone: number', 'zone: number, peak = false', []],
  ['zone: number', 'zone: number, pass?: Map<string, number>, ...rest: string[]', []],
  ['zone: number', 'zone: number, peak: boolean', ['fares.ts:3']],
  ['zone: number', 'zone: number, done: () => void', ['fares.ts:3']],
  ['zone: number', 'peak = false, zone: number', ['fares.ts:3']],
  ['zone: number', 'zone: string, peak = false', ['fares.ts:3']],
  ['zone: number', 'area: number', []],
  ['zone: number', 'zone: number | string', []],
  ['zone: number', 'zone?: number', []],
  ['zone: number', '', ['fares.ts:3']],
  ['zone: number', '...zones: number[]', []],
  ['class Gate', 'class Gate extends EventTarget', []],
])('going from %s to %s leaves behind %j', async (from, to, expected) => {
  expect((await reviewed(FARES, from, to)).leftBehind).toEqual(expected);
});

test('a prototype changes with its body, or else is left behind', async () => {
  const fixture = `
    --- fare.h
    int fare(int zone);
    --- fare.c
    int fare(int zone) { return zone; }
  `;
  expect((await reviewed(fixture, 'int zone) {', 'long zone) {')).leftBehind).toEqual(['fare.h:1']);
  const both = await reviewed(fixture, /int zone/g, 'long zone');
  expect(both.changes.map(({ after }) => after.path)).toEqual(['fare.c']);
  expect(both.leftBehind).toEqual([]);
});

test('a field whose declaration is renamed leaves behind the method that assigns the old name', async () => {
  const fixture = `
    --- gate.py
    class Gate:
        lane: int
        def __init__(self):
            self.lane = 1
    def show(gate: Gate): return gate.lane
  `;
  const { changes, broken } = await reviewed(fixture, 'lane: int', 'track: int');
  expect(changes.map(({ change }) => change)).toEqual(['renamed']);
  expect(broken.map(({ line }) => line)).toEqual([4, 5]);
});

test('in JavaScript a new last parameter may be left out, so its callers are only in doubt', async () => {
  const fixture = '--- fares.js\nfunction fare(zone) {}\nfunction board() { fare(1) }';
  const { leftBehind, doubtful } = await reviewed(fixture, '(zone)', '(zone, peak)');
  expect([leftBehind, doubtful.map(({ line }) => line)]).toEqual([[], [2]]);
  expect((await reviewed(fixture, '(zone)', '(peak, zone)')).leftBehind).toEqual(['fares.js:2']);
});

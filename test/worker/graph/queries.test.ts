import { expect, test } from 'vitest';
import { findSymbols } from '../../../worker/graph/targets';
import { indexed } from '../../support/indexed';

test('callers through an interface are marked, and matches by name alone are apart', async () => {
  const { graph } = await indexed(`
    --- bells.ts
    interface Bell { ring(): void }
    class Gong implements Bell { ring() {} }
    class Chime implements Bell { ring() {} }
    function noon(bell: Bell) { bell.ring() }
    function dinner(gong: Gong) { gong.ring() }
    function wind(chime: Chime) { chime.ring() }
    function guess(thing) { thing.ring() }
    --- bells.py
    def other(thing): thing.ring()
  `);
  const { calls, possible } = graph.callers(findSymbols(graph, 'Gong.ring')[0]);
  expect(calls.map(({ caller, via }) => [caller.name, via?.qualifiedName])).toEqual([
    ['dinner', undefined],
    ['noon', 'Bell.ring'],
  ]);
  expect(possible.map(({ caller }) => caller.name)).toEqual(['guess']);
});

test('a test covers three calls and no more, and a set-up block counts for its own suite only', async () => {
  const { graph } = await indexed(`
    --- stairs.test.js
    function one() { two() }
    function two() { three() }
    function three() { four() }
    function four() {}
    describe('up', () => {
      beforeEach(() => { one() })
      it('climbs', () => {})
    })
    describe('down', () => {
      it('rests', () => {})
    })
  `);
  const tests = (name) =>
    graph.tests(findSymbols(graph, name)[0]).map(({ test, distance }) => [test.name, distance]);
  expect(tests('one')).toEqual([['climbs', 1]]);
  expect(tests('three')).toEqual([['climbs', 3]]);
  expect(tests('four')).toEqual([]);
});

test("a definition's range has its comment and decorators, and its signature no literal", async () => {
  const { graph } = await indexed(`
    --- safe.ts
    const first = 1 // trails
    /**
     * Opens the safe.
     * @param pin the code
     */
    @guarded
    export class Safe {
      open(pin = 4711, /* old: 1234 */ word = 'sesame'): boolean { return true }
    }
  `);
  const [, safe, open] = graph.symbolsIn('safe.ts');
  expect(safe).toMatchObject({ start: 2, line: 7, end: 9, doc: 'Opens the safe.' });
  expect(open.signature).toBe('open(pin = …, word = …): boolean');
});

test.each([
  ['a.ts', 'function before() {}\nfunction broken( { if (\nfunction after() {}\nclass Last { run() {} }\n'],
  [
    'b.ts',
    'function before() {}\nfunction broken() {\n  if (x) {\n    call(1,\n}\nfunction after() {}\nclass Last { run() {} }\n',
  ],
  [
    'a.py',
    'def before(): pass\ndef broken(:\n    x = [1,\ndef after(): pass\nclass Last:\n    def run(self): pass\n',
  ],
  [
    'a.go',
    'package a\nfunc before() {}\nfunc broken() {\n\tif x {\n\t\tcall(1,\n}\nfunc after() {}\ntype Last struct{}\n',
  ],
  ['a.rs', 'fn before() {}\nfn broken() {\n    let x = call(1, {\n}\nfn after() {}\nstruct Last;\n'],
  [
    'A.java',
    'class A {\n  void before() {}\n  void broken() {\n    if (x { call(1,\n  }\n  void after() {}\n}\nclass Last {}\n',
  ],
])('a syntax error in %s keeps the definitions around it', async (path, source) => {
  const { graph } = await indexed(`--- ${path}\n${source}`);
  expect(graph.symbolsIn(path).map(({ name }) => name)).toEqual(
    expect.arrayContaining(['before', 'after', 'Last']),
  );
});

test('cycles of imports, aliases, bases and bounds end', async () => {
  const { graph } = await indexed(`
    --- a.ts
    export * from './b'
    import { B, loop } from './b'
    export class A extends B {}
    export const pool = loop
    type Knot = Knot | Tangle<Knot>
    export function use<T extends T>(a: A, knot: Knot, t: T) { a.nothing(); pool.x(); knot.y(); t.z(); use(a).w() ; return use(a) }
    --- b.ts
    export * from './a'
    import { A, pool } from './a'
    export class B extends A {}
    export const loop = pool
  `);
  expect(
    graph
      .callsIn('a.ts')
      .filter(({ target }) => target)
      .map(({ name }) => name),
  ).toEqual(['use']);
});

test('code nested thousands deep is cut off, and the rest is read', async () => {
  const { graph } = await indexed(
    `--- deep.js\nconst x = a${'\n.b()'.repeat(5000)}\nconst y = ${'(\n'.repeat(5000)}1${')\n'.repeat(5000)}\nfunction after() { after() }`,
  );
  expect(graph.callsIn('deep.js').at(-1)).toMatchObject({ name: 'after', status: 'resolved' });
});

test.each(['package.json', 'tsconfig.json', 'Cargo.toml', 'pyproject.toml', 'go.mod'])(
  'a broken %s says nothing',
  async (path) => {
    for (const source of ['[[= {"name": ', 'null', '{"name": 3, "exports": [null], "extends": {}}', '']) {
      const { graph } = await indexed(`--- ${path}\n${source}`);
      expect(graph.snapshot.facts(path).manifest.name).toBeUndefined();
    }
  },
);

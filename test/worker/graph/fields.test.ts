import { expect, test } from 'vitest';
import { related } from '../../../worker/queries/relations';
import { findSubjects } from '../../../worker/queries/subjects';
import { fitSections } from '../../../worker/tools/places';
import { indexed } from '../../support/indexed';

async function writes(fixture, field) {
  const { graph } = await indexed(fixture);
  const [[symbol]] = findSubjects(graph, field);
  return graph.references(symbol).flatMap(({ kind, line }) => (kind === 'write' ? line : []));
}

test('a JSX attribute writes the field of the props, however the component is declared', async () => {
  const fixture = `
    --- signs.tsx
    import { type FC, Component, forwardRef, memo, type PropsWithChildren } from 'react'
    interface SignProps { label?: string }
    function Plain(props: SignProps) { return <b /> }
    const Typed: FC<SignProps> = (props) => <b />
    const Parent = (props: PropsWithChildren<SignProps>) => <b />
    const Kept = memo(Plain)
    const Passed = forwardRef<HTMLElement, SignProps>((props, ref) => <b />)
    class Old extends Component<SignProps> {}
    function Other(props: { label: string }) { return <b /> }
    export const page = <>
      <Plain label="a" />
      <Typed label={'b'} />
      <Parent label="c">text</Parent>
      <Kept label="d" />
      <Passed label="e" />
      <Old label="f" />
      <Other label="g" />
      <option label="h" />
    </>
  `;
  expect(await writes(fixture, 'SignProps.label')).toEqual([11, 12, 13, 14, 15, 16]);
});

test('a key writes the field of the type that its literal must have', async () => {
  const fixture = `
    --- pens.ts
    interface Pen { gate: string }
    function lock(pen: Partial<Pen>, yard?: { pens: Pen[] }) {}
    const north: Pen = { gate: 'oak' }
    const gate = 'ash'
    lock({ gate })
    lock({}, { pens: [{ gate: 'elm' }] })
    async function build(): Promise<Pen> { return { gate } }
    const south = { gate } satisfies Pen
    const loose = { gate }
    console.log({ gate })
  `;
  expect(await writes(fixture, 'Pen.gate')).toEqual([3, 5, 6, 7, 8]);
});

test.each([
  [
    'pens.py',
    [3, 5, 6, 7],
    `class Pen:
        gate: str
        def copy(cls): return Pen(gate="a")
    class Sty(Pen): pass
    Pen(gate="b")
    Sty(gate="c")
    Pen.objects.filter(gate="d")
    print(gate="e")`,
  ],
  [
    'Pens.kt',
    [2],
    'data class Pen(val gate: String)\n    val pen = Pen(gate = "a")\n    val other = lock(gate = "b")',
  ],
  [
    'pens.php',
    [2],
    '<?php class Pen { function __construct(public string $gate) {} }\n    new Pen(gate: "a");\n    lock(gate: "b");',
  ],
  ['pens.rb', [2], 'class Pen; attr_accessor :gate; end\n    Pen.new(gate: "a")\n    lock(gate: "b")'],
  ['Pens.swift', [2], 'struct Pen { var gate: String }\n    let pen = Pen(gate: "a")\n    lock(gate: "b")'],
])('a named argument in %s writes the field of what is made', async (path, lines, source) => {
  expect(await writes(`\n    --- ${path}\n    ${source}\n`, 'Pen.gate')).toEqual(lines);
});

const IMPORTERS = `
  --- web/form.ts
  import { pick } from 'shears'
  import '@farm/paint/red'
  import { readFile } from 'node:fs/promises'
  --- web/form.test.ts
  import sharp from 'shears/sharp'
  --- web/near.ts
  import a from 'shears-extra'
  import b from 'shears.mini'
  export const shears = 1
  --- types/shears.d.ts
  declare module 'shears' { interface Blade {} }
  --- api/db.py
  from hay_loft.orm import Session
  --- cmd/main.go
  package main
  import "example.org/farm/tractor/v2/plough"
  --- src/lib.rs
  use milk_churn::de::Read;
  --- Barn.java
  import org.farm.tools.Rake;
`;

test.each([
  [
    'shears',
    'web/form.ts:1 pick\ntests (1):\nweb/form.test.ts:1 shears/sharp\nAlso of that name: web/near.ts:3 shears',
  ],
  ['@farm/paint', 'web/form.ts:2 @farm/paint/red'],
  ['fs', 'web/form.ts:3 readFile'],
  ['hay-loft', 'api/db.py:1 Session'],
  ['example.org/farm/tractor', 'cmd/main.go:2 example.org/farm/tractor/v2/plough'],
  ['milk-churn', 'src/lib.rs:1 Read'],
  ['org.farm.tools.Rake', 'Barn.java:1 Rake'],
])('the outside package %s has dependents', async (target, expected) => {
  const request = { relation: 'dependents', target, detail: 'minimal', budget: 1000 };
  const answer = fitSections(await related(await indexed(IMPORTERS), request), 1000, () => '…');
  expect(answer).toBe(`dependents of the outside package ${target} (1):\n${expected}`);
});

import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo } from '../support/folders';
import { installation } from '../support/sheaf';

const sheaf = installation();
const FILLERS = Array.from({ length: 600 }, (_, at) => `export function step${at}() {}`).join('\n');
let cwd;

beforeAll(() => {
  cwd = makeRepo(`
--- loom.ts
import { z } from 'zod'
class Frame {}
export class Loom extends Frame {
  threads = 0
  weave() { this.threads++ }
}
--- loom.test.ts
import { z } from 'zod'
import { Loom } from './loom'
test('weaves "<fast>"', () => { new Loom().weave() })
--- many.ts
${FILLERS}
`);
});
afterAll(() => sheaf.stop());

test('every kind of node and edge comes out once, across pages, with nothing run before', async () => {
  const lines = (await sheaf.text(['export', 'graph'], { cwd })).split('\n');
  const records = lines.map((line) => JSON.parse(line));
  expect(new Set(lines).size).toBe(lines.length);
  expect([...new Set(records.map(({ kind }) => kind))].sort().join(' ')).toBe(
    'CALLS CONTAINS Class Field File Function IMPORTS INHERITS Module REFERENCES TESTED_BY Test',
  );
  expect(records).toContainEqual(
    expect.objectContaining({
      kind: 'CALLS',
      file: 'loom.test.ts',
      line: 3,
      name: 'weave',
      defFile: 'loom.ts',
      defLine: 5,
    }),
  );
  const ids = new Set(records.map(({ id }) => id));
  expect(records.filter(({ from, to }) => !ids.has(from) || !ids.has(to))).toEqual([]);
  expect(ids).toContain('many.ts#step599:600');
});

test('DOT and Mermaid keep a title as text', async () => {
  const drawn = (format) =>
    sheaf.text(['export', 'graph', '--format', format, '--kinds', 'CALLS', '--glob', '*.test.ts'], { cwd });
  expect(await drawn('dot')).toContain('n0 [label="loom.test.ts#weaves \\"<fast>\\":3"];');
  expect(await drawn('mermaid')).toContain('n0["loom.test.ts#35;weaves #34;#60;fast#62;#34;:3"]');
});

test('an unknown kind is wrong usage', async () => {
  const { status, stderr } = await sheaf.run(['export', 'graph', '--kinds', 'FRIENDS'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('CALLS')]);
});

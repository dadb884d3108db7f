import { afterAll, beforeAll, expect, test } from 'vitest';
import { related } from '../../../worker/queries/relations';
import { makeRepo } from '../../support/folders';
import { indexed } from '../../support/indexed';
import { installation } from '../../support/sheaf';

const ORCHARD = `
  --- src/press.c
  int press_apples(int crates) { return crates; }
  int weigh(void) { return 1; }
  int idle_hands(void) { return 0; }
  --- src/season.c
  int press_apples(int crates);
  int harvest(void) { return press_apples(3); }
  --- app/cellar.nim
  # press_apples is slow
  let juice = press_apples(2)
  let more = press_apples_twice(2) + weigh()
  let style = "weigh-in"
  --- tests/cellar.nim
  assert press_apples(1) == 1
  --- deploy/jobs.yaml
  nightly: press_apples
  note: we weigh them first
  --- README.md
  Call press_apples, or idle_hands.
  --- locales/en.json
  { "press_apples": "Press" }
  --- vendor/old.nim
  press_apples(9)
  --- web/basket.ts
  export function countFruit() { return 1 }
  --- web/page.marko
  import { countFruit } from './basket'
  <p>A basket of fruit</p>
  --- hooks.py
  class Hooks:
      def on_frost(self): pass
      def on_thaw(self): pass
  --- db/schema.rb
  create_table "trees" do |t|
    t.integer "age"
  end
  --- app/census.rb
  def oldest(cat) = cat.age
  def ripe(tree) = tree.age > 3
  --- web/crate.ts
  export interface Crate { packedAt: number }
  export const when = (crate: Crate) => crate.packedAt
  export const loosely = (row: any) => row.packedAt
  --- lib/Aisle.scala
  class Aisle(ladder: TallLadder)
  --- lib/Tools.scala
  class TallLadder
  --- weather.py
  def tell(hooks): getattr(hooks, "on_frost")()
  def weigh_all(): return weigh()
  def warm(hooks): hooks.on_thaw()
`;

const sheaf = installation();
let project;
const graph = (relation, target, more = {}) => sheaf.tool(project, 'graph', { relation, target, ...more });

beforeAll(async () => {
  ({ project } = await sheaf.up(makeRepo(ORCHARD)));
});
afterAll(() => sheaf.stop());

test('callers end with the whole words in code and settings that the graph does not read', async () => {
  expect((await graph('callers', 'press_apples')).split('\n').slice(1)).toEqual([
    'src/season.c:2 harvest',
    'as text, not resolved (3):',
    'app/cellar.nim:2 let juice = press_apples(2)',
    'tests/cellar.nim:1 assert press_apples(1) == 1',
    'deploy/jobs.yaml:1 nightly: press_apples',
  ]);
});

test.each(['references', 'dependents', 'impact'])('so do %s', async (relation) => {
  expect(await graph(relation, 'press_apples')).toMatch(/as text, not resolved.*app\/cellar.nim:2/s);
});

test("so do a symbol's search and its tests", async () => {
  expect(await sheaf.tool(project, 'search', { query: 'press_apples' })).toMatch(
    /as text.*app\/cellar.nim:2/s,
  );
  expect(await graph('tests', 'press_apples')).toMatch(
    /as text, not resolved \(1\):\ntests\/cellar.nim:1.*$/,
  );
});

test('a plain word counts in code, and not in prose or a longer name', async () => {
  expect(await graph('callers', 'weigh')).toMatch(
    /^No resolved callers.*\nas text.*\(1\):\napp\/cellar.nim:3/,
  );
});

test('glob narrows the text too', async () => {
  expect(await graph('callers', 'press_apples', { glob: 'app/**' })).toMatch(/\(1\):\napp\/cellar.nim:2.*$/);
});

test('a file is found where a template imports it', async () => {
  expect(await graph('dependents', 'web/basket.ts')).toMatch(/^No resolved.*\n.*\(1\):\nweb\/page.marko:1/);
});

test('a name with no use in the graph is looked for in parsed files too', async () => {
  expect(await graph('callers', 'on_frost')).toMatch(/as text.*\nweather.py:1 \[tell\]/);
});

test('a column is found by its model, with the likeliest use first', async () => {
  expect(await graph('references', 'Tree.age')).toMatch(/\(2\):\napp\/census.rb:2 .*\napp\/census.rb:1 /);
});

test('a field that is read from an untyped value is found beside its typed reads', async () => {
  expect(await graph('references', 'Crate.packedAt')).toMatch(
    /reads \(1\):\nweb\/crate.ts:2.*\nas text.*\(1\):\nweb\/crate.ts:3/,
  );
});

test('a name that only an unparsed language has is shown as text', async () => {
  expect(await graph('callers', 'juice')).toMatch(/^No symbol.*\nas text.*\napp\/cellar.nim:2/);
});

test('a language that has only definitions is read by name, and ranked and called through its text', async () => {
  expect(await sheaf.tool(project, 'read', { paths: ['lib/Tools.scala#TallLadder'] })).toMatch(
    /class TallLadder$/,
  );
  expect(await graph('callers', 'TallLadder')).toMatch(/as text.*\(1\):\nlib\/Aisle.scala:1 \[Aisle\]/);
  expect(await sheaf.tool(project, 'map', { glob: 'lib/**' })).toMatch(/Tools.scala.*\n.*Aisle.scala/);
});

test('"No callers" means that the name is nowhere', async () => {
  expect(await graph('callers', 'idle_hands')).toBe('No callers of idle_hands at src/press.c:3.');
});

test('impact lists a possible caller once, as possible', async () => {
  expect(await graph('impact', 'on_thaw')).toMatch(/\npossible, by name alone \(1\):\nweather.py:3 warm$/);
});

test('without source, the answer names the kinds of file that went unread', async () => {
  const request = { relation: 'callers', target: 'idle_hands', detail: 'minimal', budget: 1000 };
  const answer = await related(await indexed(ORCHARD), request);
  expect(answer.filter((part) => typeof part === 'string')).toEqual([
    'No resolved callers of idle_hands at src/press.c:3.',
    'Unread, since there is no source to search: .nim (2), .scala (2), .marko (1).',
  ]);
});

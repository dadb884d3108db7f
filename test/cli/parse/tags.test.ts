import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractFacts } from '../../../cli/parse/extract';
import { searchTermsOf } from '../../../cli/parse/search-terms';
import { findSubjects } from '../../../worker/queries/subjects';
import { filesOf } from '../../support/folders';
import { indexed } from '../../support/indexed';

const FARM = `
  --- Herd.scala
  package farm
  /** Some cattle. */
  case class Herd(name: String = "hunter2") extends Base {
    val limit = 3
    def feed(hay: Int): Int = {
      val eaten = hay
      eaten
    }
  }
  trait Base { def low(): Unit }
  object Barn:
    type Id = Int
    def open() = "hunter2"
  enum Coat { case Red }
  class HerdSuite { test("it feeds") { Herd().feed(1) } }
  --- herd.dart
  const limit = 3;
  int count(String of) {
    return 1;
  }
  class Herd {
    final int size;
    Herd(this.size);
    Herd.empty() : size = 0;
    /// Gives hay.
    @override
    int feed([String hay = 'hunter2']) {
      return size;
    }
    bool get isBig => size > 9;
  }
  mixin Loud {}
  enum Coat { red }
  void main() {
    test('it feeds', () {});
  }
  --- herd.ex
  defmodule Farm.Herd do
    @type t :: map
    @doc "Gives hay."
    @spec feed(t, String.t()) :: t
    def feed(herd, hay \\\\ ~s(hunter2)) when is_map(herd) do
      herd
    end
    def feed(nil, _), do: nil
    defp low, do: "hunter2"
    test "it feeds" do
    end
  end
  --- herd.lua
  local json = require('json')
  local Herd = { graze = function() end }
  -- Gives hay. It's dry.
  function Herd.feed(hay)
    local eaten = [[hunter2]]
  end
  function Herd:low() end
  Herd.count = function(of) return 'hunter2' end
  --- herd.sh
  BARN=hunter2
  BARN=other
  # Gives hay.
  feed-all() {
    EATEN=1
  }
  --- schema.prisma
  model Cow {
    // The tag in its ear.
    earTag String @default("hunter2") @map("ear_tag")
    calves Cow[]
    @@map("cattle")
  }
  --- db/tables.sql
  -- CREATE TABLE old (a int);
  CREATE TABLE IF NOT EXISTS farm."Pens" (
    id numeric(9, 2) PRIMARY KEY,
    key varchar(9) DEFAULT 'hunter2, it''s (open',
    KEY by_id (id),
    CONSTRAINT one UNIQUE (id, key)
  );
  ALTER TABLE "Pens" ADD COLUMN gate text, ADD CONSTRAINT two CHECK (id > 0);
  CREATE OR REPLACE FUNCTION muck_out() RETURNS void AS $$ CREATE TABLE hunter2 (a int); $$;
  --- db/schema.rb
  ActiveRecord::Schema[8.0].define(version: 1) do
    create_table "dairies", force: :cascade do |t|
      t.string "churn", default: "hunter2"
      t.index ["churn"], name: "by_churn"
    end
  end
`;
const FILES = filesOf(FARM);

test.each([
  [
    'Herd.scala',
    '2-9 class Herd, 3-3 field Herd.name, 4-4 field Herd.limit, 5-8 method Herd.feed, 10-10 interface Base, 10-10 method Base.low, 11-13 class Barn, 12-12 type Barn.Id, 13-13 method Barn.open, 14-14 enum Coat, 14-14 field Coat.Red, 15-15 class HerdSuite, 15-15 test HerdSuite.it feeds',
  ],
  [
    'herd.dart',
    '1-1 constant limit, 2-4 function count, 5-15 class Herd, 6-6 field Herd.size, 7-7 method Herd.Herd, 8-8 method Herd.empty, 9-13 method Herd.feed, 14-14 method Herd.isBig, 16-16 class Loud, 17-17 enum Coat, 17-17 field Coat.red, 18-20 function main, 19-19 test main.it feeds',
  ],
  [
    'herd.ex',
    '1-12 module Farm.Herd, 2-2 type Farm.Herd.t, 3-8 function Farm.Herd.feed, 9-9 function Farm.Herd.low, 10-11 test Farm.Herd.it feeds',
  ],
  [
    'herd.lua',
    '2-2 constant Herd, 2-2 function Herd.graze, 3-6 function Herd.feed, 7-7 function Herd.low, 8-8 function Herd.count',
  ],
  ['herd.sh', '1-1 constant BARN, 3-6 function feed-all'],
  ['schema.prisma', '1-6 table Cow, 3-3 field Cow.earTag, 4-4 field Cow.calves'],
  [
    'db/tables.sql',
    '2-7 table Pens, 3-3 field Pens.id, 4-4 field Pens.key, 8-8 table Pens, 8-8 field Pens.gate, 9-9 function muck_out',
  ],
  ['db/schema.rb', '2-5 table dairies, 3-3 field dairies.churn'],
])('%s gives its definitions', async (path, expected) => {
  const symbols = (await indexed(FARM)).graph.symbolsIn(path);
  const rows = symbols.map(
    ({ start, end, kind, qualifiedName }) => `${start}-${end} ${kind} ${qualifiedName}`,
  );
  expect(rows).toEqual(expected.split(', '));
});

test.each([
  ['Herd.scala#Herd', 'Herd(name: String = …) extends Base', 'Some cattle.'],
  ['herd.dart#feed', 'feed([String hay = …])', 'Gives hay.'],
  ['Farm.Herd.feed', 'feed(herd, hay \\\\ …)', 'Gives hay.'],
  ['herd.lua#Herd.feed', 'Herd.feed(hay)', "Gives hay. It's dry."],
  ['feed-all', 'feed-all()', 'Gives hay.'],
  ['Cow.earTag', 'earTag String @map(ear_tag)', undefined],
  ['Dairy.churn', 'churn string', undefined],
])('%s has a signature and a doc line', async (target, signature, doc) => {
  const [[symbol]] = findSubjects((await indexed(FARM)).graph, target);
  expect([symbol.signature, symbol.doc]).toEqual([signature, doc]);
});

test.each([...FILES])('no string of %s is among its facts or terms', async (path, source) => {
  const facts = await extractFacts(path, source);
  expect(JSON.stringify(facts) + searchTermsOf(path, source, facts)).not.toContain('hunter');
});

test('a file with a piece cut out gives ranges inside it, and parents before members', async () => {
  const cuts = fc.tuple(fc.constantFrom(...FILES), fc.nat(), fc.nat(60));
  const property = fc.asyncProperty(cuts, async ([[path, source], offset, length]) => {
    const at = offset % source.length;
    const { definitions, lines } = await extractFacts(path, source.slice(0, at) + source.slice(at + length));
    for (const [index, { start, line, end, parent }] of definitions.entries())
      expect(start >= 1 && start <= line && line <= end && end <= lines && parent < index).toBe(true);
  });
  await fc.assert(property, { seed: 17, numRuns: 300 });
});

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { countTokens } from '../../worker/core/budget';
import { git, makeRepo, scratchFolder, writeFiles } from '../support/folders';
import { installation } from '../support/sheaf';

const sheaf = installation();
const repo = makeRepo(`
  --- web/fare.ts
  export function baseFare(zone: number) { return zone * 2 }
  export const words: Record<string, string> = {
    single: 'Single',
    weekly: 'Weekly',
  }
  --- web/kiosk.ts
  import { baseFare, words } from './fare'
  export function sell() { return baseFare(1) + words.weekly + t('kiosk.sold-out') }
  export const load = () => fetch('/passes/7')
  --- web/legacy.ts
  export function quote(tariffs: any) { return tariffs.baseFare(2) }
  --- web/notes.ts
  // baseFare is rounded by the till.
  export const version = 1
  --- web/poster.pug
  p= baseFare(3)
  --- web/locales/en.json
  {
    "kiosk": {
      "sold-out": "Sold out",
      "open": "Open"
    }
  }
  --- api/passes.py
  from fastapi import APIRouter, Depends
  from pydantic import BaseModel
  router = APIRouter(prefix="/passes")

  @router.get("/{id}")
  def show_pass(id: int, user = Depends(get_admin_user)):
      return id

  class Pass(BaseModel):
      def model_dump(self):
          return super().model_dump()

  def dump(one: Pass):
      return one.model_dump()
  --- api/test_passes.py
  def test_show(client):
      assert client.get("/passes/1")
  --- app/controllers/gates_controller.rb
  class GatesController < ApplicationController
    before_action :require_logged_in_inspector,
      only: [:open, :close]
    after_action :count_visit
    def open = 1
    def close = 2
  end
  --- db/postgres.prisma
  model Stop {
    zoneCode Int
  }
  --- db/mysql.prisma
  model Stop {
    zoneCode Int
  }
  --- db/schema.rb
  # This file is auto-generated from the current state of the database.
  ActiveRecord::Schema[8.0].define(version: 1) do
    create_table "gates" do |t|
      t.integer "lane_count"
    end
  end
  --- app/models/gate.rb
  class Gate < ApplicationRecord
    def wide? = lane_count > 2
  end
  --- policy.rego
  allow { input.paid }
  --- CHANGELOG.md
  - Added baseFare.
`);
const start = git(repo, 'rev-parse', 'HEAD');
let project;

beforeAll(async () => {
  ({ project } = await sheaf.up(repo));
});
beforeEach(() => {
  git(repo, 'reset', '--hard', start);
  git(repo, 'clean', '-fd');
});
afterAll(() => sheaf.stop());

const review = (args = {}) => sheaf.tool(project, 'review', args);
function edit(path, from, to) {
  writeFileSync(join(repo, path), readFileSync(join(repo, path), 'utf8').replace(from, to));
}

test('a rename is one change, and its resolved, possible and text uses are kept apart', async () => {
  edit('web/fare.ts', 'baseFare', 'zoneFare');
  const text = await review();
  expect(text.split('\n').slice(1)).toEqual([
    'Left behind (2):',
    'web/kiosk.ts:1 still imports baseFare',
    'web/kiosk.ts:2 sell still uses baseFare',
    'Possibly left behind (1):',
    'web/legacy.ts:1 quote may use baseFare',
    'Left behind as text, not resolved (1):',
    'web/poster.pug:1 p= baseFare(3)',
    'The old name, likely harmless (1):',
    'web/notes.ts:1 baseFare',
    'Symbols (1):',
    'web/fare.ts:1 baseFare → zoneFare, no test',
  ]);
  expect(text).toContain('Risk high');
});

test('a range is searched as it was committed, whatever is checked out', async () => {
  edit('web/fare.ts', 'baseFare', 'zoneFare');
  git(repo, 'commit', '-am', 'Rename the fare');
  rmSync(join(repo, 'web/poster.pug'));
  writeFiles(repo, '--- web/flyer.pug\np= baseFare(4)');
  const text = await review({ base: `${start}...HEAD` });
  expect(text).toContain('web/poster.pug:1');
  expect(text).not.toContain('flyer');
});

test('a rename that is carried through leaves nothing, and its users are not listed as edits', async () => {
  for (const path of ['web/fare.ts', 'web/kiosk.ts', 'web/legacy.ts']) edit(path, /baseFare/g, 'zoneFare');
  edit('web/poster.pug', 'baseFare', 'zoneFare');
  const text = await review();
  expect(text).toMatch(/^4 files against \w+\. Risk medium.* Not assessed: web\/poster.pug\.\n/);
  expect(text).toContain('2 more only take a new name.');
  expect(text).not.toMatch(/eft behind|CHANGELOG/);
});

test.each([
  ['a column', 'db/schema.rb', /t.integer.*/, '', 'app/models/gate.rb:2'],
  ['an export', 'web/fare.ts', 'export function', 'function', 'web/kiosk.ts:1 still imports baseFare'],
  ['a key of a constant', 'web/fare.ts', 'weekly:', 'monthly:', 'web/kiosk.ts:2'],
  ['a translation', 'web/locales/en.json', 'sold-out', 'gone', 'web/kiosk.ts:2'],
  ['a route', 'api/passes.py', '"/passes"', '"/cards"', 'web/kiosk.ts:3 load still uses GET /passes/{id}'],
  ['a dependency that guards', 'api/passes.py', /, user = .*\):/, '):', 'lost Depends(get_admin_user)'],
  [
    'a filter that guards',
    'app/controllers/gates_controller.rb',
    /before_action.*\n.*/,
    '',
    'lost before_action :require_logged_in_inspector',
  ],
])('the loss of %s is a high risk', async (_, path, from, to, expected) => {
  edit(path, from, to);
  const text = await review();
  expect(text).toContain('Risk high');
  expect(text).toContain(expected);
});

test.each([
  [', :close]', ']', 'only: [:open, :close] → before_action :require_logged_in_inspector, only: [:open]'],
  ['after_action :count_visit', '', 'GatesController lost after_action :count_visit'],
])('changing %s in a callback is named, as a medium risk', async (from, to, expected) => {
  edit('app/controllers/gates_controller.rb', from, to);
  const text = await review();
  expect(text).toContain('Risk medium');
  expect(text).toContain(expected);
});

test('a route that moved is told with both paths, and a request by URL is its test', async () => {
  edit('api/passes.py', 'return id', 'return id + 1');
  expect(await review()).toMatch(/no test gap[\s\S]*api\/test_passes.py direct/);
  edit('api/passes.py', '"/passes"', '"/cards"');
  expect(await review()).toContain('GET /passes/{id} → /cards/{id}');
});

test('an override that a base class still supplies leaves nothing behind', async () => {
  edit('api/passes.py', /def model_dump.*\n.*/, 'pass');
  expect(await review()).toMatch(/Risk low[\s\S]*Pass.model_dump removed, and a base class supplies it/);
});

test('a file that was not assessed is named in the first line, and prose, images and lockfiles are not', async () => {
  writeFiles(repo, '--- CHANGELOG.md\nNew.\n--- logo.svg\n<svg/>\n--- yarn.lock\n# 1');
  expect(await review()).toContain('Risk low');
  edit('policy.rego', 'input.paid', 'true');
  expect(await review()).toMatch(/^4 files against \w+\. Risk medium\. Not assessed: policy.rego\.\n/);
});

test('a file that no longer parses is not assessed', async () => {
  edit('web/notes.ts', 'version = 1', 'version = (1');
  const reply = await review({ detail: 'standard' });
  expect(reply).toMatch(/Risk medium.* Not assessed: web\/notes.ts\.\n/);
  expect(reply).toContain('no longer parses');
});

test('a file that nearly always changes with another is named when it does not', async () => {
  for (const field of ['a', 'b', 'c', 'd']) {
    for (const path of ['db/postgres.prisma', 'db/mysql.prisma']) edit(path, '}', `  ${field} Int\n}`);
    git(repo, 'commit', '-am', 'wip');
  }
  edit('db/postgres.prisma', '}', '  e Int\n}');
  expect(await review()).toContain(
    'db/mysql.prisma changed in 5 of the last 5 commits to db/postgres.prisma',
  );
  edit('db/mysql.prisma', '}', '  e Int\n}');
  expect(await review()).not.toContain('Usually');
});

test('the diff hides a private key', async () => {
  const digits = 'Ab1'.repeat(22);
  edit('policy.rego', /$/, `\n-----BEGIN PRIVATE KEY-----\n${digits}\n-----END PRIVATE KEY-----\n`);
  const text = await review({ detail: 'full' });
  expect(text).toContain('+[hidden]');
  expect(text).not.toContain(digits);
});

test('a shallow clone that lacks the start of a range says how to get it', async () => {
  git(repo, 'commit', '--allow-empty', '-m', 'Go on');
  const clone = scratchFolder();
  git(clone, 'clone', '--depth=1', `file://${repo}`, '.');
  const { stderr } = await sheaf.run(['review', '--project', 'shallow', '--base', `${start}..HEAD`], {
    cwd: clone,
  });
  expect(stderr).toContain('git fetch --unshallow');
});

test('a diff of 1,000 files keeps to its budget, says what it covered, and puts the breakage first', async () => {
  const steps = (value) =>
    Array.from({ length: 999 }, (_, at) => `--- many/${at}.py\ndef step_${at}(): return ${value}`).join('\n');
  writeFiles(repo, steps(1));
  git(repo, 'add', '.');
  git(repo, 'commit', '-m', 'Add the steps');
  writeFiles(repo, steps(2));
  edit('web/fare.ts', 'baseFare', 'zoneFare');
  const text = await sheaf.text(['review', '--budget', '500'], { cwd: repo });
  expect(text).toMatch(
    /^1000 files .*Risk high.* Covered 150 of 1000 files\..*\nLeft behind \(2\):\nweb\/kiosk.ts:1 .*\nweb\/kiosk.ts:2/,
  );
  expect(countTokens(text)).toBeLessThanOrEqual(500);
});

test('a link to a route that moved is left behind, though longer routes start as it did', async () => {
  const routes =
    'package ui\nimport "net/http"\nfunc Serve() {\n  http.HandleFunc("GET /trips", list)\n  http.HandleFunc("GET /trips/{id}", show)\n}';
  const menu = '<a href="{{ routePath "/trips" }}">\n<a href="{{ routePath "/trips/%d" .ID }}">';
  git(writeFiles(repo, `--- ui/ui.go\n${routes}\n--- ui/menu.html\n${menu}`), 'add', '.');
  git(repo, 'commit', '-m', 'List the trips');
  edit('ui/ui.go', '/trips"', '/rides"');
  expect(await review()).toMatch(/Left behind as text, not resolved \(1\):\nui\/menu.html:1 /);
});

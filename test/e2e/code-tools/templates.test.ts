import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo } from '../../support/folders';
import { installation } from '../../support/sheaf';

const BAKERY = `
  --- web/oven.ts
  export function bakeTime(loaves: number) { return loaves * 2 }
  --- web/Timer.vue
  <template>
    <b @click="restart">{{ left }}</b>
  </template>
  <script setup lang="ts">
  import { bakeTime } from './oven'
  const left = bakeTime(2)
  function restart() {
    return bakeTime(3)
  }
  </script>
  <style>
  ${'b { color: red }\n  '.repeat(200)}</style>
  --- web/Kitchen.svelte
  <script>import Timer from './Timer.vue'</script>
  <Timer />
  --- web/Burnt.vue
  <template>
    <b :minutes="bakeTime(1">{{ left }}</b>
    <i title="unclosed>{{ bakeTime(9) }}</i>
  --- web/Crust.tsx
  export function Crust() { return <i /> }
  --- web/Shelf.tsx
  import { Crust } from './Crust'
  const FastCrust = memo(Crust)
  export function Shelf() { return <FastCrust /> }
  --- web/bell.ts
  export function ring() { bus.emit('oven.done') }
  export function listen() { bus.on('oven.done', () => openDoor()) }
  function openDoor() {}
  --- app/helpers/price_helper.rb
  module PriceHelper
    def pence(amount) = amount
  end
  --- app/controllers/loaves_controller.rb
  class LoavesController < ApplicationController
    before_action :require_baker
    def show; end
    def require_baker = head(403)
  end
  --- app/views/loaves/show.html.erb
  <%= render "price" %>
  --- app/views/loaves/_price.html.erb
  <b><%= pence(3) %></b>
  --- tasks.py
  from celery import shared_task
  @shared_task
  def prove_dough(batch): return batch
  --- orders.py
  from tasks import prove_dough
  def order(): prove_dough.delay(1)
  def pooled(pool): pool.apply_async(order)
`;

const sheaf = installation();
let project;
const folder = makeRepo(BAKERY);
const graph = (relation, target, more = {}) => sheaf.tool(project, 'graph', { relation, target, ...more });

beforeAll(async () => {
  ({ project } = await sheaf.up(folder));
});
afterAll(() => sheaf.stop());

test('a component has an outline, and its parts can be read by name', async () => {
  const paths = ['web/Timer.vue'];
  const outline = await sheaf.tool(project, 'read', { paths, detail: 'minimal', budget: 300 });
  expect(outline).toContain('component Timer\n 6 left\n 7-9 restart()');
  expect(await sheaf.tool(project, 'read', { paths: ['web/Timer.vue#restart'] })).toContain(
    'return bakeTime(3)',
  );
});

test('callers lead from a script through its markup to the components that use it', async () => {
  const callers = await graph('callers', 'bakeTime', { depth: 3 });
  expect(callers).toMatch(/Timer\.vue.*6.*left[\s\S]*restart[\s\S]*Kitchen\.svelte:2/);
});

test('a component that does not parse is named by the sync, and searched as text', async () => {
  const { skipped } = await sheaf.json(['sync', folder]);
  expect(skipped).toEqual([
    { path: 'web/Burnt.vue', reason: expect.stringContaining('line 2 does not parse') },
  ]);
  expect(await graph('callers', 'bakeTime')).toMatch(/as text[\s\S]*Burnt\.vue[\s\S]*bakeTime\(9\)/);
});

test('callers lead from a helper through a partial and a view to the action', async () => {
  expect(await graph('callers', 'pence', { depth: 3 })).toMatch(
    /_price\.html\.erb:1[\s\S]*show\.html\.erb:1[\s\S]*loaves_controller\.rb:3/,
  );
  expect(await graph('dependents', 'app/views/loaves/_price.html.erb')).toContain('show.html.erb');
});

test('a callback, a queued job and an event are calls', async () => {
  expect(await graph('references', 'require_baker')).toMatch(/calls.*\n.*loaves_controller\.rb:2/);
  expect(await graph('callers', 'prove_dough')).toMatch(/^callers[^\n]*\n.*orders\.py:2/);
  expect(await graph('callers', 'openDoor', { depth: 2 })).toMatch(/on_oven_done[\s\S]*bell\.ts:1 ring/);
});

test('a wrapper and what it wraps have the same callers', async () => {
  for (const target of ['Crust', 'FastCrust'])
    expect(await graph('callers', target)).toMatch(/^callers[^\n]*\n.*Shelf\.tsx:3/);
});

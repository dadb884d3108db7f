import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo } from '../../support/folders';
import { installation } from '../../support/sheaf';

const SHOP = `
  --- api/crates.py
  from fastapi import APIRouter
  from .store import save_crate
  router = APIRouter(prefix="/crates")

  @router.put("/{id}")
  def update_crate(id: int): return save_crate(id)
  @router.put("/all")
  def update_all(): return 1
  --- api/store.py
  def save_crate(id): return id
  --- api/main.py
  from . import crates
  app.include_router(crates.router, prefix="/api")
  --- tests/test_crates.py
  def test_update(client): assert client.put("/api/crates/1").status_code == 200
  --- web/crates.ts
  export const save = (id: number) => fetch(\`/api/crates/\${id}\`, { method: 'PUT' })
  export function onSubmit() { save(1) }
  --- web/server.ts
  import express from 'express'
  import { weigh } from './scale'
  const app = express()
  app.get('/weights/:id', (req, res) => {
    res.json(weigh())
  })
  --- web/scale.ts
  export function weigh() { return 1 }
`;

const sheaf = installation();
let project;
const search = (query) => sheaf.tool(project, 'search', { query });
const graph = (relation, target, more = {}) => sheaf.tool(project, 'graph', { relation, target, ...more });

beforeAll(async () => {
  ({ project } = await sheaf.up(makeRepo(SHOP)));
});
afterAll(() => sheaf.stop());

test.each([
  'PUT /api/crates/7',
  'put /api/crates/:id',
  'PUT /api/crates/<int:crate>',
  'PUT http://localhost:8000/api/crates/7?force=1',
  'PUT /crates/7',
  '/api/crates/7',
])('search finds a route and its clients by %s', async (query) => {
  const answer = await search(query);
  expect(answer).toContain('update_crate [PUT /api/crates/{id}]');
  expect(answer).toContain('web/crates.ts:1');
  expect(answer).not.toContain('update_all');
});

test('a word in a route wins over a parameter', async () => {
  expect(await search('PUT /api/crates/all')).not.toContain('update_crate');
});

test('a route that does not exist is called so', async () => {
  expect(await graph('callers', 'DELETE /api/crates/7')).toContain('No route matches');
});

test('requests are callers and tests of the handler', async () => {
  expect(await graph('callers', 'PUT /api/crates/:id')).toContain('web/crates.ts:1');
  expect(await graph('tests', 'update_crate')).toContain('tests/test_crates.py:1');
});

test('the callers of a function name the endpoints that reach it', async () => {
  const answer = await graph('callers', 'save_crate', { depth: 6 });
  expect(answer).toContain('update_crate [PUT /api/crates/{id}]');
  expect(answer).toContain('onSubmit');
  expect(await graph('callers', 'weigh')).toContain('web/server.ts:5 GET /weights/:id');
});

test('a chain of calls crosses HTTP', async () => {
  expect(await graph('callees', 'onSubmit', { to: 'save_crate' })).toMatch(
    /onSubmit.*save.*update_crate.*save_crate/s,
  );
});

test('read takes a route', async () => {
  expect(await sheaf.tool(project, 'read', { paths: ['GET /weights/3'] })).toContain('res.json(weigh())');
});

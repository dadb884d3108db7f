import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { git, makeRepo, scratchFolder } from '../../support/folders';
import { CLI, installation } from '../../support/sheaf';

// The owner's token may be any string.
const OWNER = 'open sesame ☃ 100%';
const team = installation({ SHEAF_TOKEN: OWNER, SHEAF_RATE_LIMIT: '400' });
const laptop = installation();
const patiently = { timeout: 30_000, interval: 250 };
let server;

beforeAll(async () => {
  // Any address but 127.0.0.1 takes the way that 0.0.0.0 does.
  server = spawn(process.execPath, [CLI, 'serve', '--host', 'localhost', '--json'], {
    env: team.env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  team.url = JSON.parse(String((await once(server.stdout, 'data'))[0])).url;
});
afterAll(async () => {
  await laptop.stop();
  await team.stop();
});

const invite = (...args) => team.json(['token', 'create', ...args]);
const as = (token) => async (path, body, method) => {
  const response = await team.fetch(path, { body, method, headers: { authorization: `Bearer ${token}` } });
  return { status: response.status, ...(await response.json()) };
};
const owner = as(encodeURIComponent(OWNER));
const tool = async (caller, project, name, args) =>
  JSON.stringify(await caller(`/api/projects/${project}/tools/${name}`, args));
const isLinked = async (project) =>
  (await owner(`/api/projects/${project}/checkouts`)).checkouts.some(({ linked }) => linked);
const shop = (project) =>
  makeRepo(`
    --- .sheaf.json
    { "project": "${project}" }
    --- pay.ts
    export function charge() { return 'body-of-charge' }
  `);

test('a repo goes to the team only after up --remote, and comes back at logout', async () => {
  const { token } = await invite('ada');
  const [shared, own] = [shop('shared'), shop('own')];
  expect((await laptop.run(['up', '--remote'], { cwd: shared })).stderr).toMatch(/ login /);
  expect((await laptop.run(['login', team.url], { input: 'wrong' })).status).toBe(1);
  expect(await laptop.text(['login', `${team.url}/`], { input: `\uFEFF${token}\r\n` })).toMatch(/as ada/);

  expect((await laptop.json(['up'], { cwd: own })).url).not.toBe(team.url);
  expect((await laptop.json(['up', '--remote'], { cwd: shared })).url).toBe(team.url);
  const worktree = join(scratchFolder(), 'tree');
  git(shared, 'worktree', 'add', worktree);
  await laptop.text(['remember', 'Refunds take a week.'], { cwd: worktree });
  await laptop.text(['remember', 'From a stranger with our name.'], { cwd: shop('shared') });

  expect(JSON.stringify(await owner('/api/projects'))).not.toContain('"own"');
  const known = await tool(owner, 'shared', 'get_project_context', { task: 'refunds from a stranger' });
  expect(known).toContain('Refunds take a week');
  expect(known).not.toContain('with our name');

  expect(await tool(owner, 'shared', 'search', { query: 'charge' })).toContain('pay.ts');
  const read = { paths: ['pay.ts'], cwd: shared };
  expect(await tool(as(token), 'shared', 'read', read)).toContain('body-of-charge');
  expect(await tool(owner, 'shared', 'read', read)).not.toContain('body-of-charge');

  await laptop.text(['logout']);
  await expect.poll(() => isLinked('shared'), patiently).toBe(false);
  expect((await laptop.json(['up'], { cwd: shared })).url).not.toBe(team.url);
});

test("the local owner's token is never sent to another server", async () => {
  const local = (await laptop.up(scratchFolder())).url;
  const seen = [];
  const other = createServer((request, response) => {
    seen.push(request.headers.authorization);
    response.end();
  });
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${other.address().port}`;
  expect((await laptop.run(['context', 'x'], { env: { SHEAF_URL: url } })).stderr).toMatch(/ login /);
  expect((await laptop.run(['login', url], { env: { SHEAF_TOKEN: laptop.token() } })).status).toBe(1);
  other.close();
  expect(seen).toEqual([]);
  await laptop.text(['token', 'list'], { env: { SHEAF_URL: local } });
});

test('a CI job keeps a graph current, which a read-only teammate can query', async () => {
  const repo = shop('built');
  const ci = await invite('ci', '--project', 'built');
  const reader = await invite('rita', '--read-only');
  await laptop.text(['sync'], { cwd: repo, env: { SHEAF_URL: team.url, SHEAF_TOKEN: ci.token } });
  const env = { SHEAF_URL: team.url, SHEAF_TOKEN: reader.token };
  expect(await laptop.text(['search', 'charge'], { cwd: shop('built'), env })).toContain('pay.ts');
});

test('a read-only teammate can enrol a repo', async () => {
  const { token } = await invite('visitor', '--read-only');
  await laptop.text(['login', team.url], { input: token });
  expect(await laptop.text(['up', shop('visited'), '--remote'])).toContain('only reads');
  await laptop.text(['logout']);
});

test('revoking a token closes its link, and ends the tokens made with it', async () => {
  const bob = await invite('bob');
  const child = await as(bob.token)('/api/tokens', { self: true, role: 'reader' });
  await laptop.text(['up', shop('revoked')], { env: { SHEAF_URL: team.url, SHEAF_TOKEN: bob.token } });
  expect(await isLinked('revoked')).toBe(true);
  await team.text(['token', 'revoke', bob.id]);
  for (const { token } of [bob, child]) expect((await as(token)('/api/me')).status).toBe(401);
  await expect.poll(() => isLinked('revoked'), patiently).toBe(false);
});

test('a token expires', async () => {
  const { token, expiresAt, createdAt } = await invite('eve', '--expires', '1s');
  expect(expiresAt - createdAt).toBeLessThanOrEqual(1000);
  await expect.poll(async () => (await as(token)('/api/me')).status, patiently).toBe(401);
});

test('a token makes none wider than itself', async () => {
  const narrow = await invite('nina', '--read-only', '--project', 'one', '--expires', '1d');
  const mint = (terms) => as(narrow.token)('/api/tokens', terms);
  const wider = [{}, { space: 'mine' }, { self: true, role: 'member' }, { self: true, projects: ['two'] }];
  for (const terms of wider) expect((await mint(terms)).status).toBe(403);
  expect((await mint({ self: true, person: 'owner' })).status).toBe(400);
  const child = await mint({ self: true, seconds: 10 ** 6 });
  expect(child).toMatchObject({
    person: 'nina',
    role: 'reader',
    projects: ['one'],
    expiresAt: narrow.expiresAt,
  });
  expect((await as(child.token)(`/api/tokens/${narrow.id}`, undefined, 'DELETE')).status).toBe(403);
  expect((await as(narrow.token)('/api/tokens')).tokens.map(({ id }) => id)).toEqual([narrow.id, child.id]);
});

test('no file of the server holds a token', async () => {
  const { token } = await invite('harry');
  const files = readdirSync(join(team.home, 'objects'), { recursive: true, withFileTypes: true });
  const texts = files
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), 'latin1'));
  expect(texts.some((text) => text.includes('harry'))).toBe(true);
  expect(texts.some((text) => text.includes(token))).toBe(false);
});

test('past the rate limit comes a 429 that names it, for that person alone', async () => {
  const { token } = await invite('flood');
  let response;
  // A new minute may start on the way.
  for (let sent = 0; sent <= 800 && response?.status !== 429; sent += 1) {
    response = await team.fetch('/api/me', { headers: { authorization: `Bearer ${token}` } });
  }
  expect((await response.json()).error.message).toMatch(/400 requests a minute.*SHEAF_RATE_LIMIT/);
  expect(Number(response.headers.get('retry-after'))).toBeGreaterThan(0);
  expect((await owner('/api/me')).status).toBe(200);
});

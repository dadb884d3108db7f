import { afterAll, beforeAll, expect, test } from 'vitest';
import { TOOLS } from '../../../worker/tools';
import { makeRepo } from '../../support/folders';
import { installation } from '../../support/sheaf';

// Every route and tool, with no token, another space's token and a token that is too narrow. The routes come
// from the API's description, which is made from their registry, so a new one is walked without a word here.

const sheaf = installation();
const repo = makeRepo(`
  --- .sheaf.json
  { "project": "vault" }
  --- safe.ts
  export function openSafe(xyzzyDial: number) { return 'xyzzy-source' }
  export function xyzzyCaller() { openSafe(1) }
`);
const SECRET = /xyzzy/i;
const tokens = {};
let routes;
let places;
let before;

/** Arguments that find the secret when the owner sends them. */
const ARGUMENTS = {
  task: 'the safe',
  query: 'openSafe',
  relation: 'callers',
  target: 'openSafe',
  paths: ['safe.ts'],
  text: 'Written by an intruder.',
  project: 'vault',
  edits: [],
};
const argumentsFor = (schema) =>
  Object.fromEntries((schema?.required ?? []).map((name) => [name, ARGUMENTS[name] ?? 'guide.md']));

async function send(token, { method, path, schema }, project = 'vault') {
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => ({ ...places, project })[name] ?? 'guide.md');
  const response = await fetch(sheaf.url + filled, {
    method,
    // On a busy machine, workerd can close an idle connection just as it is taken from the pool.
    headers: { connection: 'close', 'x-sheaf-cwd': repo, ...(token && { authorization: `Bearer ${token}` }) },
    body: method === 'GET' ? undefined : JSON.stringify(argumentsFor(schema)),
  });
  return { status: response.status, text: await response.text() };
}

const statusesOf = async (token, chosen) =>
  Object.fromEntries(
    await Promise.all(chosen.map(async (route) => [route.name, (await send(token, route)).status])),
  );
const all = (chosen, status) => Object.fromEntries(chosen.map(({ name }) => [name, status]));
const stateOfVault = async () => [
  await (await sheaf.fetch('/api/projects/vault/export?cursor=02')).json(),
  await (await sheaf.fetch('/api/projects/vault/documents')).json(),
  await (await sheaf.fetch('/api/projects/vault/settings')).json(),
  (await (await sheaf.fetch('/api/projects/vault/checkouts')).json()).checkouts.map(({ id }) => id),
];

beforeAll(async () => {
  await sheaf.up(repo);
  const note = await (
    await sheaf.fetch('/api/projects/vault/tools/save_context', {
      body: { text: 'The safe opens to xyzzy.' },
    })
  ).json();
  await sheaf.fetch('/api/projects/vault/documents', {
    body: { name: 'guide.md', text: 'The safe: xyzzy.' },
  });
  await sheaf.fetch('/api/projects/vault/transcripts', {
    body: '{"role":"user","content":"I told the safe plugh."}',
    headers: { 'x-sheaf-session': 'talk' },
  });
  const [checkout] = (await (await sheaf.fetch('/api/projects/vault/checkouts')).json()).checkouts;
  places = { checkout: checkout.id, id: note.data.id, session: 'talk', space: 'default', tool: 'search' };

  const terms = {
    stranger: { space: 'elsewhere', person: 'owner' },
    member: { person: 'member' },
    admin: { person: 'admin', role: 'admin' },
    reader: { person: 'owner', role: 'reader' },
    proxy: { person: 'owner', role: 'proxy' },
    limited: { person: 'owner', role: 'admin', projects: ['lobby'] },
  };
  for (const [name, body] of Object.entries(terms)) {
    tokens[name] = (await (await sheaf.fetch('/api/tokens', { body })).json()).token;
  }
  const { paths } = await (await sheaf.fetch('/api/openapi.json')).json();
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      name: `${method} ${path}`,
      method: method.toUpperCase(),
      path,
      need: operation['x-sheaf-needs'],
      schema: operation.requestBody?.content['application/json']?.schema,
    })),
  );
  before = await stateOfVault();
});
afterAll(() => sheaf.stop());

test("the walk covers every tool, and finds the secret with the owner's token", async () => {
  for (const { name } of TOOLS)
    expect(routes.map(({ path }) => path)).toContain(`/api/projects/{project}/tools/${name}`);
  const reading = routes.filter(({ need, path }) => need === 'read' && !path.includes('/tokens'));
  const answers = await Promise.all(reading.map((route) => send(sheaf.token(), route)));
  expect(answers.filter(({ text }) => SECRET.test(text)).length).toBeGreaterThan(4);
  for (const own of ['plugh', 'xyzzy-source']) expect(answers.map(({ text }) => text).join()).toContain(own);
  expect(answers.filter(({ status }) => status === 500)).toEqual([]);
});

test.each([
  ['no token', undefined],
  ['an unknown token', 'sheaf_unknown'],
])('with %s every route answers 401', async (_, token) => {
  const every = [...routes, { name: 'mcp', method: 'POST', path: '/mcp' }];
  expect(await statusesOf(token, every)).toEqual(all(every, 401));
});

test.each([
  ['proxy', ['read', 'write', 'admin', 'owner']],
  ['reader', ['write', 'admin', 'owner']],
  ['member', ['admin', 'owner']],
  ['admin', ['owner']],
])('a token of the role %s is refused wherever one of %j is needed', async (role, needs) => {
  const beyond = routes.filter(({ need }) => needs.includes(need));
  expect(beyond).not.toEqual([]);
  expect(await statusesOf(tokens[role], beyond)).toEqual(all(beyond, 403));
});

test('a token of another project is refused on every route that names this one', async () => {
  const named = routes.filter(({ path }) => path.includes('{project}'));
  expect(named).not.toEqual([]);
  expect(await statusesOf(tokens.limited, named)).toEqual(all(named, 403));
});

test('no route shows anything to another space, or to another project from its own', async () => {
  const lastOfAll = (route) => Number(route.method === 'DELETE');
  for (const route of routes.toSorted((one, other) => lastOfAll(one) - lastOfAll(other))) {
    for (const { status, text } of [
      await send(tokens.stranger, route),
      await send(tokens.limited, route, 'lobby'),
    ]) {
      expect(text, route.name).not.toMatch(/xyzzy|plugh/i);
      expect(status, route.name).not.toBe(500);
    }
  }
});

test("no route shows a teammate another's passages or source", async () => {
  for (const route of routes.filter(({ need }) => need === 'read')) {
    expect((await send(tokens.member, route)).text, route.name).not.toMatch(/plugh|xyzzy-source/);
  }
});

test('over MCP every tool holds to the same walls', async () => {
  const connect = (role, query) =>
    sheaf.mcp(`${sheaf.url}/mcp${query}`, { authorization: `Bearer ${tokens[role]}` });
  await expect(connect('proxy', '')).rejects.toThrow();
  const [stranger, reader, limited] = await Promise.all([
    connect('stranger', '?project=vault'),
    connect('reader', '?project=vault'),
    connect('limited', ''),
  ]);
  for (const { name } of TOOLS) {
    const { schema, need } = routes.find(({ path }) => path.endsWith(`/tools/${name}`));
    const args = { ...argumentsFor(schema), cwd: repo };
    expect(await stranger.ask(name, args), name).not.toMatch(SECRET);
    // It names no project: the folder is what leads to the vault.
    expect(await limited.ask(name, args), name).toMatch(/does not open the project|Invalid arguments/);
    if (need === 'write') expect(await reader.ask(name, args), name).toMatch(/can only read/);
  }
});

test.each(['/v1/messages', '/v1/chat/completions', '/v1/responses', '/v1/models'])(
  '%s lets in only its own',
  async (path) => {
    const status = async (prefix, headers) => {
      const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'Hi' }], input: 'Hi' });
      return (await fetch(sheaf.url + prefix + path, { method: 'POST', headers, body })).status;
    };
    expect(await status('', {})).toBe(401);
    expect(await status('', { authorization: `Bearer ${sheaf.token()}` })).toBe(401);
    expect(await status('/k/unknown', {})).toBe(401);
    expect(await status(`/k/${tokens.member}`, {})).toBe(403);
    expect(await status('', { 'x-sheaf-token': tokens.reader })).toBe(403);
    expect(await status('', { 'x-sheaf-token': tokens.limited, 'x-sheaf-project': 'vault' })).toBe(403);
  },
);

test('none of it changed the project', async () => {
  expect(await stateOfVault()).toEqual(before);
});

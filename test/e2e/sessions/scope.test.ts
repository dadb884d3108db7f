import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo } from '../../support/folders';
import { installation } from '../../support/sheaf';
import { claudeTranscript } from '../../support/transcripts';

const sheaf = installation();
const repo = makeRepo('--- .sheaf.json\n{"project": "shop"}\n--- src/a.ts\nexport const a = 1;');
const clients = [];
beforeAll(() => sheaf.up(repo));
afterAll(async () => {
  await Promise.all(clients.map(({ client }) => client.close()));
  await sheaf.stop();
});

async function connect(query = '', headers = {}) {
  clients.push(await sheaf.mcp(`${sheaf.url}/mcp${query}`, headers));
  return clients.at(-1);
}

const stored = async (project) =>
  (await (await sheaf.fetch(`/api/projects/${project}/memories`)).json()).memories;
const texts = async (project) => (await stored(project)).map(({ text }) => text);
const speak = (project, session, cwd, text = `Hello from ${session}`) =>
  sheaf.fetch(`/api/projects/${project}/transcripts`, {
    body: claudeTranscript(session, [['user', text]], { cwd }),
  });

test("a directory finds its project and binds the session, and a request's own project beats both", async () => {
  const { ask } = await connect();
  await ask('save_context', { text: 'by directory', cwd: join(repo, 'src'), session: 'bound' });
  await ask('save_context', { text: 'by binding', session: 'bound' });
  await ask('save_context', { text: 'by default' });
  await (await connect('?project=named')).ask('save_context', {
    text: 'by query',
    cwd: repo,
    session: 'bound',
  });
  expect(await texts('shop')).toEqual(['by binding', 'by directory']);
  expect(await texts('default')).toEqual(['by default']);
  expect(await texts('named')).toEqual(['by query']);
});

test("Codex's _meta gives the session and the directory", async () => {
  const _meta = { sessionId: 'codex-1', 'x-codex-turn-metadata': { workspaces: { [repo]: {} } } };
  await (await connect()).client.callTool({ name: 'save_context', arguments: { text: 'from Codex' }, _meta });
  expect((await stored('shop'))[0]).toMatchObject({ text: 'from Codex', session: 'codex-1' });
});

test('a switch beats the URL, names the project in every reply, and takes the hooks along', async () => {
  const { ask } = await connect('?project=left');
  expect(await ask('switch_project', { project: 'right', session: 'mover' })).toMatch(
    /^Switched to project right\./,
  );
  expect(await ask('save_context', { text: 'moved', session: 'mover' })).toMatch(/^\(Project: right\)\n/);
  await speak('left', 'mover');
  await ask('save_context', { text: 'stayed', session: 'other' });
  expect(await texts('right')).toEqual(['Hello from mover', 'moved']);
  expect(await texts('left')).toEqual(['stayed']);
});

test('a client that sends no session can switch too, and a program that names a project is not moved', async () => {
  const { ask } = await connect('?project=here');
  await ask('switch_project', { project: 'there' });
  await ask('save_context', { text: 'by the agent' });
  await sheaf.tool('here', 'save_context', { text: 'by a script' });
  expect([await texts('here'), await texts('there')]).toEqual([['by a script'], ['by the agent']]);
});

test('ending or switching is refused while several sessions could be meant, and a directory settles it', async () => {
  await speak('busy', 'one', '/work/a', 'We will ship the parser first.');
  await speak('busy', 'two', '/work/b', 'We will ship the printer first.');
  const { ask } = await connect('?project=busy');
  const refusal = /^2 sessions could be meant: two \(in \/work\/b.*one \(in \/work\/a/;
  expect(await ask('end_session', {})).toMatch(refusal);
  expect(await ask('switch_project', { project: 'elsewhere' })).toMatch(refusal);
  expect(await ask('end_session', { cwd: '/work/a/src' })).toContain('parser');
  expect(await ask('end_session', {})).toContain('printer');
});

test('a token limited to a project stays in it, whatever its person switched or bound', async () => {
  const tokenOf = async (...flags) => ({
    authorization: `Bearer ${(await sheaf.json(['token', 'create', 'bob', ...flags])).token}`,
  });
  const [wide, narrow] = [
    await connect('', await tokenOf()),
    await connect('', await tokenOf('--projects', 'open')),
  ];
  expect(await narrow.ask('switch_project', { project: 'closed', session: 's' })).toContain('does not open');
  await wide.ask('switch_project', { project: 'closed', session: 's' });
  await narrow.ask('save_context', { text: 'kept in', session: 's' });
  expect([await texts('open'), await texts('closed')]).toEqual([['kept in'], []]);

  await sheaf.fetch('/api/projects/closed/briefing', {
    headers: { ...(await tokenOf()), 'x-sheaf-session': 'b' },
  });
  expect(await narrow.ask('get_project_context', { task: 'anything', session: 'b' })).toContain(
    'does not open',
  );
});

test('settings change one at a time, and a wrong one is named', async () => {
  const change = async (body) =>
    (await sheaf.fetch('/api/projects/set/settings', { method: 'PATCH', body })).json();
  await change({ proxyMode: 'off' });
  expect(await change({ sharePassages: true })).toMatchObject({ proxyMode: 'off', sharePassages: true });
  expect((await change({ proxyMode: 'loud' })).error.message).toContain('proxyMode');
});

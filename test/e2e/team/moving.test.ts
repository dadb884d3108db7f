import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../support/folders';
import { mockProvider } from '../../support/provider';
import { installation } from '../../support/sheaf';

const provider = await mockProvider('Noted.');
const [old, fresh] = [0, 1].map(() => installation({ SHEAF_ANTHROPIC_URL: provider.url }));
const tokens = {};

const as = (who, sheaf = old) => ({ env: { SHEAF_URL: sheaf.url, SHEAF_TOKEN: tokens[who] } });
const call = async (who, path, body, headers = {}) =>
  (
    await old.fetch(`/api/projects/${path}`, {
      body,
      headers: { authorization: `Bearer ${tokens[who]}`, ...headers },
    })
  ).json();
const say = (who, project, content, session = `about-${project}`) =>
  call(who, `${project}/transcripts?event=end`, JSON.stringify({ role: 'user', content }), {
    'x-sheaf-session': session,
  });
const recall = async (who, project, task) =>
  (await call(who, `${project}/tools/get_project_context`, { task })).text;
const everythingOf = async (sheaf) =>
  (await sheaf.text(['export', 'memory', '--everything'])).split('\n').map((line) => JSON.parse(line));

beforeAll(async () => {
  // `up` makes a project of its folder, which is of no interest here.
  await Promise.all(
    [old, fresh].map(async (sheaf) => sheaf.text(['project', 'delete', (await sheaf.up()).project])),
  );
  tokens.owner = old.token();
  tokens.bob = (await old.json(['token', 'create', 'bob'])).token;
  tokens.fay = (await old.json(['token', 'create', 'fay', '--space', 'friends'])).token;
});
afterAll(() => Promise.all([old.stop(), fresh.stop(), provider.close()]));

test('the owner moves every space whole, and any other export says what it left out', async () => {
  await say('bob', 'store', 'Bob spoke of narwhals.');
  await say('fay', 'shop', 'Fay spoke of otters.');
  await call('bob', 'store/tools/save_context', { text: 'Always pin this.', pin: true });
  await call('bob', 'store/documents', { name: 'guide.md', text: '# Refunds\nA week.' });
  await call('bob', 'store/pins', { name: 'guide.md', session: 'about-store' });
  const asUser = { 'x-sheaf-user': 'u1', 'x-sheaf-session': 'chat-1' };
  await call(
    'bob',
    'store/transcripts?event=end',
    JSON.stringify({ role: 'user', content: 'Send it to Elm Street.' }),
    asUser,
  );
  await call('bob', 'store/documents', { name: 'guide.md', text: 'My own guide.' }, asUser);
  await call('bob', 'store/pins', { name: 'guide.md' }, asUser);
  await old.text(['project', 'settings', '--project', 'store', '--share-passages', '--co2', '2']);
  await old.text(['project', 'rename', 'store', 'shop']);

  const file = join(scratchFolder(), 'all.jsonl');
  expect(await old.text(['export', 'memory', '-o', file])).toMatch(/Left out: other people.*--everything/);
  const refused = await old.run(['export', 'memory', '--everything'], as('fay'));
  expect([refused.status, refused.stdout]).toEqual([1, '']);

  expect(await old.text(['export', 'memory', '--everything', '-o', file])).toContain(
    '2 projects of 2 spaces',
  );
  const sent = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const record of [
    { space: 'default', kind: 'passage', author: 'bob' },
    { space: 'friends', kind: 'passage', author: 'fay' },
    { type: 'session', person: 'bob' },
    { type: 'pin', person: 'bob', name: 'guide.md' },
    { kind: 'passage', author: 'bob', endUser: 'u1' },
    { type: 'document', endUser: 'u1' },
    { type: 'session', user: 'u1' },
    { type: 'pin', session: 'chat-1' },
    { kind: 'note', pinned: true },
    { type: 'project', aliases: ['store'], settings: expect.objectContaining({ sharePassages: true }) },
  ]) {
    expect(sent).toContainEqual(expect.objectContaining(record));
  }
  await fresh.text(['import', file]);
  expect(await everythingOf(fresh)).toEqual(sent);
  expect((await fresh.json(['import', file])).stored).toBe(0);
  expect(await fresh.tool('store', 'get_project_context', { task: 'narwhals' })).toContain('narwhals');
  expect(await fresh.tool('shop', 'get_project_context', { task: 'Elm Street' })).not.toContain('Elm');
  expect(await fresh.tool('shop', 'get_project_context', { task: 'otters' })).not.toContain('otters');
});

test('a merge keeps all that either had, shares nothing new, and revives nothing forgotten', async () => {
  const save = async (project, text) =>
    (await call('owner', `${project}/tools/save_context`, { text })).data.id;
  await say('bob', 'left', 'Bob whispered about walruses.', 'both');
  await say('bob', 'right', 'Bob talked about herons.', 'both');
  for (const project of ['left', 'right']) {
    await save(project, 'Both know the password rules.');
    await call('owner', `${project}/documents`, { name: 'plan.md', text: `The ${project} plan.` });
  }
  await save('left', 'A regretted remark.');
  await old.text(['memory', 'forget', await save('right', 'A regretted remark.'), '--project', 'right']);
  await old.text(['project', 'settings', '--project', 'right', '--share-passages']);
  tokens.lee = (await old.json(['token', 'create', 'lee', '--project', 'left'])).token;

  expect((await old.run(['project', 'merge', 'left', 'right'], as('bob'))).status).toBe(1);
  expect(await old.text(['project', 'merge', 'left', 'right'])).toMatch(/Merged.*sharePassages is now off/s);

  const merged = (await everythingOf(old)).filter(({ project }) => ['left', 'right'].includes(project));
  const textsOf = (wanted) =>
    merged
      .filter(({ type, kind }) => (kind ?? type) === wanted)
      .map(({ text }) => text)
      .sort();
  expect(merged.every(({ project }) => project === 'right')).toBe(true);
  expect(textsOf('note')).toEqual(['Both know the password rules.']);
  expect(textsOf('document')).toEqual(['The left plan.', 'The right plan.']);
  expect(textsOf('summary')).toHaveLength(2);
  expect(merged.filter(({ type }) => type === 'session')).toMatchObject([{ id: 'both', turns: 2 }]);
  expect(await recall('bob', 'left', 'walruses')).toContain('walruses');
  expect(await recall('lee', 'left', 'password rules')).toContain('password rules');
  expect(await recall('lee', 'right', 'walruses')).not.toContain('walruses');
});

test("a proxied thread keeps its prefix through a rename, and its turns go to the project's new name", async () => {
  await call('owner', 'chat/tools/save_context', { text: 'Invoices are numbered per customer.' });
  const messages = [];
  const turn = async (content) => {
    messages.push({ role: 'user', content });
    const headers = { 'x-sheaf-token': old.token(), 'x-sheaf-project': 'chat', 'x-api-key': 'made-up' };
    await (
      await old.fetch('/v1/messages', { headers, body: { model: 'm', max_tokens: 9, messages } })
    ).text();
    messages.push({ role: 'assistant', content: 'Noted.' });
    return provider.requests.at(-1).json.messages[0];
  };
  const first = await turn('How are invoices numbered for a customer?');
  expect(JSON.stringify(first)).toContain('per customer');
  await old.text(['project', 'rename', 'chat', 'talk']);
  expect(await turn('And what about pelicans?')).toEqual(first);
  await expect.poll(() => recall('owner', 'talk', 'pelicans'), { timeout: 60_000 }).toContain('pelicans');
  expect((await old.json(['project', 'list'])).projects).not.toContain('chat');
});

test.each([
  [['rename', 'missing', 'other'], 'no project "missing"'],
  [['rename', 'one', 'two'], 'project merge'],
  [['merge', 'one', 'one'], 'are one project'],
  [['merge', 'one', 'missing'], 'no project "missing"'],
])('project %j is refused', async (args, message) => {
  for (const project of ['one', 'two'])
    await call('owner', `${project}/tools/save_context`, { text: project });
  const { status, stderr } = await old.run(['project', ...args]);
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test('what is forgotten after a rename leaves the backups that have it under the old name', async () => {
  await fresh.tool('before', 'save_context', { text: 'A slip about puffins.' });
  await fresh.stop();
  const folder = join(fresh.home, 'backups');
  const backedUp = () =>
    readdirSync(folder)
      .map((name) => gunzipSync(readFileSync(join(folder, name))))
      .join('');
  expect(backedUp()).toContain('puffins');
  await fresh.text(['project', 'rename', 'before', 'after']);
  await fresh.text(['memory', 'forget', '--match', 'puffins', '--project', 'after']);
  expect(backedUp()).not.toContain('puffins');
});

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo, scratchFolder } from '../../support/folders';
import { installation } from '../../support/sheaf';
import { overLink } from '../../support/syncing';

const sheaf = installation();
const repo = makeRepo(`
  --- .sheaf.json
  { "project": "shop" }
  --- pay.ts
  export function chargeCard() {}
`);
let friend;

const as = ({ token }) => ({ env: { SHEAF_URL: sheaf.url, SHEAF_TOKEN: token } });
const say = (project, content, token = sheaf.token()) =>
  sheaf.fetch(`/api/projects/${project}/transcripts?event=end`, {
    body: JSON.stringify({ role: 'user', content }),
    headers: { authorization: `Bearer ${token}`, 'x-sheaf-session': `about-${project}` },
  });
const recordsIn = (text) =>
  text
    .trim()
    .split('\n')
    .slice(1, -1)
    .map((line) => JSON.parse(line));
const exported = async (project, options) =>
  recordsIn(await sheaf.text(['export', 'memory', '--project', project], options));
const fileOf = (content) => {
  const path = join(scratchFolder(), 'memory.jsonl');
  writeFileSync(path, content);
  return path;
};

beforeAll(async () => {
  await sheaf.up(repo);
  friend = await sheaf.json(['token', 'create', 'fay', '--space', 'friends']);
  const bob = await sheaf.json(['token', 'create', 'bob']);
  await sheaf.tool('shop', 'save_context', { text: 'chargeCard must retry twice.\u2028Ünïcode too.' });
  await sheaf.fetch('/api/projects/shop/documents', {
    body: { name: 'guide.md', text: '# Refunds\nA week.' },
  });
  await say('shop', 'The owner spoke of walruses.');
  await say('shop', 'Bob spoke of narwhals.', bob.token);
  await sheaf.text(['project', 'settings', '--project', 'shop', '--proxy-mode', 'window']);
  await sheaf.tool('other', 'save_context', { text: 'Kept for good.' });
});
afterAll(() => sheaf.stop());

test("an export arrives whole and as the importer's own, and a second import changes nothing", async () => {
  const file = join(scratchFolder(), 'shop.jsonl');
  await sheaf.text(['export', 'memory', '--project', 'shop', '-o', file]);
  const sent = recordsIn(readFileSync(file, 'utf8'));
  expect(sent.map(({ type, kind }) => kind ?? type)).toEqual(
    expect.arrayContaining(['note', 'passage', 'document', 'session', 'settings']),
  );
  expect(sent.filter(({ kind }) => kind === 'passage').map(({ author }) => author)).toEqual(['owner']);

  expect((await sheaf.json(['import', file], as(friend))).stored).toBeGreaterThan(2);
  const arrived = await exported('shop', as(friend));
  const renamed = JSON.stringify(sent).replace(/"(author|person)":"owner"/g, '"$1":"fay"');
  expect(arrived).toEqual(JSON.parse(renamed));
  expect((await sheaf.json(['import', file], as(friend))).stored).toBe(0);
  expect(await exported('shop', as(friend))).toEqual(arrived);
  expect(await sheaf.text(['context', 'walruses', '--project', 'shop', '--no-sync'], as(friend))).toContain(
    'walruses',
  );
});

test('a file as an editor or PowerShell saves it reads the same', async () => {
  const text = await sheaf.text(['export', 'memory', '--project', 'other']);
  const windows = `\uFEFF# Kept for the move\r\n${text.replaceAll('\n', '\r\n\r\n')}`;
  for (const [project, content] of Object.entries({ crlf: windows, wide: Buffer.from(windows, 'utf16le') })) {
    expect(await sheaf.json(['import', fileOf(content), '--project', project])).toMatchObject({
      stored: 1,
      complete: true,
    });
  }
});

test('a bad line is named, and nothing is imported', async () => {
  const text = await sheaf.text(['export', 'memory', '--project', 'other']);
  const { status, stderr } = await sheaf.run([
    'import',
    fileOf(`${text}\n{"type":"memory"`),
    '--project',
    'bad',
  ]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/line \d of .*memory.jsonl/)]);
  expect((await sheaf.json(['project', 'list'])).projects).not.toContain('bad');
});

test('a note that was replaced since the last import is replaced by the next', async () => {
  const save = async (args) =>
    (await (await sheaf.fetch('/api/projects/from/tools/save_context', { body: args })).json()).data.id;
  const carry = async () =>
    sheaf.text([
      'import',
      fileOf(await sheaf.text(['export', 'memory', '--project', 'from'])),
      '--project',
      'to',
    ]);
  const old = await save({ text: 'The cache is Redis.' });
  await carry();
  await save({ text: 'The cache is Valkey.', replaces: [old] });
  await carry();
  expect(await sheaf.tool('to', 'get_project_context', { task: 'the cache' })).not.toContain('is Redis');
});

test('project delete leaves nothing of it in any store, and spares the others', async () => {
  expect((await sheaf.json(['project', 'list'])).projects).toContain('shop');
  // Only an expanded search shows the notes about a symbol.
  const search = () => overLink(() => sheaf.tool('shop', 'search', { query: 'chargeCard', expand: 1 }));
  expect(await search()).toContain('retry twice');
  await sheaf.text(['project', 'delete', 'shop']);

  expect((await sheaf.json(['project', 'list'])).projects).not.toContain('shop');
  const get = async (path) => (await sheaf.fetch(`/api/projects/shop/${path}`)).json();
  expect(await get('checkouts')).toEqual({ checkouts: [] });
  expect(await get('sessions')).toEqual({ sessions: [] });
  for (const cursor of ['', '1', '2']) expect((await get(`export?cursor=${cursor}`)).records).toEqual([]);
  expect(await exported('other')).not.toEqual([]);
  expect(await exported('shop', as(friend))).not.toEqual([]);

  expect((await sheaf.json(['sync', repo])).files).toBe(2);
  await sheaf.up(repo);
  const found = await search();
  expect(found).toContain('function chargeCard');
  expect(found).not.toContain('retry twice');
});

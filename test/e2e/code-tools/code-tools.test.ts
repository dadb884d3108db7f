import { chmodSync, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens as o200k } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { makeRepo, scratchFolder } from '../../support/folders';
import { installation } from '../../support/sheaf';
import { makeShop } from './shop';

const sheaf = installation();
const shop = makeShop();
let started;
const call = (name, args) => sheaf.tool(started.project, name, args);
const search = (query, more = {}) => call('search', { query, ...more });
const read = (path, more = {}) => call('read', { paths: [path].flat(), ...more });
const graph = (relation, target, more = {}) => call('graph', { relation, target, ...more });

beforeAll(async () => {
  started = await sheaf.up(shop);
});
afterAll(() => sheaf.stop());

describe('search', () => {
  test('groups definitions, implementations, usages and tests', async () => {
    expect(await search('Sender')).toMatch(
      /^definitions.*\nsrc\/mailer.ts:1.*\nimplementations.*\nsrc\/mailer.ts:4 Mailer/,
    );
    expect(await search('placeOrder')).toMatch(
      /usages \(1\):\nsrc\/app.ts:3 main\ntests \(1\):\ntest\/orders.test.ts:3/,
    );
  });

  test('ranks the more used definition first, unless another is near', async () => {
    expect(await search('format')).toMatch(/^definitions \(2\):\nsrc\/mailer.ts/);
    expect(await search('format', { near: 'src/admin/text.ts' })).toMatch(/^definitions \(2\):\nsrc\/admin/);
  });

  test.each([
    ['/items/{id}', /src\/orders.ts:3/],
    ['!important', /^No match/],
    ['import * as z', /^No match/],
    ['/**', /^text matches.*\nsrc\/mailer.ts:6/],
    ['src/*.ts !hot.ts !long.ts', /^files.*\(3\)/],
    ['--force', /src\/app.ts:3/],
    ['"100%" NEAR(a b)', /src\/app.ts:3/],
    ['mail\\.fl\\w+', /^regex.*\nsrc\/mailer.ts:22/],
    ['test/a*.ts', /tokens \(1\):\ntest\/app.test.ts \d+$/],
    ['orders.ts', /src\/orders.ts \d+$/],
    ['palceOrder', /^No match for palceOrder\.\ndid you mean.*\nsrc\/orders.ts:2 placeOrder/],
    ['(a+)+b$', /^No match/],
    ['hidden-needle', /^No match/],
    ['hiddenneedle', /^No match/],
    ['deliver', /^definitions \(1\)/],
  ])('tells by itself what %s is', async (query, expected) => {
    expect(await search(query)).toMatch(expected);
  });

  test('takes a glob, and explains a bad regex', async () => {
    expect(await search('placeOrder', { kind: 'text', glob: '!test !app.ts' })).toMatch(
      /^text matches \(1\):\nsrc\/orders.ts:2.*$/,
    );
    await expect(search('(a', { kind: 'regex' })).rejects.toThrow('unclosed group');
  });

  test('shows the lines around text matches, each line once', async () => {
    expect(await search('--force', { context: 1 })).toMatch(
      /^text matches \(1\):\nsrc\/app.ts:3 \[main\]\n2\t.*\n3\t.*--force.*\n4\t}$/,
    );
    const reply = await search('sent', { context: 2, glob: 'src/mailer.ts' });
    expect(reply).toMatch(/^text matches \(3\):\nsrc\/mailer.ts:5,10,14 /);
    expect(reply.match(/^\d+/gm).map(Number)).toEqual(Array.from({ length: 14 }, (_, at) => at + 3));
    expect(await search('hot', { context: 50, budget: 300, glob: 'src/hot.ts' })).toMatch(
      /\n1\t[\s\S]*more\. Narrow/,
    );
  });

  test('expands a body without noise, with what it leans on', async () => {
    const reply = await search('Mailer.send', { expand: true });
    expect(reply).toContain('void {\n10\t    this.sent += 1\n');
    expect(reply).toMatch(
      /it calls[\s\S]*format\(address: string\)[\s\S]*members it uses.*\nsrc\/mailer.ts:5 sent/,
    );
  });
});

describe('read', () => {
  test.each([
    ['src/admin/text.ts', /^src\/admin\/text.ts:1\n1\texport function format\(\) {}$/],
    ['src/mailer.ts:18-18', /:18\n18\t {2}return address$/],
    ['src/mailer.ts#Mailer.send', /^src\/mailer.ts:6-12\n6\t {2}\/\*\* Sends/],
    ['README.md#getting-started', /## Getting started\n\d+\tRun it.$/],
    ['src/long.ts', /outline.*\n1-902 long\(\)\nRead a part/],
    ['src/long.ts#long', /\n\d+\t {2}}\n… \d+ more lines: read src\/long.ts:\d+-902$/],
    ['test/many.test.ts', /\n1-22 case 0\n/],
    ['rows.csv', /shape.*\nid,name\n/],
    ['rows.json', /\[2000 × {id: number, name: string}\]/],
    ['bundle.js', /^bundle.js is minified.*$/],
    ['logo.png', /^logo.png is a binary file.$/],
    ['private/kept/a.txt', /\n1\tkept$/],
  ])('%s', async (path, expected) => {
    expect(await read(path)).toMatch(expected);
  });

  test.each([
    ['../outside.txt', 'outside the checkout'],
    [join(shop, 'src/app.ts'), 'absolute path'],
    ['.git/config', "git's own files"],
    ['.env', 'secrets'],
    ['.env:1-2', 'secrets'],
    ['deploy-key', 'private key'],
    ['private/notes.txt', 'git ignores it'],
    ['linked.txt', /not in the checkout|symbolic link/],
    ['src/oders.ts', 'Did you mean src/orders.ts?'],
  ])('refuses %s', async (path, reason) => {
    await expect(read(path)).rejects.toThrow(reason);
  });

  test('numbers the lines of the text, and leaves those of the data bare', async () => {
    const dataOf = async (...words) => (await sheaf.json(words, { cwd: shop })).data;
    expect((await dataOf('read', 'src/mailer.ts:18-18')).excerpts[0].lines).toEqual(['  return address']);
    const places = (await dataOf('search', 'Mailer.send', '--expand')).flatMap((part) => part.places ?? []);
    expect(places.flatMap(({ source }) => source)).toContain('    this.sent += 1');
  });

  test('shows a file whole in a budget that just holds it, also beside one that is outlined', async () => {
    const whole = await read('src/mailer.ts');
    expect(await read('src/mailer.ts', { budget: o200k(whole) + 1 })).toBe(whole);
    expect(await read('src/mailer.ts', { budget: o200k(whole) - 5 })).toContain('outline');
    const both = await read(['src/long.ts', 'src/mailer.ts'], { budget: o200k(whole) + 50 });
    expect(both).toMatch(/^src\/long.ts outline/);
    expect(both).toContain(whole);
  });

  test('shows every definition of an ambiguous name that fits, and otherwise lists them', async () => {
    const reply = await read('format');
    expect(reply).toContain('1\texport function format() {}');
    expect(reply).toContain('18\t  return address');
    await expect(read('format', { budget: 50 })).rejects.toThrow('Read one as file:line');
  });

  test('one bad path does not spoil the others', async () => {
    expect(await read(['.env', 'src/app.ts'])).toMatch(/refused[\s\S]*function main/);
  });

  test('leaves out a body only on request, and only in the session that saw it', async () => {
    await read('src/orders.ts', { session: 'one' });
    const body = 'src/orders.ts#placeOrder';
    expect(await read(body, { session: 'one', skip_seen: true })).toBe(
      'src/orders.ts:2-4 is as shown before.',
    );
    expect(await read(body, { session: 'one' })).toContain('new Mailer');
    expect(await read(body, { session: 'two', skip_seen: true })).toContain('new Mailer');
  });

  test('shows the decisions about the code in view, as an expanded search does', async () => {
    await call('save_context', {
      text: 'Keep `Mailer.total` free of side effects, because reports poll it.',
    });
    expect(await read('Mailer.total')).toContain('reports poll it');
    expect(await search('Mailer.total', { expand: 1 })).toContain('reports poll it');
    expect(await read('src/mailer.ts#deliver')).not.toContain('reports poll it');
  });
});

describe('graph', () => {
  test.each([
    [
      'callers',
      'Mailer.send',
      { depth: 2 },
      /src\/orders.ts:3 placeOrder\ndepth 2 \(1\):\nsrc\/app.ts:3 main → placeOrder/,
    ],
    ['callers', 'placeOrder', { detail: 'full' }, /src\/app.ts:3 main\n3\t {2}placeOrder\(\)/],
    ['callers', 'format', {}, /ambiguous[\s\S]*src\/admin\/text.ts:1[\s\S]*src\/mailer.ts:17/],
    ['callers', 'delivr', {}, /Did you mean deliver/],
    ['callees', 'deliver', {}, /outside the repo: stringify\nunresolved: flush :22/],
    [
      'callees',
      'main',
      { to: 'deliver' },
      /app.ts:3 main.*\n.*orders.ts:3.*\n.*mailer.ts:11.*\n.*mailer.ts:20 deliver$/,
    ],
    ['callees', 'main', { to: 'lonely' }, /^No static chain/],
    ['references', 'Mailer.sent', {}, /writes.*\nsrc\/mailer.ts:10 Mailer.send\nreads.*\nsrc\/mailer.ts:14/],
    ['imports', 'src/app.ts', { depth: 2 }, /src\/orders.ts placeOrder\ndepth 2.*\nsrc\/mailer.ts/],
    ['dependents', 'src/mailer.ts', {}, /src\/orders.ts:1 Mailer/],
    ['tests', 'src/mailer.ts:17', {}, /direct.*\n.*formats an address\nindirect.*\n.*places an order/],
    ['tests', 'main', {}, /no static link found\npossible.*\ntest\/app.test.ts$/],
    ['subtypes', 'Sender', {}, /src\/mailer.ts:4 Mailer/],
    ['supertypes', 'Mailer', {}, /src\/mailer.ts:1 Sender/],
    ['summary', 'src/orders.ts', {}, /imports: src\/mailer.ts\nused by: src\/app.ts[\s\S]*placeOrder/],
    [
      'impact',
      'deliver',
      { depth: 3 },
      /Mailer.send\ndepth 2[\s\S]*placeOrder[\s\S]*depth 3[\s\S]*main[\s\S]*orders.test.ts/,
    ],
    ['impact', 'src/orders.ts', {}, /src\/app.ts:2 main/],
  ])('%s %s %j', async (relation, target, more, expected) => {
    expect(await graph(relation, target, more)).toMatch(expected);
  });

  test('5,000 callers keep to the budget, with the total and the way to more', async () => {
    expect(await graph('callers', 'hot')).toMatch(
      /of 5000\):[\s\S]*more\. Narrow with glob, or raise budget\.$/,
    );
  });
});

test.each([50, 130, 1000])('no reply is over a budget of %i', async (budget) => {
  const replies = [
    await read('bundle.js:1-1', { budget }),
    await read(['scripts.txt', 'src/hot.ts', 'src/long.ts#long'], { budget }),
    await read('missing/'.repeat(900), { budget }).catch((error) => error.message),
    await search('0x3f7868', { budget }),
    await search('ᚠᚢᚦ', { budget }),
    await graph('callers', 'hot', { budget, detail: 'full' }),
    await call('map', { budget, detail: 'standard' }),
  ];
  for (const reply of replies) expect(o200k(reply)).toBeLessThanOrEqual(budget);
});

test('the command line takes paths from the current folder, a query like a flag, and map', async () => {
  const cwd = join(shop, 'src/admin');
  expect(await sheaf.text(['read', '../app.ts#main'], { cwd })).toContain('src/app.ts:2-4');
  expect(await sheaf.text(['search', '--force', '--expand'], { cwd })).toContain('function main');
  expect(await sheaf.text(['map'], { cwd })).toMatch(/most used first.*\nsrc\/mailer.ts \d+ Mailer/);
});

test('without a link, answers come from the snapshot and say so', async () => {
  const { project } = await sheaf.json([
    'sync',
    makeRepo('--- a.ts\n// Retries with backoff.\nexport function retry() {}'),
  ]);
  expect(await sheaf.tool(project, 'search', { query: 'backoff' })).toMatch(
    /snapshot[\s\S]*needs a link[\s\S]*a\.ts/,
  );
  expect(await sheaf.tool(project, 'read', { paths: ['a.ts'] })).toMatch(/snapshot[\s\S]*1-2 retry\(\)/);
});

describe('edit', () => {
  const root = makeRepo('--- a.ts\nexport {}\n--- b.ts\nexport {}\n--- .gitignore\nout/');
  let editable;
  const put = (path, text) => writeFileSync(join(root, path), text);
  const content = (path) => readFileSync(join(root, path), 'utf8');
  const edit = (...edits) => sheaf.tool(editable.project, 'edit', { edits });
  const anchorsIn = (reply) => reply.match(/^\d+:\w{3}(?=\|)/gm);
  const anchors = async (path) => anchorsIn(await sheaf.tool(editable.project, 'read', { paths: [path] }));

  beforeAll(async () => {
    editable = await sheaf.up(root, '--allow-edit');
  });

  test('is offered and allowed only where the link allows it', async () => {
    for (const [{ mcpUrl }, isOffered] of [
      [started, false],
      [editable, true],
    ]) {
      const { client } = await sheaf.mcp(mcpUrl);
      expect((await client.listTools()).tools.some(({ name }) => name === 'edit')).toBe(isOffered);
      expect(client.getInstructions().includes('anchors')).toBe(isOffered);
      await client.close();
    }
    await expect(call('edit', { edits: [{ path: 'src/app.ts', start: '0', text: 'x' }] })).rejects.toThrow(
      '--allow-edit',
    );
  });

  test('a regex with a line end finds lines that end in CRLF', async () => {
    put('ends.ts', 'opens()\r\ncloses()\r\n');
    for (const query of ['opens\\(\\)\\ncloses', 'opens[^\\n]*\\r?\\ncloses'])
      expect(await sheaf.tool(editable.project, 'search', { query, kind: 'regex' })).toContain('ends.ts:1');
  });

  test('keeps CRLF, a BOM, no final newline and the run bit, and returns anchors that work', async () => {
    put('a.ts', '\ufeffone()\r\ntwo()\r\nthree()');
    chmodSync(join(root, 'a.ts'), 0o755);
    const [, start, end] = await anchors('a.ts');
    const fresh = anchorsIn(await edit({ path: 'a.ts', start, end, text: 'four()' }));
    await edit({ path: 'a.ts', start: fresh.at(-1), insert: 'after', text: 'function five() {}\n' });
    expect(content('a.ts')).toBe('\ufeffone()\r\nfour()\r\nfunction five() {}');
    expect(statSync(join(root, 'a.ts')).mode & 0o777).toBe(0o755);
    expect(await sheaf.tool(editable.project, 'search', { query: 'five' })).toContain('a.ts:3');
  });

  test('a changed line in the middle of one range refuses the whole batch, and is shown', async () => {
    put('a.ts', 'one()\n');
    put('b.ts', 'one()\ntwo()\nthree()\n');
    const [[only], [start, , end]] = [await anchors('a.ts'), await anchors('b.ts')];
    put('b.ts', 'one()\nother()\nthree()\n');
    const batch = edit({ path: 'a.ts', start: only, text: '' }, { path: 'b.ts', start, end, text: '' });
    await expect(batch).rejects.toThrow(/No file was changed[\s\S]*2:\w{3}\|other\(\)/);
    expect([content('a.ts'), content('b.ts')]).toEqual(['one()\n', 'one()\nother()\nthree()\n']);
  });

  test('reports a syntax error that it introduced, and not one from before', async () => {
    put('b.ts', 'one()\ntwo()\n');
    const input = JSON.stringify([{ path: 'b.ts', start: (await anchors('b.ts'))[1], text: 'two(1 2)' }]);
    expect(await sheaf.text(['edit'], { cwd: root, input })).toContain('New syntax error at b.ts:2');
    expect(await edit({ path: 'b.ts', start: '0', text: 'zero()' })).not.toContain('syntax');
  });

  test("takes the anchors of a reply's data too, and those of its text cost two tokens a line", async () => {
    put('a.ts', Array.from({ length: 40 }, (_, at) => `  step(${at})\n`).join(''));
    const { text, data } = await sheaf.json(['read', 'a.ts'], { cwd: root });
    expect(o200k(text) - o200k(text.replace(/:\w{3}\|/g, '\t'))).toBeLessThanOrEqual(80);
    await edit({ path: 'a.ts', start: data.excerpts[0].lines[1].split('|')[0], text: 'second()' });
    expect(content('a.ts')).toMatch(/^ {2}step\(0\)\nsecond\(\)\n/);
  });

  test.each([undefined, '0'])('creates a file and its folders, with start %s', async (start) => {
    const path = `made-${start}/deep/new.ts`;
    const reply = await edit({ path, start, text: 'export function fresh() {}' });
    expect(reply).toContain(`Created ${path}`);
    await edit({ path, start: anchorsIn(reply)[0], insert: 'after', text: 'fresh()' });
    expect(content(path)).toBe('export function fresh() {}\nfresh()\n');
    expect(await sheaf.tool(editable.project, 'search', { query: 'fresh' })).toContain(`${path}:1`);
    await expect(edit({ path, text: 'other' })).rejects.toThrow('exists already');
  });

  test.each([
    ['out/new.ts', 'git ignores it'],
    ['keys/server.pem', 'secrets'],
    ['a.ts/new.ts', 'is a file'],
    ['away/new.ts', 'symbolic link'],
    ['folder/', 'not a plain path'],
    ['batch/first.ts/inner.ts', 'exists by now'],
  ])('creates nothing of a batch that holds %s', async (path, reason) => {
    if (path.startsWith('away')) symlinkSync(scratchFolder(), join(root, 'away'));
    await expect(edit({ path: 'batch/first.ts', text: 'x' }, { path, text: 'x' })).rejects.toThrow(reason);
    expect([existsSync(join(root, 'batch')), existsSync(join(root, path))]).toEqual([false, false]);
  });

  test.each(['../a.ts', '.git/config', '.env'])('refuses %s', async (path) => {
    await expect(edit({ path, start: '0', text: 'x' })).rejects.toThrow('refused');
  });
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { LIMITS } from '../../../worker/core/limits';
import { git, makeRepo, scratchFolder, writeFiles } from '../../support/folders';
import { actor, tokenFor } from '../../support/people';
import { installation } from '../../support/sheaf';

const SHOP = `
  --- src/cart.ts
  export function totalOf(prices: number[]): number {
    // Free shipping starts at fifty.
    return prices.reduce((sum, price) => sum + price, 0);
  }
  --- src/checkout.ts
  import { totalOf } from './cart';
  export function checkOut(prices: number[]) {
    return { total: totalOf(prices), note: 'Thank you, Zoë' };
  }
  --- views/cart.liquid
  <p>{{ totalOf }}</p>
  --- README.md
  # Shop
  FREE SHIPPING on "large" orders. 送料無料です
`;

const sheaf = installation();
let token: string;
beforeAll(async () => {
  await sheaf.up();
  token = await tokenFor(sheaf, { person: 'ada', role: 'reader' });
});
afterAll(() => sheaf.stop());

function commit(root: string, fixture: string): string {
  git(writeFiles(root, fixture), 'add', '.');
  git(root, 'commit', '-m', 'Change it');
  return git(root, 'rev-parse', 'HEAD');
}

function cloneOf(remote: string): string {
  // Clones of a remote on this machine are one project if their folders have one name.
  const root = join(scratchFolder(), 'shop');
  git(remote, 'clone', remote, root);
  return root;
}

/** A clone of a new remote, and a teammate who has only a token. */
async function shop({ stores = true, fixture = SHOP } = {}) {
  const remote = scratchFolder();
  git(remote, 'clone', '--bare', makeRepo(fixture), '.');
  const cwd = cloneOf(remote);
  const run = (...args: string[]) => sheaf.text(args, { cwd });
  const { project } = await sheaf.json(['project', 'settings', ...(stores ? ['--store-source'] : [])], {
    cwd,
  });
  const { api } = actor(sheaf, () => project, token);
  const ask = async (tool: string, args: object) => (await api(`/tools/${tool}`, args)).text;
  const find = (query: string, more = {}) => ask('search', { query, kind: 'text', ...more });
  return { remote, cwd, project, run, api, ask, find, head: git(cwd, 'rev-parse', 'HEAD') };
}

describe('a teammate with only a token gets the answer of a link, and the commit', () => {
  let team: Awaited<ReturnType<typeof shop>>;
  beforeAll(async () => {
    team = await shop();
    git(team.cwd, 'checkout', '-b', 'tax');
    commit(
      team.cwd,
      '--- src/cart.ts\nexport function totalOf(prices: number[], tax: number): number {\n  // Free shipping starts at fifty.\n  return prices.length * tax;\n}',
    );
    git(team.cwd, 'push', 'origin', 'tax');
    await sheaf.up(team.cwd);
  });

  test.each([
    ['read', { paths: ['src/checkout.ts'] }, 'Thank you'],
    ['read', { paths: ['src/cart.ts#totalOf', 'README.md:2-9'] }, 'prices.length * tax'],
    ['search', { query: 'free shipping', kind: 'text' }, 'README.md'],
    ['search', { query: 'Free shipping', kind: 'text' }, 'starts at fifty'],
    ['search', { query: '"large"', kind: 'text' }, 'README.md'],
    ['search', { query: 'zoë', kind: 'text' }, 'Zoë'],
    ['search', { query: '料無料', kind: 'text' }, 'README.md'],
    ['search', { query: '*', kind: 'text', glob: 'src/**' }, 'src/cart.ts'],
    ['search', { query: 'fifty.\n  return', kind: 'text' }, 'src/cart.ts'],
    ['search', { query: '^export \\w+ (total|check)o', kind: 'regex' }, 'src/checkout.ts'],
    ['search', { query: '\\p{Lu}{4}', kind: 'regex' }, 'README.md'],
    ['search', { query: 'tax;\\n\\}', kind: 'regex' }, 'src/cart.ts'],
    ['search', { query: 'starts at', kind: 'text', context: 1 }, '3\t  return prices.length'],
    ['search', { query: 'totalOf', context: 2 }, '4\t}'],
    ['search', { query: 'total(Of|:)', kind: 'regex', context: 50 }, '1\timport'],
    ['graph', { relation: 'callers', target: 'totalOf' }, 'views/cart.liquid'],
    ['get_project_context', { task: 'when does free shipping start', detail: 'full' }, 'starts at fifty'],
    ['review', { base: 'main', detail: 'full' }, 'src/checkout.ts'],
    ['review', { base: 'main..tax' }, 'signature changed'],
    ['review', { base: 'HEAD~1' }, 'signature changed'],
  ])('%s %j', async (tool, args, expected) => {
    const [notice, ...stored] = (await team.ask(tool, { ...args, branch: 'tax' })).split('\n');
    const tip = git(team.cwd, 'rev-parse', 'HEAD').slice(0, 8);
    expect(notice).toBe(`(From stored source, branch tax at ${tip}.)`);
    expect(stored.join('\n')).toContain(expected);
    expect(stored.join('\n')).toBe(await sheaf.tool(team.project, tool, args));
  });

  test('the default branch unless another is named, also over MCP and in a command', async () => {
    expect(await team.find('prices.reduce')).toMatch(
      /branch main at \w{8}\. For another, give `branch`[\s\S]*cart\.ts/,
    );
    const url = `${sheaf.url}/mcp?project=${team.project}&branch=tax`;
    const { ask, client } = await sheaf.mcp(url, { authorization: `Bearer ${token}` });
    expect(await ask('read', { paths: ['src/cart.ts'] })).toContain('length * tax');
    await client.close();
    const { run } = actor(sheaf, () => team.project, token);
    expect(await run('read', 'src/cart.ts', '--branch', 'origin/tax')).toContain('length * tax');
    await expect(team.find('tax', { branch: 'nope' })).rejects.toThrow(/"nope" has not been synced.*main/);
  });

  test('an MCP client with no link is told of `branch`, and how to name the project', async () => {
    const takers = async ({ client }) =>
      (await client.listTools()).tools.flatMap(({ name, inputSchema }) =>
        inputSchema.properties.branch ? name : [],
      );
    const guest = await sheaf.mcp(`${sheaf.url}/mcp`, { authorization: `Bearer ${token}` });
    expect((await takers(guest)).sort()).toEqual([
      'get_project_context',
      'graph',
      'read',
      'review',
      'search',
    ]);
    const read = { name: 'read', arguments: { paths: ['src/cart.ts'], branch: 'tax' } };
    expect((await guest.client.callTool(read)).content[0].text).toContain('call switch_project');
    await guest.ask('switch_project', { project: team.project });
    expect(await guest.ask(read.name, read.arguments)).toContain('length * tax');

    const owner = await sheaf.mcp(`${sheaf.url}/mcp?project=${team.project}`, {
      authorization: `Bearer ${sheaf.token()}`,
    });
    expect(await takers(owner)).toEqual([]);
    for (const { client } of [guest, owner]) await client.close();
  });

  test('a command with no clone and no project is told of --project', async () => {
    const env = { SHEAF_URL: sheaf.url, SHEAF_TOKEN: token };
    const { stderr } = await sheaf.run(['read', 'src/cart.ts'], { cwd: scratchFolder(), env });
    expect(stderr).toContain('--project NAME');
    // A token that may sync makes a project of the empty folder.
    expect(await sheaf.text(['search', 'totalOf'], { cwd: scratchFolder() })).toContain('--project NAME');
  });

  test('bad input is refused with its cause', async () => {
    await expect(team.ask('search', { query: '(a', kind: 'regex' })).rejects.toThrow(
      'The regex is not valid',
    );
    await expect(team.ask('review', { base: 'v1' })).rejects.toThrow(/"v1" is not stored.*main/);
  });

  test("the asker's own link comes first, and follows a push without a sync", async () => {
    writeFiles(team.cwd, '--- src/draft.ts\nexport const draft = "half done";');
    expect(await sheaf.tool(team.project, 'read', { paths: ['src/draft.ts'] })).toMatch(
      /^[^(][\s\S]*half done/,
    );
    commit(team.cwd, '');
    git(team.cwd, 'push', 'origin', 'tax');
    await expect
      .poll(() => team.find('half done', { branch: 'tax' }), { timeout: 20_000 })
      .toContain('src/draft.ts');
  });
});

test('only what is pushed goes up, without its secrets', async () => {
  const key = `ghp_${'a1B2'.repeat(9)}`;
  const pem = `-----BEGIN PRIVATE KEY-----\n${'Ab1/'.repeat(16)}\n${'Cd2+'.repeat(16)}\n-----END PRIVATE KEY-----`;
  const { cwd, run, ask, find, api } = await shop({
    fixture: [
      `--- keys.py\nTOKEN = "${key}"\nPEM = """${pem}"""\ndef after_the_keys(): pass`,
      `--- deploy-key\n${pem}`,
      '--- .env\nCANARY=env',
      '--- lang/de.json\n{ "password": "Passwort" }',
      '--- .gitignore\nbuild/',
      '--- .sheaf.json\n{ "exclude": ["contracts/"] }',
      '--- contracts/acme.txt\ncanary excluded',
    ].join('\n'),
  });
  commit(cwd, '--- unpushed.txt\ncanary unpushed');
  writeFiles(
    cwd,
    '--- keys.py\n# canary edited\n--- new.txt\ncanary untracked\n--- build/out.txt\ncanary ignored',
  );
  expect(await run('sync')).toMatch(/Stored the source of main at \w{8}: 4 new texts/);
  expect(await api('/source')).toMatchObject({ texts: 4 });
  expect(await find('Passwort')).toContain('lang/de.json:1');
  expect(await find('canary')).not.toMatch(/\.txt|\.py|\.env/);
  const keys = await ask('read', { paths: ['keys.py'] });
  expect(keys).toMatch(/\[redacted\][\s\S]*6\tdef after_the_keys/);
  expect(keys).not.toMatch(/ghp_|Ab1|Cd2/);
});

test('it is off by default, an open link hears it go on, and turning it off deletes the text', async () => {
  const { cwd, run, find, api, project, ask } = await shop({ stores: false });
  await sheaf.up(cwd);
  expect(await find('fifty')).toContain('needs a link');
  const upload = { body: { texts: [['a'.repeat(40), 'text']] } };
  expect((await sheaf.fetch(`/api/projects/${project}/source/texts`, upload)).status).toBe(403);

  await run('project', 'settings', '--store-source');
  await expect.poll(() => find('fifty'), { timeout: 20_000 }).toContain('From stored source');
  expect(await run('project', 'settings')).toContain('main (4 texts');

  await run('project', 'settings', '--no-store-source');
  expect(await api('/source')).toMatchObject({ texts: 0, bytes: 0, commits: [] });
  expect(await ask('read', { paths: ['src/cart.ts'] })).not.toContain('fifty');

  await run('project', 'settings', '--store-source');
  await run('sync');
  expect(await api('/source')).toMatchObject({ texts: 4 });
  await run('project', 'delete', project);
  expect(await api('/source')).toMatchObject({ isOn: false, texts: 0 });
});

test('a text is stored once, and a branch follows a rewrite but not a clone that is behind', async () => {
  const { cwd, remote, run, find, api, head } = await shop();
  const behind = cloneOf(remote);
  await run('sync');
  commit(cwd, '--- copy.md\n# Shop\nFREE SHIPPING on "large" orders. 送料無料です\n--- new.txt\nbrand new');
  git(cwd, 'push');
  expect(await run('sync')).toContain('1 new text.');
  await sheaf.text(['sync'], { cwd: behind });
  expect(await find('brand new')).toContain('new.txt');
  expect(await api('/source')).toMatchObject({ texts: 5 });

  // It now has the newer commit, but not as that of main.
  git(behind, 'fetch', '--refmap=', 'origin', 'main:newer');
  await sheaf.text(['sync'], { cwd: behind });
  expect(await find('brand new')).toContain('new.txt');

  git(cwd, 'reset', '--hard', head);
  commit(cwd, '--- other.txt\nrewritten');
  git(cwd, 'push', '--force');
  await run('sync');
  expect(await find('brand new')).not.toContain('new.txt');
});

test('a force push that only drops commits takes the branch back, and a stale clone does not undo that', async () => {
  const { cwd, remote, run, find, head } = await shop();
  commit(cwd, '--- oops.txt\nmistake');
  git(cwd, 'push');
  const [stale, fetcher] = [cloneOf(remote), cloneOf(remote)];
  await run('sync');
  expect(await find('mistake')).toContain('oops.txt');

  // A reflog counts whole seconds.
  await sleep(1000);
  git(cwd, 'push', '--force', 'origin', `${head}:main`);
  git(fetcher, 'fetch');
  for (const clone of [fetcher, stale]) {
    await sheaf.text(['sync'], { cwd: clone });
    expect(await find('mistake')).toContain(`branch main at ${head.slice(0, 8)}`);
  }

  await sleep(1000);
  git(cwd, 'push');
  for (const clone of [cwd, fetcher]) {
    await sheaf.text(['sync'], { cwd: clone });
    expect(await find('mistake')).toContain('oops.txt');
  }
});

test('a reply says that submodules were not searched', async () => {
  const { cwd, run, find, head } = await shop();
  git(cwd, 'update-index', '--add', '--cacheinfo', `160000,${head},libs/pay`);
  git(cwd, 'commit', '-m', 'Add a submodule');
  git(cwd, 'push');
  await run('sync');
  expect(await find('refund')).toContain('Submodules are not stored, so nothing in libs/pay was searched');
});

test('a repo with no remote stores its commits, which answer their owner too while there is no link', async () => {
  const cwd = makeRepo(SHOP);
  writeFileSync(join(cwd, 'logo.png'), Buffer.alloc(64));
  writeFileSync(join(cwd, 'dump.sql'), 'select 1;\n'.repeat(LIMITS.sourceBytes / 8));
  commit(cwd, `--- long.txt\n${'a'.repeat(50_000)}!`);
  const { project } = await sheaf.json(['project', 'settings', '--store-source'], { cwd });
  await sheaf.text(['sync'], { cwd });
  const read = (path: string) => sheaf.tool(project, 'read', { paths: [path] }).catch(String);
  expect(await read('src/cart.ts')).toMatch(/^\(No link: from stored source, branch main[\s\S]*fifty/);
  expect(await read('dump.sql:1-2')).not.toContain('select');
  const find = (more = {}) => sheaf.tool(project, 'search', { query: 'select 1;', kind: 'text', ...more });
  expect(await find()).toContain('1 file over 1.9 MB was not searched');
  expect(await find({ kind: 'auto' })).toContain('1 file over 1.9 MB was not searched');
  expect(await find({ glob: 'src/**' })).not.toContain('not searched');
  // A backtracking engine would never finish.
  expect(await sheaf.tool(project, 'search', { query: '^(a+)+$', kind: 'regex' })).not.toContain('long.txt');
});

test('a search that cannot finish is marked partial, and never says that there is no match', async () => {
  const { run, api } = await shop({ fixture: `--- a.txt\n${'z'.repeat(600_000)}\n--- b.txt\nzebra` });
  await run('sync');
  const search = (query: string) => api('/tools/search', { query, kind: 'regex' });
  expect(await search('\\d{1000}|ze')).toMatchObject({
    partial: true,
    text: expect.stringMatching(/\(partial: [\s\S]*b\.txt:1/),
  });
  expect((await search('\\d{1000}')).text).toMatch(/\(partial: .*\)\nThe search was cut short/);
  expect(await search('\\d{10}')).not.toHaveProperty('partial');
});

test('source past the limit is refused before any is sent', async () => {
  const { project } = await shop();
  const count = Math.ceil(LIMITS.storedBytes / LIMITS.storedFileBytes);
  const texts = Array.from({ length: count }, (_, at) => [
    String(at).padStart(40, '0'),
    LIMITS.storedFileBytes,
  ]);
  const reply = await sheaf.fetch(`/api/projects/${project}/source/missing`, { body: { texts } });
  expect(reply.status).toBe(413);
  expect((await reply.json()).error.message).toMatch(/limit of 256 MB.*exclude/);
});

test('without stored source too, people with no checkout get the default branch', async () => {
  const { cwd, remote, run, ask } = await shop({ stores: false });
  const outline = (more = {}) => ask('map', more);
  await run('sync');
  const other = cloneOf(remote);
  git(other, 'checkout', '-b', 'coupons');
  commit(other, '--- src/coupon.ts\nexport function redeem() {}');
  await sheaf.text(['sync'], { cwd: other });
  expect(await outline()).not.toContain('coupon');
  expect(await outline({ branch: 'coupons' })).toContain('coupon.ts');

  git(cwd, 'checkout', '-b', 'gifts');
  commit(cwd, '--- src/gift.ts\nexport function wrap() {}');
  await run('sync');
  expect(await outline()).toMatch(/branch main at[\s\S]*cart\.ts/);
  expect(await outline()).not.toMatch(/gift|coupon/);

  await run('project', 'settings', '--default-branch', 'gifts');
  expect(await outline()).toContain('gift.ts');
});

test('an export leaves the setting out, and an import does not turn it on', async () => {
  const { project, run, api } = await shop();
  const owner = actor(sheaf, () => project, sheaf.token());
  expect(JSON.stringify(await owner.exported())).not.toContain('storeSource');
  await run('project', 'settings', '--no-store-source');
  await owner.api('/import', { records: [{ type: 'settings', storeSource: true, defaultBranch: 'next' }] });
  expect(await api('/source')).toMatchObject({ isOn: false, defaultBranch: 'next' });
});

test('a new remote does not join two projects if one stores source', async () => {
  const [storing, plain] = [await shop(), await shop({ stores: false })];
  for (const { run } of [storing, plain]) await run('sync');
  const member = await tokenFor(sheaf, { person: 'bo', role: 'member' });
  for (const [own, other] of [
    [storing, plain],
    [plain, storing],
  ]) {
    await actor(sheaf, () => own.project, member).api('/names', { remote: other.project });
    expect(await storing.api('/source')).toMatchObject({ isOn: true, texts: 4 });
    expect(await plain.api('/source')).toMatchObject({ isOn: false, texts: 0 });
  }
});

test.each([
  ['member', 'main'],
  ['sync', 'next'],
  ['admin', 'next'],
])('after a token of role %s names a new default branch, it is %s', async (role, expected) => {
  const { remote, project, run, api } = await shop({ stores: false });
  await run('sync');
  const event = join(scratchFolder(), 'event.json');
  writeFileSync(event, JSON.stringify({ repository: { default_branch: 'next' } }));
  const clone = cloneOf(remote);
  const SHEAF_TOKEN = await tokenFor(sheaf, { person: `ci-${role}`, role });
  const env = { SHEAF_URL: sheaf.url, SHEAF_TOKEN, GITHUB_WORKSPACE: clone, GITHUB_EVENT_PATH: event };
  await sheaf.text(['sync', '--project', project], { cwd: clone, env });
  expect(await api('/source')).toMatchObject({ defaultBranch: expected });
});

test('a folder that is turned off leaves the stored commit, and comes back when it is on', async () => {
  const { run, find } = await shop();
  await run('sync');
  expect(await find('totalOf')).toContain('cart.liquid');
  await run('off', 'views');
  await run('sync');
  expect(await find('totalOf')).not.toContain('cart.liquid');
  await run('on', 'views');
  await run('sync');
  expect(await find('totalOf')).toContain('cart.liquid');
});

test('a clone that leaves a folder out does not take it from a commit that another clone stored', async () => {
  const { remote, run, find } = await shop();
  await run('off', 'views');
  await run('sync');
  await sheaf.text(['sync'], { cwd: cloneOf(remote) });
  expect(await find('totalOf')).toContain('cart.liquid');
  await run('sync');
  expect(await find('totalOf')).toContain('cart.liquid');
});

test('a teammate with no clone is led from `login` to an answer, and indexes nothing on the way', async () => {
  const { project, run } = await shop();
  await run('sync');
  const ada = installation();
  const cwd = scratchFolder();
  const read = ['read', 'src/checkout.ts', '--project', project];
  try {
    expect(await ada.text(['login', sheaf.url], { input: token })).toContain(`SHEAF_URL=${sheaf.url}`);
    expect((await ada.run(read, { cwd })).stderr).toContain(`set SHEAF_URL=${sheaf.url}`);
    expect(await ada.text(['project', 'list'], { cwd })).toMatch(/^No projects\..*add --remote/);
    const options = { cwd, env: { SHEAF_URL: sheaf.url } };
    expect(await ada.text(read, options)).toContain('Thank you');
    for (const command of ['status', 'doctor'])
      expect(await ada.text([command, '--project', project], options)).toContain(
        'what teammates have synced',
      );
  } finally {
    await ada.stop();
  }
});

test("a teammate's dashboard opens on the default branch, and offers and keeps another", async () => {
  const { cwd, project, run, head } = await shop();
  git(cwd, 'checkout', '-b', 'tax');
  commit(cwd, '--- src/tax.ts\nexport const VAT_RATE = 20');
  git(cwd, 'push', 'origin', 'tax');
  await run('sync');
  const search = `/dashboard/search?project=${project}&query=VAT_RATE`;
  const page = async (path: string) =>
    (await sheaf.fetch(path, { headers: { authorization: `Bearer ${token}` } })).text();
  const first = await page(search);
  expect(first).toContain(`From stored source, branch main at ${head.slice(0, 8)}.`);
  expect(first).toContain('branch=tax">tax</a>');
  expect(first).not.toMatch(/src\/tax\.ts|snapshot, synced|For another/);
  const chosen = await page(`${search}&branch=tax`);
  expect(chosen).toContain('src/tax.ts');
  expect(chosen).toContain('name="branch" value="tax"');
});

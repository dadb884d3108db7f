import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM } from '../support/browser';
import { makeRepo, writeFiles } from '../support/folders';
import { mockProvider } from '../support/provider';
import { installation } from '../support/sheaf';

const MARKUP = '<img src=x onerror="document.title=1"></textarea><script>document.title=1</script>';
const DECISION = 'netPrice works in cents, because floats lose money.';

const repo = makeRepo(`
  --- shop/cart.ts
  import { netPrice } from '../money/price'
  export function total() { return netPrice(1) }
  --- money/price.ts
  export function netPrice(cents: number) { return round(cents) }
  function round(cents: number) { return cents }
  --- test/cart.test.ts
  import { total } from '../shop/cart'
  test('adds up', () => { total() })
`);
let provider;
let sheaf;
let project;

beforeAll(async () => {
  provider = await mockProvider();
  sheaf = installation(provider.settings);
  ({ project } = await sheaf.up(repo));
});
afterAll(async () => {
  await sheaf.stop();
  provider.close();
});

const link = async () => (await sheaf.json(['open'], { cwd: repo })).url;

test('without a token there is only the sign-in page, and a link works once', async () => {
  expect((await fetch(`${sheaf.url}/dashboard/memory`)).status).toBe(401);
  const url = await link();
  expect((await fetch(url, { redirect: 'manual' })).headers.get('set-cookie')).toMatch(/HttpOnly/);
  expect((await fetch(url, { redirect: 'manual' })).status).toBe(401);
});

test('of many uses of a link at once one signs in, and signing out ends its token', async () => {
  const url = await link();
  const answers = await Promise.all(Array.from({ length: 8 }, () => fetch(url, { redirect: 'manual' })));
  const cookies = answers.flatMap(({ headers }) => headers.get('set-cookie')?.split(';')[0] ?? []);
  expect(cookies).toHaveLength(1);
  const headers = { cookie: cookies[0], origin: sheaf.url };
  expect((await fetch(sheaf.url, { headers })).status).toBe(200);
  await fetch(`${sheaf.url}/dashboard/leave`, { method: 'POST', headers, redirect: 'manual' });
  expect((await fetch(sheaf.url, { headers })).status).toBe(401);
});

test('a form from another origin is refused, and a reader cannot forget', async () => {
  const forget = (token, origin) =>
    sheaf.fetch('/dashboard/forget?id=123456789', {
      body: '',
      headers: { origin, authorization: `Bearer ${token}` },
    });
  expect((await forget(sheaf.token(), 'http://127.0.0.1:1')).status).toBe(403);
  const { token } = await sheaf.json(['token', 'create', 'rita', '--read-only']);
  expect((await forget(token, sheaf.url)).status).toBe(403);
});

// `.ci/run` installs Chromium. Elsewhere `npm test` must pass without it.
describe.runIf(CHROMIUM || process.env.CI)('in Chromium', () => {
  let browser;
  let page;
  const problems = [];

  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
    page = await browser.newPage();
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => request.url().startsWith(sheaf.url) || problems.push(request.url()));
    await page.goto(await link());
  });
  afterAll(() => browser.close());

  const follow = (name) =>
    Promise.all([page.waitForEvent('load'), page.getByRole('link', { name }).first().click()]);
  const press = (name) =>
    Promise.all([page.waitForEvent('load'), page.getByRole('button', { name }).click()]);
  const shown = () => page.locator('main').innerText();

  test('an empty project says what to do', async () => {
    expect(await shown()).toContain('No request has come through the proxy');
    await follow('Memory');
    expect(await shown()).toContain('sheaf remember');
    await follow('Sessions');
    expect(await shown()).toContain('sheaf install');
  });

  test('the keyboard alone finds a memory, whose markup stays text', async () => {
    await sheaf.tool(project, 'save_context', { text: `Banner markup: ${MARKUP}` });
    await follow('Memory');
    for (const key of ['Tab', 'Enter', 'Tab']) await page.keyboard.press(key);
    await page.keyboard.type('banner');
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
    expect(await shown()).toContain(MARKUP);
    await follow(/^note/);
    expect(await page.locator('textarea').inputValue()).toContain(MARKUP);
    expect(await page.locator('main img, main script').count()).toBe(0);
  });

  test('a memory is corrected, and then forgotten', async () => {
    await page.locator('textarea').fill('The banner is plain text.');
    await press('Replace with this note');
    expect(await shown()).toContain('It replaced');
    expect(await sheaf.tool(project, 'get_project_context', { task: 'banner' })).not.toContain('onerror');
    await page.getByLabel('I understand').check();
    await press('Forget');
    expect(await sheaf.tool(project, 'get_project_context', { task: 'banner' })).not.toContain('plain text');
  });

  test('the picture leads from a folder to a symbol, its callers, tests and decisions', async () => {
    await sheaf.tool(project, 'save_context', { text: DECISION });
    await follow('Code');
    expect(await page.locator('svg path.uses').count()).toBe(1);
    await follow('money/');
    await follow('price.ts');
    await follow('netPrice');
    expect(await shown()).toMatch(/floats lose money[\s\S]*shop\/cart.ts:2[\s\S]*round[\s\S]*adds up/);
  });

  test('a memory says when its code has changed', async () => {
    await follow('Memory');
    expect(await shown()).toContain('code unchanged');
    writeFiles(repo, '--- money/price.ts\nexport function netPrice(cents: number) { return cents / 100 }');
    await page.reload();
    expect(await shown()).toContain('netPrice has changed');
  });

  test('a session shows what was injected, and the savings keep measured and estimated apart', async () => {
    const headers = {
      'x-sheaf-token': sheaf.token(),
      'x-sheaf-project': project,
      'x-sheaf-session': 'chat-1',
    };
    const body = {
      model: 'model',
      messages: [{ role: 'user', content: 'Why does netPrice work in cents?' }],
    };
    await (await sheaf.fetch('/v1/chat/completions', { body, headers })).text();
    await sheaf.tool(project, 'graph', { relation: 'callers', target: 'netPrice' });
    await expect.poll(() => follow('Sessions').then(shown), { timeout: 30_000 }).toContain('chat-1');
    await follow('chat-1');
    expect(await shown()).toMatch(/Injected[\s\S]*floats lose money[\s\S]*by the proxy/);
    await expect
      .poll(() => follow('Savings').then(() => page.locator('svg.chart').count()), { timeout: 30_000 })
      .toBe(2);
    expect(await shown()).toMatch(/measured[\s\S]*tokens added[\s\S]*estimated/);
  });

  test('set-up lists checkouts and tokens, and never a secret', async () => {
    await follow('Set-up');
    expect(await shown()).toMatch(/main\s+3[\s\S]*live[\s\S]*\/mcp\?project=[\s\S]*rita/);
    expect(await page.content()).not.toContain(sheaf.token());
  });

  test('no page is wider than a phone, breaks its policy or loads from elsewhere', async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    for (const name of ['Savings', 'Memory', 'Sessions', 'Code', 'Set-up']) {
      await follow(name);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    }
    expect(problems).toEqual([]);
  });
});

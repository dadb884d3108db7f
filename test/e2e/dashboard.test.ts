import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM } from '../support/browser';
import { git, makeRepo, scratchFolder, writeFiles } from '../support/folders';
import { mockProvider } from '../support/provider';
import { installation } from '../support/sheaf';

const MARKUP = '<img src=x onerror="document.title=1"></textarea><script>document.title=1</script>';
const DECISION = 'netPrice works in cents, because floats lose money.';

const PRICES = 'export const RATE = 2\nexport function netPrice(cents: number) { return cents / 100 }';
const APP =
  "import express from 'express'\nimport { total } from './cart'\nconst app = express()\napp.get('/cart', total)";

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

const link = async (cwd = repo) => (await sheaf.json(['open'], { cwd })).url;
const capture = (session, turns, headers = {}) =>
  sheaf.fetch(`/api/projects/${project}/transcripts`, {
    body: turns.map((turn) => JSON.stringify(turn)).join('\n'),
    headers: { 'x-sheaf-session': session, ...headers },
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
    Promise.all([page.waitForEvent('load'), page.getByRole('button', { name, exact: true }).click()]);
  const shown = () => page.locator('main').innerText();
  const card = (name) => page.locator('section', { has: page.getByRole('heading', { name, exact: true }) });
  const search = async (section, words) => {
    await follow(section);
    await page.getByRole('searchbox').fill(words);
    await press('Search');
    return shown();
  };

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
    await follow(/^netPrice$/);
    expect(await shown()).toMatch(/floats lose money[\s\S]*shop\/cart.ts:2[\s\S]*round[\s\S]*adds up/);
  });

  test('a memory says when its code has changed', async () => {
    await follow('Memory');
    expect(await shown()).toContain('code unchanged');
    writeFiles(repo, '--- money/price.ts\nexport function netPrice(cents: number) { return cents / 100 }');
    await page.reload();
    expect(await shown()).toContain('netPrice has changed');
  });

  test('notes whose code changed are counted, listed and confirmed', async () => {
    await follow('Notes whose code changed (1)');
    await press('Still true');
    expect(await shown()).toContain('No note needs checking');
    await follow('Notes (1)');
    expect(await shown()).toMatch(
      /floats lose money[\s\S]*read by the team and its end users[\s\S]*code unchanged/,
    );
  });

  test("a search finds what `sheaf search` does, and a symbol's address outlasts an edit", async () => {
    expect(await search('Code', 'price.ts')).toContain('money/price.ts');
    await search('Code', 'netprice');
    await follow('netPrice');
    writeFiles(repo, `--- money/price.ts\nexport function other() {}\n${PRICES}`);
    await page.reload();
    expect(await page.locator('h1').innerText()).toBe('netPrice');
  });

  test("a constant has its references with tests apart, and a file's long list goes on", async () => {
    const fees = Array.from({ length: 130 }, (_, at) => `export const fee${at} = () => RATE`).join('\n');
    writeFiles(repo, `--- money/fees.ts\nimport { RATE } from './price'\n${fees}`);
    writeFiles(
      repo,
      "--- test/rate.test.ts\nimport { RATE } from '../money/price'\ntest('is set', () => { check(RATE) })",
    );
    await search('Code', 'RATE');
    await follow(/^RATE$/);
    expect(await shown()).not.toContain('Callers');
    expect(await card('References').innerText()).toMatch(/^References\s+130/);
    expect(await card('Tests').innerText()).toContain('is set');
    await follow('price.ts');
    expect(await card('Decisions').innerText()).toContain('floats lose money');
    await follow('money/fees.ts');
    expect(await card('Imports').innerText()).toContain('money/price.ts');
    await follow('Show all 130');
    await follow('Next');
    expect(await shown()).toContain('fee129');
  });

  test('a route leads to its handler', async () => {
    writeFiles(repo, `--- shop/app.ts\n${APP}`);
    await follow('Code');
    await follow('Routes');
    await follow('GET /cart');
    expect(await shown()).toMatch(/^total[\s\S]*Handles\s+GET \/cart/);
  });

  test("each worktree opens as itself, and a closed link shows the snapshot's age", async () => {
    const other = join(scratchFolder(), 'other');
    git(repo, 'worktree', 'add', '-b', 'no-prices', other);
    writeFiles(other, '--- money/price.ts\nexport const FREE = true');
    await sheaf.text(['sync'], { cwd: other });
    await page.goto(await link(other));
    await follow('Memory');
    expect(await shown()).toMatch(/no-prices in \S+other snapshot, synced[\s\S]*netPrice is gone/);
    await page.getByText('Choose another checkout').click();
    await follow(/^main in/);
    expect(await shown()).toMatch(/Code from main in \S+ live[\s\S]*code unchanged/);
  });

  test("Go's packages have their arrows, and no arrow touches a box on its way", async () => {
    const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
    const packages = names.map((name, at) => {
      const imports = [...names.slice(at + 1), ...(at === 5 ? ['a'] : [])].map(
        (used) => `import _ "x.test/m/${used}"`,
      );
      return `--- ${name}/${name}.go\npackage ${name}\n${imports.join('\n')}`;
    });
    const module = makeRepo(['--- go.mod\nmodule x.test/m', ...packages].join('\n'));
    await sheaf.text(['sync'], { cwd: module });
    await page.goto(await link(module));
    await follow('Code');
    const crossings = await page.$$eval('path.uses', (arrows) =>
      arrows.map((arrow) => {
        const length = arrow.getTotalLength();
        const points = Array.from({ length: length - 4 }, (_, at) => arrow.getPointAtLength(at + 2));
        const boxes = [...document.querySelectorAll('.dependencies rect')];
        return boxes.filter((box) => points.some((point) => box.isPointInFill(point))).length;
      }),
    );
    expect(crossings).toEqual(Array(22).fill(0));
    const [drawn, frame] = await page.$eval('svg.dependencies', (svg) =>
      [svg.getBBox(), svg.viewBox.baseVal].map(({ x, width }) => ({ left: x, right: x + width })),
    );
    expect(drawn.left).toBeGreaterThanOrEqual(frame.left);
    expect(drawn.right).toBeLessThanOrEqual(frame.right);
    await page.goto(await link());
  });

  test('a long session has a title and its whole conversation in order', async () => {
    const turns = Array.from({ length: 70 }, (_, at) => [
      { role: 'user', content: `Question ${at} on __shipping__` },
      { role: 'assistant', content: `**Answer ${at}** [go](javascript:alert(1)) ![](/x.png)\n\n${MARKUP}` },
    ]);
    await capture('long-1', turns.flat());
    await follow('Sessions');
    await follow('Question 0 on __shipping__');
    expect(await page.locator('.turns > .user .text').allInnerTexts()).toEqual(
      turns.map(([{ content }]) => content),
    );
    expect(await page.locator('.turns .prose strong').allInnerTexts()).toEqual(
      turns.map((_, at) => `Answer ${at}`),
    );
    expect(await page.locator('main img, main script, .prose a').count()).toBe(0);
  });

  test('a search marks its matches, leaves out the turns beside them, and finds an id', async () => {
    const said = ['Shall we go on?', 'The parcels are weighed in grams.', 'Good, thanks.'];
    await capture(
      'short-1',
      said.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content })),
    );
    await search('Memory', 'weighing a parcel');
    expect(await page.locator('.records .text').allInnerTexts()).toEqual([said[1]]);
    expect(await page.locator('mark').allInnerTexts()).toEqual(['parcels', 'weighed']);
    const [id] = /\d{9}/.exec(await shown());
    expect(await search('Memory', id)).toMatch(/in grams[\s\S]*read by only you/);
  });

  test("an end user's words are apart from the reader's, and can be forgotten", async () => {
    await capture('app-1', [{ role: 'user', content: 'My parrot is called Gus.' }], {
      'x-sheaf-user': 'ann',
    });
    expect(await search('Memory', 'parrot')).toContain('Nothing matches');
    await follow('Sessions');
    await follow("Your apps' end users");
    await follow('their memory');
    expect(await shown()).toMatch(/called Gus[\s\S]*read by only the end user ann/);
    await page.goBack();
    await page.getByText('Forget', { exact: true }).click();
    await press('Forget it');
    expect(await shown()).toContain('No end users yet');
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
    await follow('Why does netPrice work in cents?');
    expect(await shown()).toMatch(/Injected[\s\S]*floats lose money[\s\S]*sent whole[\s\S]*by the proxy/);
    await expect
      .poll(() => follow('Savings').then(() => page.locator('svg.chart').count()), { timeout: 30_000 })
      .toBe(2);
    expect(await shown()).toMatch(
      /The last 30 days, from[\s\S]*measured[\s\S]*no known price for 1 of 1 request[\s\S]*tokens lost[\s\S]*estimated/,
    );
  });

  test('of a long memory, a session shows only the part that a hook sent', async () => {
    const filler = (word) =>
      Array.from({ length: 150 }, (_, at) => `The ${word} step ${at} is dull.`).join(' ');
    const text = `${filler('early')} Zeppelins are moored to the northern mast. ${filler('late')}`;
    await sheaf.tool(project, 'save_context', { text });
    const body = { prompt: 'Which mast are zeppelins moored to?' };
    const headers = { 'x-sheaf-session': 'short-1' };
    const sent = await (await sheaf.fetch(`/api/projects/${project}/recall`, { body, headers })).json();
    await page.goto(`${sheaf.url}/dashboard/session?project=${project}&id=short-1`);
    const words = await page.locator('.sent').innerText();
    expect(words).toContain('northern mast');
    expect(sent.text).toContain(words);
    expect(await card('Injected').innerText()).toContain('only this part was sent');
    await follow(/^note by owner/);
    expect(await shown()).toContain(text);
  });

  test('set-up lists checkouts and tokens, and never a secret', async () => {
    await sheaf.json(['token', 'create', 'rita', '--read-only']);
    await follow('Set-up');
    expect(await shown()).toMatch(/yours\s+main\s+6\s+live[\s\S]*\/mcp\?project=[\s\S]*rita/);
    expect(await page.content()).not.toContain(sheaf.token());
  });

  test("a teammate's token is made, shows only what they may see and do, and is revoked", async () => {
    await page.getByLabel("Teammate's name").fill('tom');
    await page.getByLabel('Role').selectOption('reader');
    await press('Make a token');
    const token = await page.locator('pre').first().innerText();

    const toms = await browser.newPage();
    const read = () => toms.locator('main').innerText();
    await toms.goto(`${sheaf.url}/dashboard/memory?project=${project}`);
    await toms.getByLabel('Or paste a Sheaf token').fill(token);
    await toms.getByRole('button', { name: 'Sign in' }).click();
    await toms.getByText('You can read 2 memories').waitFor();
    expect(await toms.locator('.records > li').count()).toBe(2);
    expect(await toms.locator('header.bar').innerText()).toContain('tom');
    await toms
      .getByRole('link', { name: /^note \d/ })
      .first()
      .click();
    await toms.getByRole('heading', { name: /^Memory \d/ }).waitFor();
    expect(await toms.locator('main form').count()).toBe(0);
    await toms.goto(`${sheaf.url}/dashboard/setup?project=${project}`);
    expect(await read()).toMatch(/owner's\s+main\s+6\s+snapshot, synced/);

    await follow('Back to Set-up');
    expect(await card('Tokens').innerText()).not.toContain('dashboard');
    expect(await card('Browser sign-ins').innerText()).toMatch(/this browser[\s\S]*tom/);
    await card('Tokens').getByRole('row', { name: /^tom/ }).getByText('Revoke', { exact: true }).click();
    await press('Revoke it');
    await toms.reload();
    expect(await read()).toContain('Your sign-in has expired or been revoked');
  });

  test('the menu says who is signed in, and closes on Escape', async () => {
    await page.getByRole('button', { name: /owner/ }).click();
    expect(await page.getByText('Signed in as owner').isVisible()).toBe(true);
    await page.keyboard.press('Escape');
    expect(await page.getByText('Signed in as owner').isVisible()).toBe(false);
  });

  test('no page is wider than a phone with large text, breaks its policy or loads from elsewhere', async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    for (const name of ['Savings', 'Memory', 'Sessions', 'Code', 'Set-up']) {
      await follow(name);
      await page.evaluate(() => document.documentElement.style.setProperty('font-size', '200%'));
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    }
    expect(problems).toEqual([]);
  });
});

import { afterAll, expect, test } from 'vitest';
import { countTokens } from '../../worker/core/budget';
import { FORMATS } from '../support/dialogue';
import { makeRepo } from '../support/folders';
import { mockProvider } from '../support/provider';
import { filler, NOTE, proxyRig, QUESTION } from './support';

const SPEND = { input: 3000, output: 100 };
const MODEL = 'claude-sonnet-4-5';
const SUMMARY_USD = (3000 * 3 + 100 * 15) / 1e6;

let summariser;
const rig = proxyRig(async () => {
  summariser = await mockProvider({ text: 'They talked.', usage: SPEND });
  return {
    SHEAF_SUMMARY_MODEL: `anthropic/${MODEL}`,
    SHEAF_SUMMARY_URL: summariser.url,
    SHEAF_SUMMARY_KEY: 'made-up',
  };
});
afterAll(() => summariser.close());

const stats = (args = {}) => rig.sheaf.tool(rig.project, 'stats', args);

function longChat(options = {}) {
  const chat = rig.dialogue('anthropic', {
    headers: { 'x-sheaf-mode': 'window' },
    body: { model: MODEL },
    ...options,
  });
  for (let turn = 0; turn < 20; turn++)
    chat.add(`Turn ${turn}.`).messages.push({ role: 'assistant', content: filler(turn, 200) });
  return chat;
}

test.each(FORMATS)("%s: an insertion shows as a loss, beside the provider's own counts", async (format) => {
  await rig.remember(NOTE);
  rig.provider.script = { text: 'Half to even.', usage: { input: 1000, cacheRead: 400, output: 10 } };
  const { response } = await rig.dialogue(format, { body: { model: MODEL } }).say(QUESTION);
  const saved = Number(response.headers.get('x-sheaf-tokens-saved'));
  const { proxy, days } = await rig.api('/ledger');
  expect(proxy).toMatchObject({
    basis: 'measured',
    requests: 1,
    baseline: countTokens(QUESTION),
    savedTokens: saved,
    input: 1000,
    cacheRead: 400,
    output: 10,
  });
  expect(proxy.paidUsd).toBeCloseTo((600 * 3 + 400 * 0.3 + 10 * 15) / 1e6, 9);
  expect(proxy.savedUsd).toBeLessThan(0);
  expect(proxy.savedCo2Grams).toBeCloseTo(saved * 0.0004, 9);
  expect(days).toMatchObject([{ proxy }]);
  expect(await stats()).toContain(`Proxy (measured): lost ${-saved} tokens`);
});

test('a stream with no usage is marked, is not asked for any, and an unknown model shows tokens only', async () => {
  const { upstream, body } = await rig.dialogue('chat', { body: { stream: true } }).say('Hello.');
  expect(upstream.body).toBe(body);
  expect((await rig.api('/ledger')).proxy).toMatchObject({ estimatedRequests: 1, input: 0, savedUsd: null });
  expect(await stats()).toContain('1 estimated');
  expect(await stats()).not.toContain('$');
});

test('an unknown version is priced like its family and says so, until its own price is given', async () => {
  rig.provider.script = { text: 'Hello.', usage: { input: 1000, cacheRead: 400, output: 10 } };
  const paid = async (model) => {
    const before = (await rig.api('/ledger')).proxy.paidUsd;
    await rig.dialogue('anthropic', { body: { model } }).say('Hello.');
    return ((await rig.api('/ledger')).proxy.paidUsd - before) * 1e6;
  };
  const settings = (...flags) => rig.sheaf.run(['project', 'settings', '--project', rig.project, ...flags]);
  expect(await paid('claude-sonnet-4-9')).toBeCloseTo(600 * 3 + 400 * 0.3 + 10 * 15);
  expect(await stats()).toMatch(
    /paid about \$.*price estimated .* 1 call.*priced as claude-sonnet-4-6 input/s,
  );

  await settings('--price', 'claude-sonnet-4-9=10,50');
  expect((await settings('--price', 'own=2,4,.5')).stdout).toContain('claude-sonnet-4-9=10,50 own=2,4,0.5');
  expect(await paid('claude-sonnet-4-9')).toBeCloseTo(600 * 10 + 400 * 1 + 10 * 50);
  expect(await paid('team/own')).toBeCloseTo(600 * 2 + 400 * 0.5 + 10 * 4);
  expect((await rig.api('/ledger')).proxy).toMatchObject({ estimatedPrices: 1, unpricedRequests: 0 });

  expect((await settings('--price', 'own=cheap')).stderr).toContain('MODEL=INPUT,OUTPUT');
  await settings('--price', 'own=default');
  expect(await paid('own')).toBe(0);
});

test("a fold's summariser is subtracted, in tokens and in money", async () => {
  const { response } = await longChat().say('Onward.');
  const saved = Number(response.headers.get('x-sheaf-tokens-saved'));
  const { proxy } = await rig.api('/ledger');
  expect(proxy).toMatchObject({ summariser: 3100, savedTokens: saved - 3100 });
  expect(proxy.savedUsd).toBeCloseTo((saved * 3) / 1e6 - SUMMARY_USD, 9);
});

test('when the summariser fails, the request goes through unfolded and a header says so', async () => {
  const working = summariser.script;
  summariser.script = { error: { status: 400 } };
  const { response, upstream, body } = await longChat().say('Onward.');
  summariser.script = working;
  expect([response.headers.get('x-sheaf-degraded'), upstream.body]).toEqual(['summary', body]);
});

test('a raw session is credited once in each session, and its summary is subtracted', async () => {
  const turns = [QUESTION, NOTE, filler('old', 200)];
  const body = turns.map((content) => JSON.stringify({ role: 'user', content })).join('\n');
  await rig.api('/transcripts?event=end', { body, headers: { 'x-sheaf-session': 'old' } });
  for (const session of ['one', 'one', 'two'])
    await rig.sheaf.tool(rig.project, 'get_project_context', { task: QUESTION, session });
  const raw = turns.reduce((sum, text) => sum + countTokens(text), 0);
  await expect
    .poll(async () => (await rig.api('/ledger')).memory)
    .toMatchObject({ basis: 'estimated', requests: 3, baseline: 2 * raw, summariser: 3100 });
  expect((await rig.api('/ledger?session=one')).memory).toMatchObject({
    requests: 2,
    baseline: raw,
    summariser: 0,
  });
});

test('a briefing counts against the memory line, and saving a note against none', async () => {
  await rig.sheaf.tool(rig.project, 'save_context', { text: NOTE, pin: true });
  const { text } = await rig.api('/briefing');
  await expect
    .poll(() => rig.api('/ledger'))
    .toMatchObject({ memory: { savedTokens: -countTokens(text) }, code: { requests: 0 } });
});

test('a file is credited once in a session, at a settable price and CO₂ factor', async () => {
  const source = `export function total() {}\nexport function checkout() { total() }\n// ${'The sum is kept in cents. '.repeat(60)}\n`;
  const cwd = makeRepo(`--- cart.ts\n${source}`);
  await rig.sheaf.text(['sync', '--project', rig.project], { cwd });
  const ask = () =>
    rig.sheaf.tool(rig.project, 'graph', { relation: 'callers', target: 'total', session: 'coding', cwd });
  const replies = countTokens(await ask()) + countTokens(await ask());
  await rig.sheaf.text([
    'project',
    'settings',
    '--project',
    rig.project,
    '--price-model',
    MODEL,
    '--co2',
    '2',
  ]);
  await expect
    .poll(async () => (await rig.api('/ledger')).code)
    .toMatchObject({ requests: 2, actual: replies });
  const { code } = await rig.api('/ledger');
  expect(code.baseline / countTokens(source)).toBeCloseTo(1, 0);
  expect(code.savedUsd).toBeCloseTo((code.savedTokens * 3) / 1e6, 9);
  expect(code.savedCo2Grams).toBeCloseTo(code.savedTokens * 0.002, 9);
  expect(await stats({ scope: 'session', session: 'coding' })).toMatch(
    /^Session coding.*Code \(estimated\): saved.*at 2 g per.*Index: 1 file.*link closed/s,
  );
  expect(await stats({ scope: 'session', session: 'idle' })).toContain('Code (estimated): no replies');
});

test("deleting a project takes its ledger and its threads' insertions", async () => {
  await rig.remember(NOTE);
  const chat = rig.dialogue('chat');
  expect((await chat.say(QUESTION)).upstream.body).toContain(NOTE);
  expect((await rig.api('/ledger')).days).toHaveLength(1);
  await rig.sheaf.text(['project', 'delete', rig.project, '--yes']);
  expect((await rig.api('/ledger')).days).toEqual([]);
  expect((await chat.say('Go on.')).upstream.body).not.toContain(NOTE);
});

test('a private session stays private when its project is deleted', async () => {
  await rig.sheaf.fetch('/api/sessions/hushed/privacy', { method: 'PUT', body: { isPrivate: true } });
  const chat = rig.dialogue('chat', { headers: { 'x-sheaf-session': 'hushed' } });
  await chat.say(QUESTION);
  await rig.api('', { method: 'DELETE' });
  expect((await chat.say('Go on.')).response.headers.get('x-sheaf-mode')).toBe('off');
  expect(await rig.passages()).toEqual([]);
});

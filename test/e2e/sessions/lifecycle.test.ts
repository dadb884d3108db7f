import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { mockProvider } from '../../support/provider';
import { installation } from '../../support/sheaf';
import { claudeTranscript, jsonLines } from '../../support/transcripts';

const RULE = 'Never retry a payment job, because the gateway may charge twice.';
const WORK = 'I added a dead-letter table for jobs that fail three times.';
const SOON = { timeout: 60_000 };

// The model repeats the last line of the turns, and is down for those that say so.
let isDown = true;
const provider = await mockProvider(({ prompt }) =>
  isDown && prompt.includes('outage')
    ? { error: { status: 401 } }
    : { text: `Done: model heard ${prompt.split('\n').at(-2)}`, usage: { input: 700, output: 20 } },
);
const sheaf = installation({
  SHEAF_SUMMARY_MODEL: 'anthropic/claude-test',
  SHEAF_SUMMARY_URL: provider.url,
  SHEAF_IDLE_MINUTES: '0.05',
});
beforeAll(() => sheaf.up());
afterAll(async () => {
  await sheaf.stop();
  provider.close();
});

const get = async (path) => (await sheaf.fetch(`/api/projects/${path}`)).json();
const summaries = async (project) => (await get(`${project}/memories?kind=summary`)).memories;
const say = (project, texts, event = 'stop') =>
  sheaf.fetch(`/api/projects/${project}/transcripts?event=${event}`, {
    body: claudeTranscript(
      project,
      texts.map((text) => ['user', text]),
    ),
  });
const prompts = (word) =>
  provider.requests.map(({ prompt }) => prompt).filter((prompt) => prompt.includes(word));

test('an idle session ends and is summarised by itself, and its cost is in the ledger', async () => {
  await say('idle', [RULE]);
  await expect
    .poll(async () => (await get('idle/sessions')).sessions, SOON)
    .toMatchObject([
      { turns: 1, endedAt: expect.any(Number), summary: { text: `Done: model heard user: ${RULE}` } },
    ]);
  expect((await get('idle/ledger')).memory).toMatchObject({ summariser: 720 });
});

test('a grown session updates its summary in place, from the last one and the new turns alone', async () => {
  await say('grown', ['The first topic is the walrus queue.', 'It is slow.'], 'compact');
  const [before] = await summaries('grown');
  await say(
    'grown',
    ['The first topic is the walrus queue.', 'It is slow.', 'Then the narwhal cache.'],
    'end',
  );
  expect(await summaries('grown')).toMatchObject([
    { id: before.id, text: expect.stringContaining('narwhal') },
  ]);
  await say('grown', ['The first topic is the walrus queue.'], 'end');
  expect(prompts('walrus')).toHaveLength(1);
  expect(prompts('narwhal')).toEqual([expect.stringContaining(before.text)]);
});

test('while the model is down extraction stands in, and the model takes over later', async () => {
  await say('down', ['We must survive an outage of the summariser.'], 'end');
  expect(await summaries('down')).toMatchObject([
    { text: 'Decided: We must survive an outage of the summariser.' },
  ]);
  isDown = false;
  await expect
    .poll(() => summaries('down'), SOON)
    .toMatchObject([{ text: expect.stringContaining('model heard') }]);
});

test('what was forgotten is in no later summary, and reaches no model again', async () => {
  const said = [WORK, 'The pelican contract is confidential until June.'];
  await say('forgot', said, 'end');
  await sheaf.fetch('/api/projects/forgot/memories/forget', { body: { match: 'pelican' } });
  await say('forgot', [...said, 'Carry on with the tests.'], 'end');
  expect(await summaries('forgot')).toMatchObject([{ text: expect.stringContaining('Carry on') }]);
  expect(prompts('pelican')).toHaveLength(1);
});

test('a session whose summary was forgotten is not sent to the model again', async () => {
  await say('unsummarised', ['The ibis migration runs at night.'], 'end');
  const [{ id }] = await summaries('unsummarised');
  await sheaf.fetch('/api/projects/unsummarised/memories/forget', { body: { ids: [id] } });
  await say('unsummarised', ['It needs a dry run first.'], 'end');
  expect(await summaries('unsummarised')).toEqual([]);
  expect(prompts('ibis')).toHaveLength(1);
});

test('a replaced summary stays as history when its session grows', async () => {
  await say('replaced', ['The heron cluster runs in one region.'], 'end');
  const [old] = await summaries('replaced');
  await sheaf.tool('replaced', 'save_context', { text: 'It has three regions.', replaces: [old.id] });
  await say('replaced', ['Now the osprey dashboard needs a login page.'], 'end');
  expect(await summaries('replaced')).toMatchObject([{ text: expect.stringContaining('osprey') }]);
  // Only the summary was replaced, so the next one is made from all of the passages.
  expect(prompts('heron')).toEqual([expect.any(String), expect.stringContaining('osprey')]);
  const { memories } = await get('replaced/memories?kind=summary&history=true');
  expect(memories.map(({ text }) => text)).toContain(old.text);
});

test('end_session answers with the summary, which has the notes and the edited files', async () => {
  const body = jsonLines([{ role: 'assistant', content: WORK, files: ['db/jobs.sql'] }]);
  await sheaf.fetch('/api/projects/closed/transcripts', { body, headers: { 'x-sheaf-session': 'c' } });
  expect(await sheaf.tool('closed', 'end_session', { session: 'c', notes: 'Backfill next.' })).toMatch(
    /^Session ended\. Summary \d+:\nDone: model heard closing notes: Backfill next\.\nEdited: db\/jobs\.sql$/,
  );
  expect(await sheaf.tool('closed', 'end_session', { session: 'silent' })).toContain('nothing to summarise');
});

test('the briefing has pinned notes and the latest work in 600 tokens, however much there is', async () => {
  expect(await get('brief/briefing')).toEqual({ text: '', memories: [] });
  await sheaf.tool('brief', 'save_context', { text: 'An unpinned aside.' });
  for (let note = 0; note < 8; note += 1) {
    await sheaf.tool('brief', 'save_context', {
      text: `Pinned rule ${note}: ${'keep it tidy, '.repeat(60)}`,
      pin: true,
    });
  }
  await say('brief', [RULE]);
  const { text } = await get('brief/briefing');
  expect(text).toMatch(
    /^<sheaf-memory>[\s\S]*Pinned rule 7[\s\S]*where the work was left[\s\S]*Never retry[\s\S]*more notes are pinned/,
  );
  expect(text).not.toContain('unpinned');
  expect(encode(text).length).toBeLessThanOrEqual(600);
});

test('an MCP session gets the briefing once, unless a hook gave it', async () => {
  await sheaf.tool('first', 'save_context', { text: RULE, pin: true });
  const { ask, client } = await sheaf.mcp(`${sheaf.url}/mcp?project=first`);
  const context = (session) => ask('get_project_context', { task: 'colour of the logo', session });
  expect(await context('m1')).toContain(RULE);
  expect(await context('m1')).not.toContain(RULE);
  await sheaf.fetch('/api/projects/first/briefing', { headers: { 'x-sheaf-session': 'm2' } });
  expect(await context('m2')).not.toContain(RULE);
  await client.close();
});

import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { countTokens } from '../../worker/core/budget';
import { extractSummary } from '../../worker/memory/summaries/extractive';
import { readSummary } from '../../worker/memory/summaries/layout';
import { summarise } from '../../worker/memory/summaries/summarise';
import { mockProvider } from '../support/provider';

const user = (text) => ({ role: 'user', text });
const assistant = (text) => ({ role: 'assistant', text });

const OPENING = [
  user('Please move the job queue off the web process.'),
  assistant('Let me look at the worker code.'),
  assistant(
    'I recommend Postgres with SKIP LOCKED. That way we run no second server.\n\n```sql\nSELECT 1;\n```',
  ),
  user('OK, go ahead. Never retry a payment job, because the gateway may charge twice.'),
];
const CLOSING = [
  user('Thanks! Where are we?'),
  assistant(
    'I added `claimJob` to src/queue.ts and 12 tests pass. The dead-letter table is not yet migrated.',
  ),
];
const chatter = (count) =>
  Array.from({ length: count }, (_, step) =>
    assistant(`Module part${step} has helper${step} beside widget${step} and gadget${step}.`),
  );

test('extraction sorts decisions with their reasons, what was done and what is open', () => {
  expect(extractSummary([...OPENING, ...CLOSING], '', 400).split('\n')).toEqual([
    'Asked: Please move the job queue off the web process.',
    'Decided:',
    '- I recommend Postgres with SKIP LOCKED. That way we run no second server.',
    '- Never retry a payment job, because the gateway may charge twice.',
    'Done: I added `claimJob` to src/queue.ts and 12 tests pass.',
    'Open: The dead-letter table is not yet migrated.',
  ]);
});

test('early decisions outlast a long chain', () => {
  const steps = [OPENING, ...Array.from({ length: 10 }, () => chatter(100)), CLOSING];
  const summary = steps.reduce((previous, turns) => extractSummary(turns, previous, 150), '');
  expect(readSummary(summary).filter(({ section }) => section === 'Decided')).toHaveLength(2);
  expect(summary).toContain('dead-letter');
});

test('a session in another language is summarised too', () => {
  expect(extractSummary([user('数据库迁移必须在周五之前完成。')], '', 100)).toContain('数据库迁移');
});

test('an extract keeps to any budget', () => {
  const turn = fc
    .oneof(fc.lorem({ mode: 'sentences' }), fc.string({ unit: 'grapheme', size: 'medium' }))
    .chain((text) => fc.constantFrom(user(text), assistant(text)));
  const holds = fc.property(fc.array(turn), fc.lorem(), fc.nat(300), (turns, previous, budget) => {
    expect(countTokens(extractSummary(turns, previous, budget))).toBeLessThanOrEqual(budget);
  });
  fc.assert(holds, { seed: 5 });
});

const provider = await mockProvider('');
afterAll(() => provider.close());

/** Each summariser, and the bodies that it was sent. Workers AI is a binding, which exists only on Cloudflare. */
function summariser(name, answer) {
  const bodies = [];
  const reply = (body) => answer(bodies.push(JSON.stringify(body)));
  provider.script = ({ json }) => ({ text: reply(json), usage: { input: 900, output: 30 } });
  const run = async (_, body) => ({
    response: reply(body),
    usage: { prompt_tokens: 900, completion_tokens: 30 },
  });
  return { bodies, env: { SHEAF_SUMMARY_MODEL: name, SHEAF_SUMMARY_URL: provider.url, AI: { run } } };
}

const MODELS = ['anthropic/claude-test', 'openai/gpt-test', 'litellm/test', 'workers-ai/@cf/test'];

test.each(MODELS)(
  '%s gets a long session in a chain, without its secrets, and its spend is told',
  async (name) => {
    const { env, bodies } = summariser(name, (step) => `Done: step ${step}`);
    const turns = [user('It is at postgres://app:hunter2@db/shop'), ...chatter(900)];
    const { text, spend } = await summarise({ env }, turns, 'Done: step 0', 400);
    expect(text).toBe('Done: step 2');
    expect(bodies.map((body) => /step \d/.exec(body)[0])).toEqual(['step 0', 'step 1']);
    expect(bodies[0]).toContain('It is at postgres');
    expect(bodies.join()).not.toContain('hunter2');
    expect(spend).toEqual(Array(2).fill({ model: name, input: 900, output: 30 }));
  },
);

test("a model's answer is cut to the budget at a line's end, and an empty one erases nothing", async () => {
  const wordy = summariser(MODELS[0], () => '- one more line\n'.repeat(100));
  expect((await summarise(wordy, OPENING, '', 10)).text).toBe('- one more line\n- one more line');
  const silent = summariser(MODELS[0], () => ' ');
  expect((await summarise(silent, CLOSING, 'Decided: Use Postgres.', 100)).text).toContain('Use Postgres.');
});

const act = (act, text, role = 'user') => ({ role, act, text });
const sectionOf = (summary, wanted) =>
  readSummary(summary)
    .filter(({ section }) => section === wanted)
    .map(({ text }) => text);

const CHANGEABLE = [
  user('The search page is slow for big shops. Please cache its results.'),
  assistant('Let me look at the query.'),
  act('command', 'Command `jest` failed.', 'assistant'),
  act('refusal', 'Refused `npm i ioredis`: use yarn'),
  act('command', 'Command `yarn test` worked.', 'assistant'),
  assistant(
    'I added a cache in Redis with a TTL of one hour. All 31 tests pass. The sitemap job is not yet cached.',
  ),
  user('Ops will not run another server. Can you keep it in the process?'),
  assistant('Waiting for the benchmark to finish.'),
  act('command', 'Command `git commit -m "Cache searches"` worked, and made commit 1a2b3c4.', 'assistant'),
  assistant(
    'I replaced Redis with an LRU map in cache.ts, and the sitemap job is now cached too. All 35 tests pass.',
  ),
  user('Thanks!'),
  assistant("You're welcome!"),
];

test.each([
  ['whole', () => extractSummary(CHANGEABLE, '', 400)],
  [
    'in a chain',
    () => extractSummary(CHANGEABLE.slice(6), extractSummary(CHANGEABLE.slice(0, 6), '', 400), 400),
  ],
])('a summary tells how it ended, %s', (_, summarised) => {
  const summary = summarised();
  expect(sectionOf(summary, 'Asked').join()).toMatch(
    /slow for big shops.*cache its results.*keep it in the process/,
  );
  expect(sectionOf(summary, 'Decided')).toEqual(['Refused `npm i ioredis`: use yarn']);
  expect(sectionOf(summary, 'Done').join()).toMatch(/Committed 1a2b3c4: Cache searches.*LRU map.*35 tests/);
  expect(sectionOf(summary, 'Dropped')).toEqual(['Redis']);
  expect(sectionOf(summary, 'Commands')).toEqual(['`yarn test`']);
  expect(summary).not.toMatch(/31 tests|one hour|not yet|Waiting|jest|welcome/);
});

test.each([
  [
    'a proposal that was not taken',
    'I would suggest Sass for the theme.',
    'Use Tailwind for it, please.',
    'Sass',
  ],
  [
    'work that was undone',
    'I added a retry loop to the uploader.',
    "That didn't work, revert it.",
    'retry loop',
  ],
  [
    'a way that the user changed',
    'I stored the theme in localStorage.',
    'Store it in a cookie instead.',
    'localStorage',
  ],
  ['a number that changed', 'The upload timeout is 30 seconds.', 'The upload timeout is 90 seconds.', '30'],
])('%s is left out', (_, said, reply, stale) => {
  const opening = [user('Please look at the uploader.'), assistant(said)];
  expect(extractSummary(opening, '', 400)).toContain(stale);
  const turns = [...opening, user(reply), assistant('I changed the page, its styles and its form as asked.')];
  expect(extractSummary(turns, '', 400)).not.toContain(stale);
});

test('an opinion is no decision', () => {
  const summary = extractSummary(
    [user("I don't like this layout much. What are its risks?"), assistant('Few.')],
    '',
    400,
  );
  expect(sectionOf(summary, 'Decided')).toEqual([]);
});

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

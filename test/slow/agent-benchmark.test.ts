import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { runTrial } from '../../bench/agent/trial';
import { makeRepo } from '../support/folders';
import { isolated } from '../support/isolation';
import { mockProvider } from '../support/provider';

const QUESTION = { id: 'shop/callers', prompt: 'Who calls price?', required: ['checkout'], sources: [] };
const MODELS = { 'claude-code': 'claude-sonnet-4-5', codex: 'gpt-5' };

isolated(import.meta.url, () => {
  const repo = makeRepo('--- price.ts\nexport function price() {}\nexport function checkout() { price() }');
  let provider;

  beforeAll(async () => {
    provider = await mockProvider();
    vi.stubEnv('ANTHROPIC_BASE_URL', provider.url).stubEnv('ANTHROPIC_API_KEY', 'made-up');
    vi.stubEnv('OPENAI_BASE_URL', `${provider.url}/v1`).stubEnv('OPENAI_API_KEY', 'made-up');
  });
  afterAll(() => provider.close());

  const trial = (agent, arm) =>
    runTrial({ agent, model: MODELS[agent], arm, question: QUESTION.id, repetition: 1 }, QUESTION, repo);

  test.each(Object.keys(MODELS).flatMap((agent) => ['builtin', 'added', 'only'].map((arm) => [agent, arm])))(
    '%s, %s: the model has those tools, and its answer is scored and priced',
    async (agent, arm) => {
      const input = { relation: 'callers', target: 'price' };
      const call =
        agent === 'codex' ? { name: 'graph', namespace: 'mcp__sheaf' } : { name: 'mcp__sheaf__graph' };
      // This model knows only what Sheaf tells it.
      provider.script = ({ toolResults }) =>
        arm === 'builtin' ? 'I do not know.' : (toolResults[0] ?? { toolCalls: [{ ...call, input }] });
      provider.requests.length = 0;
      const { outcome, error } = await trial(agent, arm);
      expect(error).toBeUndefined();
      expect(outcome).toMatchObject(
        arm === 'builtin'
          ? { missing: ['checkout'], toolCalls: [] }
          : { missing: [], toolCalls: ['mcp__sheaf__graph'] },
      );
      expect(Math.min(outcome.cost, outcome.inputTokens, outcome.outputTokens)).toBeGreaterThan(0);

      const { body } = provider.requests.find(({ format }) => format);
      const hasOwnTools = /"name":"(Bash|Read|Grep|exec_command|shell|shell_command)"/.test(body);
      expect([hasOwnTools, /mcp__sheaf|Use Sheaf/.test(body)]).toEqual([arm !== 'only', arm !== 'builtin']);
    },
  );

  test.each(Object.keys(MODELS))(
    '%s: a refusal by the provider is an error, and no wrong answer',
    async (agent) => {
      provider.script = { error: { status: 400, message: 'The balance is too low.' } };
      const { outcome, error } = await trial(agent, 'builtin');
      expect([outcome, error]).toEqual([undefined, expect.stringContaining('balance')]);
    },
  );
});

import { costOf, lookUpRates } from '../../worker/ledger/prices';

export const ARMS = ['builtin', 'added', 'only'] as const;

/** The agent's own tools, those with Sheaf's added, or only Sheaf's. */
export type Arm = (typeof ARMS)[number];

export interface Outcome {
  answer: string;
  /** The name of each tool that was called, in order. */
  toolCalls: string[];
  /** Cached ones included. */
  inputTokens: number;
  outputTokens: number;
  /** In dollars. Null for a model with no known price. */
  cost: number | null;
}

// biome-ignore lint/suspicious/noExplicitAny: the agents' events have no published schema.
type AgentEvent = any;

/** A coding agent, run without a terminal. */
export interface Agent {
  program: string;
  keyVariable: string;
  /** Other variables that reach it. Everything else of the caller's is kept away. */
  variables: string[];
  args(prompt: string, model: string, arm: Arm): string[];
  /** Nothing if the run broke off, through no fault of the model. */
  read(events: AgentEvent[], model: string): Promise<Outcome | undefined>;
}

const claudeCode: Agent = {
  program: 'claude',
  keyVariable: 'ANTHROPIC_API_KEY',
  variables: ['ANTHROPIC_BASE_URL'],

  args: (prompt, model, arm) => [
    ...['-p', prompt, '--model', model, '--output-format', 'stream-json', '--verbose'],
    ...['--allowedTools', 'mcp__sheaf'],
    ...(arm === 'only' ? ['--tools', ''] : []),
  ],

  async read(events) {
    const result = events.findLast(({ type }) => type === 'result');
    if (!result || result.is_error) return undefined;
    // Subagents and side requests are paid for too, and only `modelUsage` has them.
    const usages: AgentEvent[] = Object.values(result.modelUsage ?? {});
    const total = (field: string): number => usages.reduce((sum, usage) => sum + (usage[field] ?? 0), 0);
    const blocks = events
      .filter(({ type }) => type === 'assistant')
      .flatMap(({ message }) => message.content);
    return {
      answer: result.result ?? '',
      toolCalls: blocks.filter(({ type }) => type === 'tool_use').map(({ name }) => name),
      inputTokens: total('inputTokens') + total('cacheReadInputTokens') + total('cacheCreationInputTokens'),
      outputTokens: total('outputTokens'),
      cost: result.total_cost_usd ?? null,
    };
  },
};

/** Only a provider of one's own takes a key from the environment with no login before it. */
export function codexProvider(baseUrl: string): string[] {
  const provider = `{name="direct",base_url=${JSON.stringify(baseUrl)},env_key="OPENAI_API_KEY"}`;
  return ['-c', 'model_provider="direct"', '-c', `model_providers.direct=${provider}`];
}

/** On a busy machine Codex would start its turn without a server that is slow to connect. */
export const CODEX_WAITS_FOR_SHEAF = ['-c', 'mcp_servers.sheaf.required=true'];

const codex: Agent = {
  program: 'codex',
  keyVariable: 'OPENAI_API_KEY',
  variables: [],

  args: (prompt, model, arm) => [
    ...['exec', '--json', '--sandbox', 'read-only', '--model', model, '-c', 'web_search="disabled"'],
    ...codexProvider(process.env.OPENAI_BASE_URL || 'https://api.openai.com/v1'),
    ...(arm === 'builtin' ? [] : CODEX_WAITS_FOR_SHEAF),
    ...(arm === 'only' ? ['--disable', 'shell_tool'] : []),
    prompt,
  ],

  async read(events, model) {
    const usage = events.findLast(({ type }) => type === 'turn.completed')?.usage;
    if (!usage) return undefined;
    const items = events.filter(({ type }) => type === 'item.completed').map(({ item }) => item);
    const calls = items.filter(({ type }) => type === 'command_execution' || type === 'mcp_tool_call');
    const { input_tokens: input, cached_input_tokens: cacheRead = 0, output_tokens: output } = usage;
    const rates = await lookUpRates(model);
    return {
      answer: items.findLast(({ type }) => type === 'agent_message')?.text ?? '',
      toolCalls: calls.map(({ server, tool }) => (tool ? `mcp__${server}__${tool}` : 'shell')),
      inputTokens: input,
      outputTokens: output,
      cost: rates ? costOf({ input, cacheRead, cacheWrite: 0, output }, rates) : null,
    };
  },
};

export const AGENTS: Record<string, Agent> = { 'claude-code': claudeCode, codex };

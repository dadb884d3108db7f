import { after, deltasOf, type Json, type Said, textIn, type Wire } from './wire';

function usageOf({ usage }: Said): object {
  return {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    total_tokens: usage.input + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cacheRead },
  };
}

function callsOf({ toolCalls }: Said): object[] {
  return toolCalls.map(({ id, name, input = {} }) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
}

/** OpenAI shows no thinking in this format, so this is OpenRouter's way. */
function reasoningOf({ thinking }: Said): object[] | undefined {
  return thinking && [{ type: 'reasoning.text', ...thinking }];
}

const finishOf = ({ toolCalls }: Said): string => (toolCalls.length > 0 ? 'tool_calls' : 'stop');

export const chat: Wire = {
  name: 'chat',
  path: '/v1/chat/completions',

  read: ({ messages = [] }) => ({
    prompt: textIn(messages.findLast(({ role }: Json) => role === 'user')?.content),
    toolResults: after(messages, ({ role }) => role === 'assistant')
      .filter(({ role }) => role === 'tool')
      .map(({ content }) => textIn(content)),
  }),

  whole(said, { model }) {
    const message = {
      role: 'assistant',
      content: said.text || null,
      reasoning_details: reasoningOf(said),
      tool_calls: said.toolCalls.length > 0 ? callsOf(said) : undefined,
    };
    return {
      id: `chatcmpl-${said.serial}`,
      object: 'chat.completion',
      created: 0,
      model,
      choices: [{ index: 0, message, finish_reason: finishOf(said) }],
      usage: usageOf(said),
    };
  },

  events(said, { model, stream_options }) {
    const deltas = [
      { role: 'assistant' },
      ...(said.thinking ? [{ reasoning_details: reasoningOf(said) }] : []),
      ...deltasOf(said.text).map((content) => ({ content })),
      ...callsOf(said).map((call, index) => ({ tool_calls: [{ index, ...call }] })),
    ];
    const chunks = [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: finishOf(said) }] },
      ...(stream_options?.include_usage ? [{ choices: [], usage: usageOf(said) }] : []),
    ];
    const head = { id: `chatcmpl-${said.serial}`, object: 'chat.completion.chunk', created: 0, model };
    const data = [...chunks.map((chunk) => JSON.stringify({ ...head, ...chunk })), '[DONE]'];
    return data.map((line) => `data: ${line}\n\n`);
  },
};

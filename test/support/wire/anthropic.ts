import { after, deltasOf, type Json, namedEvent, type Said, textIn, type Wire } from './wire';

function messageOf({ serial, text, thinking, toolCalls, usage }: Said, request: Json): Json {
  return {
    id: `msg_${serial}`,
    type: 'message',
    role: 'assistant',
    model: request.model,
    content: [
      ...(thinking ? [{ type: 'thinking', thinking: thinking.text, signature: thinking.signature }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...toolCalls.map(({ id, name, input = {} }) => ({ type: 'tool_use', id, name, input })),
    ],
    stop_reason: toolCalls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: {
      input_tokens: usage.input - usage.cacheRead - usage.cacheWrite,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      output_tokens: usage.output,
    },
  };
}

/** A block as it opens, and the deltas that fill it. */
function streamed(block: Json): [object, object[]] {
  if (block.type === 'text') {
    return [{ ...block, text: '' }, deltasOf(block.text).map((text) => ({ type: 'text_delta', text }))];
  }
  if (block.type === 'tool_use') {
    const parts = deltasOf(JSON.stringify(block.input));
    return [{ ...block, input: {} }, parts.map((part) => ({ type: 'input_json_delta', partial_json: part }))];
  }
  return [
    { ...block, thinking: '', signature: '' },
    [
      ...deltasOf(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
      { type: 'signature_delta', signature: block.signature },
    ],
  ];
}

export const anthropic: Wire = {
  name: 'anthropic',
  path: '/v1/messages',

  read({ messages = [] }) {
    const asked = messages.findLast(({ role, content }: Json) => role === 'user' && textIn(content));
    const toolResults = after(messages, ({ role }) => role === 'assistant')
      .flatMap(({ content }) => content)
      .filter((block) => block?.type === 'tool_result')
      .map(({ content }) => textIn(content));
    return { prompt: textIn(asked?.content), toolResults };
  },

  whole: messageOf,

  events(said, request) {
    const { content, stop_reason, usage, ...message } = messageOf(said, request);
    const blocks = content.flatMap((block: Json, index: number) => {
      const [opening, deltas] = streamed(block);
      return [
        { type: 'content_block_start', index, content_block: opening },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    });
    const opening = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
    return [
      { type: 'message_start', message: opening },
      { type: 'ping' },
      ...blocks,
      {
        type: 'message_delta',
        delta: { stop_reason, stop_sequence: null },
        usage: { output_tokens: usage.output_tokens },
      },
      { type: 'message_stop' },
    ].map(namedEvent);
  },
};

import { after, deltasOf, type Json, namedEvent, type Said, textIn, type Wire } from './wire';

function outputOf({ serial, text, thinking, toolCalls }: Said): Json[] {
  const reasoning = thinking && {
    type: 'reasoning',
    id: `rs_${serial}`,
    summary: [{ type: 'summary_text', text: thinking.text }],
    encrypted_content: thinking.signature,
  };
  const message = text && {
    type: 'message',
    id: `msg_${serial}`,
    role: 'assistant',
    status: 'completed',
    content: [{ type: 'output_text', text, annotations: [] }],
  };
  const calls = toolCalls.map(({ id, name, namespace, input = {} }) => ({
    type: 'function_call',
    id: `fc_${id}`,
    call_id: id,
    namespace,
    name,
    arguments: JSON.stringify(input),
    status: 'completed',
  }));
  return [reasoning, message, ...calls].filter(Boolean);
}

function responseOf(said: Said, { model }: Json): Json {
  const { input, output, cacheRead } = said.usage;
  return {
    id: `resp_${said.serial}`,
    object: 'response',
    created_at: 0,
    status: 'completed',
    model,
    output: outputOf(said),
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: cacheRead },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + output,
    },
  };
}

function eventsOfItem(item: Json, index: number): object[] {
  const added = { type: 'response.output_item.added', output_index: index, item };
  const done = { type: 'response.output_item.done', output_index: index, item };
  if (item.type !== 'message') return [added, done];
  const [part] = item.content;
  const place = { item_id: item.id, output_index: index, content_index: 0 };
  return [
    { ...added, item: { ...item, status: 'in_progress', content: [] } },
    { type: 'response.content_part.added', ...place, part: { ...part, text: '' } },
    ...deltasOf(part.text).map((delta) => ({ type: 'response.output_text.delta', ...place, delta })),
    { type: 'response.output_text.done', ...place, text: part.text },
    { type: 'response.content_part.done', ...place, part },
    done,
  ];
}

export const responses: Wire = {
  name: 'responses',
  path: '/v1/responses',

  read({ input = [] }) {
    if (typeof input === 'string') return { prompt: input, toolResults: [] };
    return {
      prompt: textIn(input.findLast(({ role }: Json) => role === 'user')?.content),
      toolResults: after(input, ({ role, type }) => role === 'assistant' || /_call$/.test(type))
        .filter(({ type }) => /_call_output$/.test(type))
        .map(({ output }) => textIn(output)),
    };
  },

  whole: responseOf,

  events(said, request) {
    const response = responseOf(said, request);
    return [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
      ...response.output.flatMap(eventsOfItem),
      { type: 'response.completed', response },
    ].map((event, index) => namedEvent({ ...event, sequence_number: index }));
  },
};

import { withoutFields } from '../request/json-spans';
import {
  type Answer,
  extendText,
  type Fields,
  fieldsOf,
  listOf,
  type Message,
  stringsOf,
  textsIn,
  type WireFormat,
  withoutThinkingBlocks,
} from './format';
import { caching, endUsers, insertParts, upstream, usageOf } from './openai';

const ROLES = new Map<unknown, Message['role']>([
  ['user', 'user'],
  ['assistant', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

/** OpenAI signs nothing in this format. OpenRouter, LiteLLM and Gemini each carry signatures their own way. */
function signaturesOf(message: Fields): string[] {
  const thinking = [...listOf(message.reasoning_details), ...listOf(message.thinking_blocks)];
  const holders = [message, ...listOf(message.tool_calls)];
  return stringsOf(
    ...[...thinking, ...listOf(message.content)].map(({ signature, data }) => signature ?? data),
    ...holders.map(({ extra_content }) => fieldsOf(fieldsOf(extra_content).google).thought_signature),
  );
}

function messageOf(item: Fields): Message {
  const role = ROLES.get(item.role) ?? 'instructions';
  return {
    role,
    texts: role === 'tool' ? [] : textsIn(item.content),
    calls: stringsOf(...listOf(item.tool_calls).map(({ id }) => id)),
    results: stringsOf(item.tool_call_id),
    signatures: role === 'assistant' ? signaturesOf(item) : [],
  };
}

/** Reads a whole response, or one chunk of a stream. Of several choices, only the first is followed. */
function readChoice({ choices, model, usage }: Fields, answer: Answer): Fields | undefined {
  const choice = listOf(choices).find(({ index }) => !index);
  const { texts, calls, signatures } = messageOf({
    ...fieldsOf(choice?.message ?? choice?.delta),
    role: 'assistant',
  });
  for (const text of texts) extendText(answer, text);
  answer.calls.push(...calls);
  answer.signatures.push(...signatures);
  answer.model ??= stringsOf(model)[0];
  answer.usage = usageOf(usage) ?? answer.usage;
  return choice;
}

export const chat: WireFormat = {
  path: '/v1/chat/completions',
  sidePaths: [],
  field: 'messages',
  upstream,
  messageOf,
  caching,
  endUsers,
  withoutThinking(message) {
    const rest = withoutFields(message, 'reasoning_details', 'thinking_blocks');
    return withoutThinkingBlocks(rest) ?? withoutFields(rest, 'content');
  },
  errorEvent: (message) => `data: ${JSON.stringify({ error: { type: 'server_error', message } })}\n\n`,
  insert: (content, insertion) => insertParts('text', content, insertion),

  readEvent(chunk, answer) {
    const reason = readChoice(chunk, answer)?.finish_reason;
    if (reason && reason !== 'error') answer.isComplete = true;
  },

  readResponse(response, answer) {
    const choice = readChoice(response, answer);
    answer.isComplete = choice !== undefined && choice.finish_reason !== 'error';
  },
};

import { fieldOf, itemsOf, type Span, spliced, wholeOf } from '../request/json-spans';
import {
  type Answer,
  type Caching,
  countOf,
  extendText,
  type Fields,
  fieldsOf,
  type Insertion,
  isFields,
  listOf,
  type Message,
  stringsOf,
  textsIn,
  type WireFormat,
  withoutThinkingBlocks,
} from './format';

const MOST_BREAKPOINTS = 4;

function messageOf({ role, content }: Fields): Message {
  const message: Message = {
    role: role === 'user' || role === 'assistant' ? role : 'instructions',
    texts: textsIn(content),
    calls: [],
    results: [],
    signatures: [],
  };
  for (const block of listOf(content)) {
    if (block.type === 'tool_use') message.calls.push(...stringsOf(block.id));
    else if (block.type === 'tool_result') message.results.push(...stringsOf(block.tool_use_id));
    else if (block.type === 'redacted_thinking') message.signatures.push(...stringsOf(block.data));
    else message.signatures.push(...stringsOf(block.signature));
  }
  return message;
}

/** The breakpoints in a list of blocks, and in the blocks that those hold. */
function breakpointsIn(blocks: unknown): Fields[] {
  return listOf(blocks).flatMap(({ content, source, cache_control }) => [
    ...breakpointsIn(content ?? fieldsOf(source).content),
    ...(isFields(cache_control) ? [cache_control] : []),
  ]);
}

function caching({ tools, system, messages, cache_control }: Fields): Caching {
  const before = [...breakpointsIn(tools), ...breakpointsIn(system)];
  const automatic = isFields(cache_control) ? [cache_control] : [];
  const from = (index: number): Fields[] => [...breakpointsIn(listOf(messages).slice(index)), ...automatic];
  const inHistory = from(0);
  return {
    isOn: inHistory.length > 0,
    seconds: inHistory.some(({ ttl }) => ttl === '1h') ? 3600 : 300,
    writeRatio: 1.25,
    breakpointAt(index) {
      if (before.length + inHistory.length >= MOST_BREAKPOINTS) return undefined;
      // A five-minute breakpoint may not come before a one-hour one.
      return { type: 'ephemeral', ...(from(index)[0]?.ttl === '1h' && { ttl: '1h' }) };
    },
  };
}

/**
 * Memory goes before the user's last text, where the client's breakpoint usually is. So it is cached at
 * once, and takes up none of the 20 blocks over which the provider looks back for that breakpoint.
 */
function insert(content: string, { leading, memory }: Insertion): string {
  // A string is shorthand for one text block, and Claude Code flips between the two.
  const list = content.startsWith('"') ? `[{"type":"text","text":${content}}]` : content;
  const blocks = itemsOf(list, wholeOf(list));
  const isOfType = (block: Span, type: string): boolean => {
    const value = fieldOf(list, block, 'type');
    return value !== undefined && JSON.parse(list.slice(value.start, value.end)) === type;
  };
  const before = (block: Span | undefined, added: object[]): [Span, string][] => {
    if (!block) return [];
    const place = { start: block.start, end: block.start };
    return added.map((fields) => [place, `${JSON.stringify({ type: 'text', ...fields })},`]);
  };
  // Tool results must stay first.
  const first = blocks.find((block) => !isOfType(block, 'tool_result'));
  const lastText = blocks.findLast((block) => isOfType(block, 'text'));
  return spliced(list, [
    ...before(
      first,
      leading.map(({ text, cacheControl }) => ({ text, cache_control: cacheControl })),
    ),
    ...before(
      lastText,
      memory.map((text) => ({ text })),
    ),
  ]);
}

/** A stream's last count repeats some of its first, and leaves out others. */
function readUsage(reported: unknown, answer: Answer): void {
  if (!isFields(reported)) return;
  const known = answer.usage ?? { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  const plain = countOf(reported.input_tokens) || known.input - known.cacheRead - known.cacheWrite;
  const cacheRead = countOf(reported.cache_read_input_tokens) || known.cacheRead;
  const cacheWrite = countOf(reported.cache_creation_input_tokens) || known.cacheWrite;
  answer.usage = {
    input: plain + cacheRead + cacheWrite,
    cacheRead,
    cacheWrite,
    cacheWriteHour:
      countOf(fieldsOf(reported.cache_creation).ephemeral_1h_input_tokens) || known.cacheWriteHour,
    output: countOf(reported.output_tokens) || known.output,
  };
}

function readMessage({ content, model, usage }: Fields, answer: Answer): void {
  const { texts, calls, signatures } = messageOf({ content });
  answer.texts.push(...texts);
  answer.calls.push(...calls);
  answer.signatures.push(...signatures);
  answer.model ??= stringsOf(model)[0];
  readUsage(usage, answer);
}

export const anthropic: WireFormat = {
  path: '/v1/messages',
  sidePaths: ['/v1/messages/count_tokens'],
  field: 'messages',
  upstream: (env) => env.SHEAF_ANTHROPIC_URL || 'https://api.anthropic.com',
  messageOf,
  caching,
  insert,
  withoutThinking: withoutThinkingBlocks,
  endUsers: ({ metadata }) => [fieldsOf(metadata).user_id],
  errorEvent: (message) =>
    `event: error\ndata: ${JSON.stringify({ type: 'error', error: { type: 'api_error', message } })}\n\n`,

  readEvent({ type, message, content_block, delta, usage }, answer) {
    if (type === 'message_start') readMessage(fieldsOf(message), answer);
    if (type === 'content_block_start') {
      const block = fieldsOf(content_block);
      if (block.type === 'text') answer.texts.push(stringsOf(block.text).join(''));
      else readMessage({ content: [block] }, answer);
    }
    if (type === 'content_block_delta') {
      extendText(answer, fieldsOf(delta).text);
      answer.signatures.push(...stringsOf(fieldsOf(delta).signature));
    }
    if (type === 'message_delta') readUsage(usage, answer);
    if (type === 'message_stop') answer.isComplete = true;
  },

  readResponse(response, answer) {
    readMessage(response, answer);
    answer.isComplete = Array.isArray(response.content);
  },
};

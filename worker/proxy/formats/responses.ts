import { withoutFields } from '../request/json-spans';
import {
  type Answer,
  type Fields,
  fieldsOf,
  listOf,
  type Message,
  stringsOf,
  textsIn,
  type WireFormat,
} from './format';
import { caching, endUsers, insertParts, upstream, usageOf } from './openai';

function roleOf({ role, type }: Fields): Message['role'] {
  if (role === 'user' || role === 'assistant') return role;
  if (/_(output|response)$/.test(`${type}`)) return 'tool';
  // Anything else, such as Codex's list of tools, is never folded away.
  return /(_call|_request|^reasoning|^compaction|^item_reference)$/.test(`${type}`)
    ? 'assistant'
    : 'instructions';
}

function messageOf(item: Fields): Message {
  const role = roleOf(item);
  const ids = stringsOf(item.call_id);
  // Reasoning that the provider keeps is named by its id, and a reference may stand for some.
  const isOpaque = item.type === 'reasoning' || item.type === 'item_reference';
  return {
    role,
    texts: item.role ? textsIn(item.content) : [],
    calls: role === 'assistant' ? ids : [],
    results: role === 'tool' ? ids : [],
    signatures: stringsOf(item.encrypted_content ?? (isOpaque ? item.id : undefined)),
  };
}

function readItem(item: Fields, answer: Answer): void {
  const { texts, calls, signatures } = messageOf(item);
  answer.texts.push(...texts);
  answer.calls.push(...calls);
  answer.signatures.push(...signatures);
}

function readEnd({ id, model, usage, output, status }: Fields, answer: Answer): void {
  // A stream's last event may repeat its items, or leave them out.
  if (listOf(output).length > 0) Object.assign(answer, { texts: [], calls: [], signatures: [] });
  for (const item of listOf(output)) readItem(item, answer);
  answer.id = stringsOf(id)[0];
  answer.model = stringsOf(model)[0];
  answer.usage = usageOf(usage);
  answer.isComplete = status === undefined || status === 'completed' || status === 'incomplete';
}

function conversationOf({ conversation }: Fields): string | undefined {
  return stringsOf(conversation, fieldsOf(conversation).id)[0];
}

/** An item that keeps its id is refused without the reasoning that led to it. */
function withoutThinking(item: string): string | undefined {
  const { type } = JSON.parse(item);
  if (type === 'reasoning') return undefined;
  return [undefined, 'message', 'function_call', 'custom_tool_call'].includes(type)
    ? withoutFields(item, 'id')
    : item;
}

export const responses: WireFormat = {
  path: '/v1/responses',
  sidePaths: ['/v1/responses/input_tokens', '/v1/responses/compact'],
  field: 'input',
  upstream,
  messageOf,
  caching,
  endUsers,
  withoutThinking,
  insert: (content, insertion) => insertParts('input_text', content, insertion),
  continues: (body) => conversationOf(body) ?? stringsOf(body.previous_response_id)[0],
  continuedAs: (body, { id }) => conversationOf(body) ?? (body.store === false ? undefined : id),

  errorEvent(message) {
    const error = { code: 'server_error', message };
    return `event: error\ndata: ${JSON.stringify({ type: 'error', ...error, error })}\n\n`;
  },

  readEvent({ type, item, response }, answer) {
    if (type === 'response.output_item.done') readItem(fieldsOf(item), answer);
    if (type === 'response.completed' || type === 'response.incomplete') readEnd(fieldsOf(response), answer);
    if (type === 'response.failed') readEnd({ ...fieldsOf(response), status: 'failed' }, answer);
  },

  readResponse: readEnd,
};

import { createHash } from 'node:crypto';
import { countTokens } from '../../core/budget';
import { parseJson } from '../../core/errors';
import { spokenText } from '../../core/transcripts/spoken';
import {
  type Caching,
  type Content,
  type Fields,
  isFields,
  type Message,
  type WireFormat,
} from '../formats/format';

/** A message in which the user said something. */
export interface UserTurn {
  /** Its place among the messages. */
  index: number;
  text: string;
  /** A hash of who is calling, and of the conversation up to and including this message. */
  history: string;
}

/** A request's body, read just far enough to find its turns. */
export interface Conversation {
  format: WireFormat;
  text: string;
  body: Fields;
  /** The messages as they were sent, and as the format reads them. */
  items: Fields[];
  messages: Message[];
  turns: UserTurn[];
  /** The last turns, which the model has not begun to answer. */
  unanswered: UserTurn[];
  model: string;
  caching: Caching;
  isSigned: boolean;
  /** Names the earlier history, when the provider holds it and the request does not. */
  continues?: string;
}

/** Fields that hold no words: ids, marks and encoded bytes. */
const UNCOUNTED =
  /^(type|role|model|status|(\w+_)?id|signature|encrypted_content|cache_control|(file_)?data|image_url)$/;

const shortened = (hex: string): string => hex.slice(0, 32);

export function hashOf(...parts: string[]): string {
  return shortened(createHash('sha256').update(JSON.stringify(parts)).digest('hex'));
}

/** The tokens of the words in a message or a body. Images and other files are not counted. */
export function tokensIn(value: unknown): number {
  let tokens = 0;
  for (const waiting = [value]; waiting.length > 0; ) {
    const next = waiting.pop();
    if (typeof next === 'string') tokens += countTokens(next);
    if (typeof next !== 'object' || next === null) continue;
    for (const [name, field] of Object.entries(next)) {
      if (!UNCOUNTED.test(name)) waiting.push(field);
    }
  }
  return tokens;
}

/** What was said in a message, without what the host or Sheaf put there. */
function spokenIn({ texts }: Pick<Content, 'texts'>): string {
  return spokenText(texts.map((text) => ({ type: 'text', text })));
}

/**
 * Only words and calls go into a history's hash. Between requests, clients move cache marks, turn lists
 * into strings, drop old thinking and put the time in their instructions.
 */
function turnsOf(messages: Message[], seed: string): UserTurn[] {
  const hash = createHash('sha256').update(seed);
  const turns: UserTurn[] = [];
  let unhashed = '';
  for (const [index, message] of messages.entries()) {
    if (message.role === 'instructions') continue;
    for (const part of [...message.texts, ...message.calls])
      unhashed += `${message.role} ${part.length} ${part}`;
    const text = message.role === 'user' ? spokenIn(message) : '';
    if (!text) continue;
    turns.push({ index, text, history: shortened(hash.update(unhashed).copy().digest('hex')) });
    unhashed = '';
  }
  return turns;
}

/** Where the model last spoke. Words that the client puts in its mouth, to start it off, are no answer. */
function lastAnswerIn(messages: Message[]): number {
  const last = messages.at(-1);
  const isPrefill = last?.role === 'assistant' && last.calls.length + last.signatures.length === 0;
  return (isPrefill ? messages.slice(0, -1) : messages).findLastIndex(({ role }) => role === 'assistant');
}

function parsed(bytes: Uint8Array): { text: string; body: unknown } {
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    // No edit could keep bytes that are not UTF-8.
    return { text: '', body: undefined };
  }
  return { text, body: parseJson(text, 'body') };
}

/** Nothing, for JSON that is not of this format. That is for the provider to refuse in its own words. */
export function readConversation(
  format: WireFormat,
  bytes: Uint8Array,
  caller: string[],
): Conversation | undefined {
  const { text, body } = parsed(bytes);
  if (!isFields(body)) return undefined;
  const list = body[format.field];
  const items: unknown = typeof list === 'string' ? [{ role: 'user', content: list }] : list;
  if (!Array.isArray(items) || !items.every(isFields)) return undefined;

  const messages = items.map(format.messageOf);
  const continues = format.continues?.(body);
  const turns = turnsOf(messages, JSON.stringify([...caller, continues]));
  const lastAnswer = lastAnswerIn(messages);
  return {
    format,
    text,
    body,
    items,
    messages,
    turns,
    unanswered: turns.filter(({ index }) => index > lastAnswer),
    model: typeof body.model === 'string' ? body.model : '',
    caching: format.caching(body),
    isSigned: messages.some(({ signatures }) => signatures.length > 0),
    continues,
  };
}

/** What tells an answer to a turn from other answers to the same words. */
export interface Marks {
  signature?: string;
  call?: string;
  text?: string;
}

export function marksOf({ history }: UserTurn, { signatures, calls, texts }: Content): Marks {
  const mark = (value: string | undefined): string | undefined =>
    value ? hashOf(history, value) : undefined;
  return { signature: mark(signatures[0]), call: mark(calls[0]), text: mark(texts.join('').trim()) };
}

/** The marks of the first answer that the history shows for a turn. Nothing if it got none. */
export function marksAfter(
  { messages, turns, unanswered }: Conversation,
  ordinal: number,
): Marks | undefined {
  const turn = turns[ordinal];
  if (!turn || unanswered.includes(turn)) return undefined;
  const following = messages.slice(turn.index, turns[ordinal + 1]?.index);
  const start = following.findIndex(({ role }) => role === 'assistant');
  if (start < 0) return undefined;
  const end = following.findIndex(({ role }, index) => index > start && role !== 'assistant');
  const answer = following.slice(start, end < 0 ? undefined : end);
  return marksOf(turn, {
    texts: answer.flatMap(({ texts }) => texts),
    calls: answer.flatMap(({ calls }) => calls),
    signatures: answer.flatMap(({ signatures }) => signatures),
  });
}

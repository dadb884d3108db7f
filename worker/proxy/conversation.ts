import * as z from 'zod';
import { parseJson, validate } from '../core/errors';
import { digest } from '../core/hash';
import { textsOf } from '../core/transcripts/format';
import { spokenText } from '../core/transcripts/spoken';
import type { WireFormat } from './formats/format';
import { fieldOf, itemsOf } from './json-spans';

const Body = z.object({ messages: z.array(z.object({ role: z.string(), content: z.unknown().optional() })) });

/** A message in which the user said something. */
export interface UserTurn {
  index: number;
  text: string;
  /** A hash of the conversation up to and including this message. */
  history: string;
  answered: boolean;
}

export async function userTurnsOf(body: string): Promise<UserTurn[]> {
  const { messages } = validate(Body, parseJson(body, 'body'), 'body');
  const lastAnswer = messages.findLastIndex(({ role }) => role === 'assistant');
  const turns: UserTurn[] = [];
  let history = '';
  for (const [index, { role, content }] of messages.entries()) {
    // Only the texts count: between requests, clients move cache marks and turn lists into strings.
    history = await digest(history, role, ...textsOf(content));
    const text = role === 'user' ? spokenText(content) : '';
    if (text) turns.push({ index, text, history, answered: index < lastAnswer });
  }
  return turns;
}

/** The body with a text added to each of the given messages, and every other byte as it was. */
export function withInsertions(body: string, format: WireFormat, texts: Map<number, string>): string {
  const messages = texts.size > 0 && fieldOf(body, { start: 0, end: body.length }, 'messages');
  if (!messages) return body;
  let result = '';
  let copied = 0;
  for (const [index, message] of itemsOf(body, messages).entries()) {
    const text = texts.get(index);
    const content = text && fieldOf(body, message, 'content');
    if (!text || !content) continue;
    result += body.slice(copied, content.start) + format.append(body.slice(content.start, content.end), text);
    copied = content.end;
  }
  return result + body.slice(copied);
}

import { holderOf, identityOf } from '../core/identity';
import { toolUseIn } from '../core/transcripts/calls';
import type { ReadingState, Turn } from '../core/transcripts/format';
import { lastKeyOf, withKeys } from '../core/transcripts/keys';
import { turnsIn } from '../core/transcripts/meant';
import { passagesOf } from '../memory/capture';
import { findForgotten } from '../memory/store/read';
import { sessionObject } from '../session/object';
import type { Exchange } from './exchange';
import type { Fields, Message } from './formats/format';
import { type Conversation, hashOf } from './request/conversation';

type Said = Pick<Message, 'role' | 'texts' | 'calls'>;

/**
 * What people and the model said in these messages, and what they did if the messages' `items` are given. Texts
 * among tool calls are a turn each, as they are in a host's transcript. Elsewhere several blocks are one text,
 * cut up by its citations.
 */
export function saidIn(messages: Said[], items: Fields[] = [], state: ReadingState = {}): Turn[] {
  return messages.flatMap(({ role, texts, calls }, index) => {
    if (role === 'instructions') return [];
    const speaker = role === 'user' ? role : 'assistant';
    const groups = calls.length > 0 ? texts.map((text) => [text]) : [texts];
    const utterances = [
      toolUseIn(items[index] ?? {}),
      ...groups.map((group) => ({ content: group.map((text) => ({ type: 'text', text })) })),
    ];
    return utterances.flatMap((utterance) => {
      const { acts, words } = turnsIn({ role: speaker, ...utterance }, state);
      return words.text || words.keyedAs ? [...acts, words] : acts;
    });
  });
}

/** The turns of the messages from `start`. Their results belong to the calls that come just before. */
export function saidFrom({ messages, items }: Conversation, start: number, end?: number): Turn[] {
  const state: ReadingState = {};
  const first = messages.findLastIndex(({ role }, at) => at < start && role !== 'assistant') + 1;
  saidIn(messages.slice(first, start), items.slice(first, start), state);
  return saidIn(messages.slice(start, end), items.slice(start, end), state);
}

/**
 * Hands the session turns that follow the first `start` messages, under the keys that a hook would give them.
 * They are safe once this returns, and with `untilRecallable` they are in the database too.
 */
export async function capture(
  exchange: Exchange,
  start: number,
  said: Turn[],
  { answer = [], untilRecallable = false }: { answer?: Turn[]; untilRecallable?: boolean } = {},
): Promise<void> {
  const { scope, conversation, agent, isAside } = exchange;
  if (agent || isAside) return;
  const { messages, continues } = conversation;
  const follows = await lastKeyOf(saidIn(messages.slice(0, start)));
  const turns = await withKeys([...said, ...answer], follows);
  if (turns.length === 0) return;
  const session = sessionObject(scope.env, scope.space, holderOf(scope), scope.session);
  if (untilRecallable) {
    await session.recordAndWait(identityOf(scope), turns, { event: 'stop' });
    return;
  }
  // Other instructions make another request, whose answer stands by itself.
  const asked = [continues, conversation.body.system, conversation.body.instructions];
  const request = hashOf(
    JSON.stringify([asked, messages.map(({ texts, calls, results }) => [texts, calls, results])]),
  );
  const count = answer.filter(({ text }) => text).length;
  await session.record(identityOf(scope), turns, { answer: { request, follows, count } });
}

/** Those of the turns after the first `start` messages that nobody has had forgotten. The client still sends them. */
export async function dropForgotten(
  { scope, conversation }: Exchange,
  start: number,
  said: Turn[],
): Promise<Turn[]> {
  const turns = await withKeys(said, await lastKeyOf(saidIn(conversation.messages.slice(0, start))));
  const passages = await Promise.all(turns.map((turn) => passagesOf(scope, turn)));
  const forgotten = await findForgotten(
    scope,
    passages.flat().map(({ id }) => id),
  );
  return said.filter((_, index) => !passages[index]?.some(({ id }) => forgotten.has(id)));
}

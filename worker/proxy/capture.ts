import { identityOf } from '../core/identity';
import type { Turn } from '../core/transcripts/format';
import { lastKeyOf, withKeys } from '../core/transcripts/keys';
import { sessionObject } from '../session/object';
import type { Exchange } from './exchange';
import type { Message } from './formats/format';
import { spokenIn } from './request/conversation';

/**
 * What people and the model said in these messages. Texts among tool calls are a turn each, as they are in a
 * host's transcript. Elsewhere several blocks are one text, cut up by its citations.
 */
export function saidIn(messages: Pick<Message, 'role' | 'texts' | 'calls'>[]): Turn[] {
  return messages.flatMap(({ role, texts, calls }) => {
    if (role !== 'user' && role !== 'assistant') return [];
    const groups = calls.length > 0 ? texts.map((text) => [text]) : [texts];
    return groups
      .map((group): Turn => ({ role, text: spokenIn({ texts: group }) }))
      .filter(({ text }) => text);
  });
}

/**
 * Hands the session turns that follow the first `start` messages, under the keys that a hook would give them.
 * They are safe once this returns, and with `untilRecallable` they are in the database too.
 */
export async function capture(
  exchange: Exchange,
  start: number,
  said: Turn[],
  { untilRecallable = false } = {},
): Promise<void> {
  const { scope, conversation, agent, isAside } = exchange;
  if (agent || isAside || said.length === 0) return;
  const turns = await withKeys(said, await lastKeyOf(saidIn(conversation.messages.slice(0, start))));
  const session = sessionObject(scope.env, scope.space, scope.person, scope.session);
  if (untilRecallable) await session.recordAndWait(identityOf(scope), turns, { event: 'stop' });
  else await session.record(identityOf(scope), turns);
}

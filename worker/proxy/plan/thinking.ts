import { attempt, type Exchange } from '../exchange';
import { thinkingMarks } from '../request/thinking';
import { threadsOf } from '../threads/shards';
import type { Thread } from '../threads/threads';
import { type Decision, THREADS_DEADLINE_MS } from './planning';

/**
 * Thinking that was signed over an insertion is rejected once that is forgotten. So the first request after it
 * notes all the thinking so far, and that is left out from then on. Later thinking is signed over the new prefix.
 */
export async function withVoidThinking(
  exchange: Exchange,
  thread: Thread,
  decision: Decision,
): Promise<Decision> {
  const { plan, step = thread.last, stored } = decision;
  const since = plan.additions.reduce((latest, { forgottenAt = 0 }) => Math.max(latest, forgottenAt), 0);
  if (since <= (plan.voidThinking?.since ?? 0)) return decision;
  const { scope, conversation, degraded, isAside } = exchange;
  const marks = new Set([
    ...(plan.voidThinking?.marks ?? []),
    ...conversation.messages.flatMap(thinkingMarks),
  ]);
  const voidThinking = { since, marks: [...marks] };
  if (step && !isAside) {
    await stored;
    await attempt(degraded, 'threads', THREADS_DEADLINE_MS, async () =>
      threadsOf(scope.env, scope).voidThinking(step.id, voidThinking),
    );
  }
  return { ...decision, plan: { ...plan, voidThinking } };
}

import { countTokens } from '../../core/budget';
import { enter } from '../../ledger/entries';
import { weighSources } from '../../ledger/sources';
import { capture, saidFrom, saidIn } from '../capture';
import type { Exchange } from '../exchange';
import { type Answer, stringsOf } from '../formats/format';
import { continuationMark, type Decision } from '../plan/planning';
import { marksAfter, marksOf } from '../request/conversation';
import { threadsOf } from '../threads/shards';
import { measure } from './measure';

/** What the next request will know this thread by. */
function marksFor({ scope, conversation }: Exchange, answer: Answer): string[] {
  const { turns, unanswered, format, body } = conversation;
  const fresh = unanswered.at(-1);
  const marks = fresh ? marksOf(fresh, answer) : marksAfter(conversation, turns.length - 1);
  const name = format.continuedAs?.(body, answer);
  return stringsOf(...Object.values(marks ?? {}), name && continuationMark(scope, name));
}

function captureAnswer(exchange: Exchange, { texts, calls }: Answer): Promise<void> {
  const { conversation } = exchange;
  const { messages, unanswered } = conversation;
  const end = unanswered[0]?.index ?? messages.length;
  // Tool results and slash commands lie between the last answer and the first turn that waits for one.
  const start = messages.findLastIndex(({ role }, at) => at < end && role === 'assistant') + 1;
  const answer = saidIn([{ role: 'assistant', texts, calls }]);
  return capture(exchange, start, saidFrom(conversation, start), { answer });
}

async function creditRecalls({ scope }: Exchange, { recalled }: Decision): Promise<void> {
  for (const { text, memories } of recalled) {
    const sources = await weighSources(scope, memories);
    await enter(scope, [{ line: 'memory', requests: 1, actual: countTokens(text), sources }]);
  }
}

/** Records a request that the provider took. One that was cut short is paid for, but its words are not kept. */
export async function record(exchange: Exchange, decision: Decision, answer: Answer): Promise<void> {
  const { scope, mode } = exchange;
  const { step, stored } = decision;
  const measured = mode === 'off' ? undefined : await measure(exchange, decision, answer);
  const keepStep = async (): Promise<void> => {
    await stored;
    if (!step || !answer.isComplete) return;
    await threadsOf(scope.env, scope).answer(step.id, marksFor(exchange, answer), measured?.traffic);
  };
  if (!measured) return keepStep();

  const outcomes = await Promise.allSettled([
    keepStep(),
    enter(scope, [measured.entry]),
    creditRecalls(exchange, decision),
    answer.isComplete && captureAnswer(exchange, answer),
  ]);
  const failed = outcomes.find((outcome) => outcome.status === 'rejected');
  if (failed) throw failed.reason;
}

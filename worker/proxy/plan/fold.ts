import { countTokens } from '../../core/budget';
import { enter, spendEntry } from '../../ledger/entries';
import { summarise } from '../../memory/summaries/summarise';
import { capture, dropForgotten, saidFrom } from '../capture';
import { attempt, deadlineOf, type Exchange, hasLapsed } from '../exchange';
import type { Message } from '../formats/format';
import { type Conversation, tokensIn, type UserTurn } from '../request/conversation';
import { type Addition, type Plan, tokensOf } from '../threads/step';
import { isFoldDue } from './fold-costs';
import { lookUpRatios } from './ratios';

/** The latest user turns that stay whole, the new one included. */
const KEPT_TURNS = 5;
/** The fewest turns in a fold, so that the prefix holds for a while even where folding is free. */
const STEP_TURNS = 6;
const SUMMARY_TOKENS = 300;
const SHORTEST_CACHED_TOKENS = 1024;
/** What the summariser's instructions add to each call. */
const INSTRUCTION_TOKENS = 300;
const DEADLINE_MS = 20_000;

const OPENING = '<sheaf-summary>The earlier turns of this conversation, summarised:\n';
const CLOSING = '\n</sheaf-summary>';

/** Whether every tool result from `index` on has its call there too. */
function keepsPairs(messages: Message[], index: number): boolean {
  const kept = messages.slice(index);
  const calls = new Set(kept.flatMap((message) => message.calls));
  return kept.every(({ results }) => results.every((id) => calls.has(id)));
}

/** The turns to fold, and the first to keep. At least `leastTokens` stay. */
function nextCut(
  { turns, messages, items }: Conversation,
  { keptFrom }: Plan,
  leastTokens: number,
): { folded: UserTurn[]; kept: UserTurn } | undefined {
  const live = turns.slice(
    Math.max(
      turns.findIndex(({ history }) => history === keptFrom),
      0,
    ),
  );
  const kept = live
    .slice(STEP_TURNS, 1 - KEPT_TURNS)
    .findLast(({ index }) => keepsPairs(messages, index) && tokensIn(items.slice(index)) >= leastTokens);
  return kept && { folded: live.slice(0, live.indexOf(kept)), kept };
}

async function nextPlan(exchange: Exchange, plan: Plan): Promise<Plan | undefined> {
  const { scope, conversation } = exchange;
  const { items, messages } = conversation;
  const ratios = await lookUpRatios(exchange);
  // A prompt too short to be cached costs more than a cached one five times its length.
  const cut = nextCut(conversation, plan, ratios.read < 1 ? SHORTEST_CACHED_TOKENS - SUMMARY_TOKENS / 2 : 0);
  if (!cut) return undefined;
  const [start, end] = [cut.folded[0]?.index ?? 0, cut.kept.index];
  // Memory that went with older turns has done its work, and can be recalled again.
  const isSpent = ({ history }: Addition): boolean => history !== conversation.turns.at(-2)?.history;
  const documents = plan.additions.filter(({ pin }) => pin);
  const dropped = plan.additions.filter((addition) => !addition.pin && isSpent(addition));
  const staying = plan.additions.filter((addition) => !addition.pin && !isSpent(addition));
  const previous =
    dropped.find(({ kind }) => kind === 'summary')?.text.slice(OPENING.length, -CLOSING.length) ?? '';
  const said = saidFrom(conversation, start, end);
  const foldedTokens = tokensIn(
    items.slice(start, end).filter((_, at) => messages[start + at]?.role !== 'instructions'),
  );
  // A document at the very front keeps its place, and with it its cache.
  const moved = documents.filter(({ history }) => history !== cut.folded[0]?.history);

  const sizes = {
    removed: foldedTokens + tokensOf(dropped),
    summarised: tokensIn([said.map(({ text }) => text), previous]) + INSTRUCTION_TOKENS,
    summary: SUMMARY_TOKENS,
    kept: hasLapsed(exchange) ? 0 : tokensIn(items.slice(end)) + tokensOf([...staying, ...moved]),
    requests: messages.slice(start, end).filter(({ role }) => role === 'user' || role === 'tool').length,
  };
  if (!isFoldDue(sizes, ratios)) return undefined;

  // Turns from before the thread came through the proxy are not stored yet, and must stay retrievable.
  await attempt(exchange.degraded, 'memory', deadlineOf(scope.env), () =>
    capture(exchange, start, said, { untilRecallable: true }),
  );
  const kept = await attempt(exchange.degraded, 'memory', deadlineOf(scope.env), () =>
    dropForgotten(exchange, start, said),
  );
  const summary = await summarise(scope, kept ?? said, previous, SUMMARY_TOKENS, {
    onSpend: async (spend) => enter(scope, [await spendEntry(scope, 'proxy', spend)]),
  });
  const { history } = cut.kept;
  const text = OPENING + summary.text + CLOSING;
  return {
    ...plan,
    keptFrom: history,
    foldedTokens: plan.foldedTokens + foldedTokens,
    additions: [
      ...documents.map((document) => ({ ...document, history })),
      { kind: 'summary', history, text, tokens: countTokens(text) },
      ...staying,
    ],
  };
}

/** The plan with the older turns folded into its summary, if that is now the cheaper way to go on. */
export function folded(exchange: Exchange, plan: Plan): Promise<Plan | undefined> {
  return attempt(exchange.degraded, 'summary', DEADLINE_MS, () => nextPlan(exchange, plan));
}

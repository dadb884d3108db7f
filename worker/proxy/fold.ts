import { countTokens } from '../core/budget';
import { enter, spendEntry } from '../ledger/entries';
import { ratesOf } from '../ledger/prices';
import { summarise, summariserOf } from '../memory/summaries/summarise';
import { capture, saidIn } from './capture';
import { type Conversation, tokensIn, type UserTurn } from './conversation';
import { attempt, DATABASE_DEADLINE_MS, type Exchange, hasLapsed } from './exchange';
import { isFoldDue, type Ratios } from './fold-costs';
import type { Message } from './formats/format';
import { type Addition, type Plan, tokensOf } from './threads/step';

/** The latest user turns that stay whole, the new one included. */
const KEPT_TURNS = 5;
/** The fewest turns in a fold, so that the prefix holds for a while even where folding is free. */
const STEP_TURNS = 6;
const SUMMARY_TOKENS = 400;
/** What the summariser's instructions add to each call. */
const INSTRUCTION_TOKENS = 300;
const DEADLINE_MS = 20_000;

/** For a model that the table lacks. These favour leaving the history alone. */
const USUAL_READ_RATIO = 0.1;
const USUAL_OUTPUT_RATIO = 5;

const OPENING = '<sheaf-summary>The earlier turns of this conversation, summarised:\n';
const CLOSING = '\n</sheaf-summary>';

/** Whether every tool result from `index` on has its call there too. */
function keepsPairs(messages: Message[], index: number): boolean {
  const kept = messages.slice(index);
  const calls = new Set(kept.flatMap((message) => message.calls));
  return kept.every(({ results }) => results.every((id) => calls.has(id)));
}

/** The turns to fold, and the first to keep. */
function nextCut(
  { turns, messages }: Conversation,
  { keptFrom }: Plan,
): { folded: UserTurn[]; kept: UserTurn } | undefined {
  const live = turns.slice(
    Math.max(
      turns.findIndex(({ history }) => history === keptFrom),
      0,
    ),
  );
  const kept = live.slice(STEP_TURNS, 1 - KEPT_TURNS).findLast(({ index }) => keepsPairs(messages, index));
  return kept && { folded: live.slice(0, live.indexOf(kept)), kept };
}

async function ratiosOf({ scope, conversation, previous }: Exchange): Promise<Ratios> {
  const { model, caching } = conversation;
  const rates = await ratesOf(model);
  const base = rates?.input || undefined;
  const against = (rate: number | undefined, usual: number): number =>
    base && rate !== undefined ? rate / base : usual;
  const isCached =
    caching.isOn && (previous?.isCached ?? (rates === undefined || rates.cacheRead !== undefined));
  const write = against(
    caching.seconds === 3600 ? rates?.cacheWriteHour : rates?.cacheWrite,
    caching.writeRatio,
  );
  const summariser = summariserOf(scope.env);
  const summariserRates = summariser && (await ratesOf(summariser.name));
  return {
    read: isCached ? against(rates?.cacheRead, USUAL_READ_RATIO) : 1,
    write: isCached ? write : 1,
    summariserInput: summariser ? against(summariserRates?.input, 1) : 0,
    summariserOutput: summariser ? against(summariserRates?.output, USUAL_OUTPUT_RATIO) : 0,
  };
}

async function nextPlan(exchange: Exchange, plan: Plan): Promise<Plan | undefined> {
  const { scope, conversation } = exchange;
  const { items, messages } = conversation;
  const cut = nextCut(conversation, plan);
  if (!cut) return undefined;
  const [start, end] = [cut.folded[0]?.index ?? 0, cut.kept.index];
  const isFolded = ({ history }: Addition): boolean => cut.folded.some((turn) => turn.history === history);
  const documents = plan.additions.filter(({ pin }) => pin);
  const dropped = plan.additions.filter((addition) => !addition.pin && isFolded(addition));
  const staying = plan.additions.filter((addition) => !addition.pin && !isFolded(addition));
  const previous =
    dropped.find(({ kind }) => kind === 'summary')?.text.slice(OPENING.length, -CLOSING.length) ?? '';
  const said = saidIn(messages.slice(start, end));
  const foldedTokens = tokensIn(
    items.slice(start, end).filter((_, at) => messages[start + at]?.role !== 'instructions'),
  );
  // A document at the very front keeps its place, and with it its cache.
  const moved = documents.filter(({ history }) => history !== cut.folded[0]?.history);

  const sizes = {
    removed: foldedTokens + tokensOf(dropped),
    summarised: tokensIn([said, previous]) + INSTRUCTION_TOKENS,
    summary: SUMMARY_TOKENS,
    kept: hasLapsed(exchange) ? 0 : tokensIn(items.slice(end)) + tokensOf([...staying, ...moved]),
    requests: messages.slice(start, end).filter(({ role }) => role === 'user' || role === 'tool').length,
  };
  if (!isFoldDue(sizes, await ratiosOf(exchange))) return undefined;

  // Turns from before the thread came through the proxy are not stored yet, and must stay retrievable.
  await attempt(exchange.degraded, 'memory', DATABASE_DEADLINE_MS, () =>
    capture(exchange, start, said, { untilRecallable: true }),
  );
  const summary = await summarise(scope, said, previous, SUMMARY_TOKENS, {
    onSpend: async (spend) => enter(scope, [await spendEntry('proxy', spend)]),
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

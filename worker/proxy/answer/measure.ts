import { costOf, type Usage } from '../../ledger/prices';
import type { Entry } from '../../project/book';
import { type Exchange, fetchRates, hasLapsed } from '../exchange';
import type { Answer } from '../formats/format';
import type { Decision } from '../plan/planning';
import { tokensIn } from '../request/conversation';
import { type Plan, type Traffic, tokensOf } from '../threads/step';

/** The shortest prompt that a provider caches is between 1,024 tokens and this, by model. */
const SURELY_CACHEABLE_TOKENS = 4096;

/** What the client sent, less what is forwarded. Insertions make it negative. */
export function tokensSaved({ foldedTokens, additions }: Plan): number {
  return foldedTokens - tokensOf(additions);
}

/** How a request stands to the one before it in its thread. */
interface Change {
  sent: number;
  /** What the client added. */
  grown: number;
  /** What the proxy added. */
  inserted: number;
  /** Whether the provider should still hold what the client sent before. */
  isWarm: boolean;
  /** The pinned documents that ride whole. */
  pinned: number;
  brokePrefix: boolean;
}

function changeOf(exchange: Exchange, { plan, step }: Decision): Change {
  const { conversation, previous } = exchange;
  const { body, items, text, unanswered, caching, continues } = conversation;
  const hasGrown =
    previous && !continues && previous.messages <= items.length && previous.characters <= text.length;
  const grown = tokensIn(hasGrown ? items.slice(previous.messages) : body);
  const fresh = unanswered.at(-1)?.history;
  return {
    sent: grown + (hasGrown ? previous.tokens : 0),
    grown,
    inserted: tokensOf(plan.additions.filter(({ history }) => history === fresh)),
    isWarm: caching.isOn && previous !== undefined && previous.isCached !== false && !hasLapsed(exchange),
    pinned: tokensOf(plan.additions.filter(({ pin }) => pin)),
    brokePrefix: fresh !== undefined && step?.rewrites === true,
  };
}

/** For the money alone, where the provider reported nothing. */
function estimatedUsage(
  answer: Answer,
  forwarded: number,
  { isWarm, brokePrefix, grown, inserted }: Change,
): Usage {
  const cacheRead = isWarm && !brokePrefix ? Math.max(forwarded - grown - inserted, 0) : 0;
  return { input: forwarded, cacheRead, cacheWrite: 0, output: tokensIn(answer.texts) };
}

/** What the provider would have counted for the request as the client sent it. A fold's lost cache counts against us. */
function directUsage(usage: Usage, saved: number, change: Change, isCached: boolean): Usage {
  const input = Math.max(usage.input + saved, 0);
  const within = (tokens: number): number => Math.min(Math.max(tokens, 0), input);
  if (!isCached) {
    // The client may still cache its instructions. Only a pinned document's share of the cache is our doing.
    const ourRead = usage.cacheRead >= change.pinned ? change.pinned : 0;
    const cacheWrite = within(usage.cacheWrite - (change.pinned - ourRead));
    const cacheWriteHour = Math.min(usage.cacheWriteHour ?? 0, cacheWrite);
    return { ...usage, input, cacheRead: within(usage.cacheRead - ourRead), cacheWrite, cacheWriteHour };
  }
  const keptRead = usage.cacheRead > 0 ? usage.cacheRead + saved + change.inserted : 0;
  const cacheRead = within(change.brokePrefix && change.isWarm ? input - change.grown : keptRead);
  const plain = usage.input - usage.cacheRead - usage.cacheWrite;
  const cacheWrite = usage.cacheWrite > 0 ? within(input - cacheRead - plain) : 0;
  const cacheWriteHour =
    usage.cacheWrite > 0 ? (cacheWrite * (usage.cacheWriteHour ?? 0)) / usage.cacheWrite : 0;
  return { input, cacheRead, cacheWrite, cacheWriteHour, output: usage.output };
}

function isCachedAfter(
  { previous }: Exchange,
  usage: Usage | undefined,
  change: Change,
): boolean | undefined {
  if (usage && usage.cacheRead + usage.cacheWrite > 0) return true;
  const before = (usage?.input ?? 0) - change.grown - change.inserted;
  const hadTheChance = change.isWarm && !change.brokePrefix && before >= SURELY_CACHEABLE_TOKENS;
  // One miss does not undo a hit: a cache that is spread over machines misses now and then.
  return previous?.isCached ?? (hadTheChance ? false : undefined);
}

/** The ledger's entry for a request, and what the thread keeps of it for the next. */
export async function measure(
  exchange: Exchange,
  decision: Decision,
  answer: Answer,
): Promise<{ entry: Entry; traffic: Traffic }> {
  const { conversation } = exchange;
  const { items, text, caching } = conversation;
  const change = changeOf(exchange, decision);
  const saved = tokensSaved(decision.plan);
  const forwarded = Math.max(change.sent - saved, 0);
  const usage = answer.usage ?? estimatedUsage(answer, forwarded, change);
  const model = (conversation.model || answer.model || '').slice(0, 200);
  const rates = await fetchRates(exchange, model, usage.input);
  const paidUsd = rates ? costOf(usage, rates) : 0;
  const direct = directUsage(usage, saved, change, caching.isOn);
  const directRates = await fetchRates(exchange, model, direct.input);
  const isChanged = decision.plan.additions.length > 0 || change.brokePrefix;
  const entry: Entry = {
    line: 'proxy',
    model,
    requests: 1,
    estimatedRequests: Number(answer.usage === undefined),
    unpricedRequests: Number(rates === undefined),
    estimatedPrices: rates?.like ? 1 : 0,
    baseline: change.sent,
    actual: forwarded,
    ...answer.usage,
    paidUsd,
    savedUsd: directRates && isChanged ? costOf(direct, directRates) - paidUsd : 0,
  };
  const isCached = isCachedAfter(exchange, answer.usage, change);
  const size = { messages: items.length, characters: text.length, tokens: change.sent };
  return { entry, traffic: { at: Date.now(), ...size, isCached } };
}

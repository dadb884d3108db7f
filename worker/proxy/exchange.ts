import type { SessionScope } from '../access/scope';
import type { ProjectSettings } from '../core/project-settings';
import type { Mode } from '../core/proxy';
import { fetchPrices } from '../ledger/entries';
import { findRates, type Rates } from '../ledger/prices';
import type { Found } from '../memory/search/search';
import type { Env } from '../platform/env';
import { logFailure } from '../platform/log';
import type { Conversation } from './request/conversation';
import type { Origin } from './request/origin';
import type { Traffic } from './threads/step';

const RECALL_SECONDS = 3;

/** How long a request waits for the database. */
export function deadlineOf(env: Env): number {
  return (Number(env.SHEAF_RECALL_SECONDS) || RECALL_SECONDS) * 1000;
}

/** The parts that a request can go without. The response names those that failed. */
export type Degradable = 'memory' | 'embedder' | 'documents' | 'summary' | 'threads';

/** One request on its way through the proxy. */
export interface Exchange extends Origin {
  scope: SessionScope;
  conversation: Conversation;
  mode: Mode;
  /** The thread's request before this one. */
  previous?: Traffic;
  /** The search for the new turn, if it is already under way. */
  found?: Promise<Found>;
  /** The prices that the project gave, once they have been read. */
  prices?: ProjectSettings['prices'];
  degraded: Set<Degradable>;
}

/** What `work` gives within `milliseconds`. When it fails or is late, the request goes on without it. */
export async function attempt<Result>(
  degraded: Set<Degradable>,
  part: Degradable,
  milliseconds: number,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  const { promise: deadline, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error(`no answer in ${milliseconds} ms`)), milliseconds);
  try {
    return await Promise.race([work(), deadline]);
  } catch (error) {
    logFailure(`proxy.${part}`, error);
    degraded.add(part);
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

/** What a model costs in this request's project. */
export async function fetchRates(
  exchange: Exchange,
  model: string,
  inputTokens?: number,
): Promise<Rates | undefined> {
  if (exchange.prices === undefined) exchange.prices = await fetchPrices(exchange.scope);
  return findRates(exchange.prices, model, inputTokens);
}

/** Whether the provider has had time to drop this thread from its cache. */
export function hasLapsed({ scope, conversation, previous }: Exchange): boolean {
  const seconds = Number(scope.env.SHEAF_CACHE_SECONDS) || conversation.caching.seconds;
  return previous !== undefined && Date.now() - previous.at > seconds * 1000;
}

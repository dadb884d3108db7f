import { lookUpRates } from '../../ledger/prices';
import { summariserOf } from '../../memory/summaries/summarise';
import { type Exchange, fetchRates } from '../exchange';
import type { CacheRatios, Ratios } from './fold-costs';

/** For a model that the table lacks. These favour leaving the history alone. */
const USUAL_READ_RATIO = 0.1;
const USUAL_OUTPUT_RATIO = 5;

/** An unknown model is taken to have a cache until its usage shows that it has none. */
export async function hasCache({ conversation, previous }: Exchange): Promise<boolean> {
  // Only the list can say that there is none: a given price may just leave it out.
  const rates = await lookUpRates(conversation.model);
  return previous?.isCached ?? (rates === undefined || rates.cacheRead !== undefined);
}

/** `rate` against the price of plain input, or `usual` where either is unknown. */
function against(base: number | undefined, rate: number | undefined, usual: number): number {
  return base && rate !== undefined ? rate / base : usual;
}

/** What sending costs in this thread. */
export async function lookUpCacheRatios(exchange: Exchange): Promise<CacheRatios> {
  const { model, caching } = exchange.conversation;
  if (!caching.isOn || !(await hasCache(exchange))) return { read: 1, write: 1 };
  const rates = await fetchRates(exchange, model);
  const write = caching.seconds === 3600 ? rates?.cacheWriteHour : rates?.cacheWrite;
  return {
    read: against(rates?.input, rates?.cacheRead, USUAL_READ_RATIO),
    write: against(rates?.input, write, caching.writeRatio),
  };
}

/** What sending and summarising cost in this thread. Throws when the summariser's setting is wrong. */
export async function lookUpRatios(exchange: Exchange): Promise<Ratios> {
  const sending = await lookUpCacheRatios(exchange);
  const summariser = summariserOf(exchange.scope.env);
  if (!summariser) return { ...sending, summariserInput: 0, summariserOutput: 0 };
  const base = (await fetchRates(exchange, exchange.conversation.model))?.input;
  const rates = await fetchRates(exchange, summariser.name);
  return {
    ...sending,
    summariserInput: against(base, rates?.input, 1),
    summariserOutput: against(base, rates?.output, USUAL_OUTPUT_RATIO),
  };
}

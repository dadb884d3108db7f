import { ratesOf } from '../ledger/prices';
import { summariserOf } from '../memory/summaries/summarise';
import type { Exchange } from './exchange';
import type { Ratios } from './fold-costs';

/** For a model that the table lacks. These favour leaving the history alone. */
const USUAL_READ_RATIO = 0.1;
const USUAL_OUTPUT_RATIO = 5;

/** An unknown model is taken to have a cache until its usage shows that it has none. */
export async function hasCache({ conversation, previous }: Exchange): Promise<boolean> {
  const rates = await ratesOf(conversation.model);
  return previous?.isCached ?? (rates === undefined || rates.cacheRead !== undefined);
}

/** What sending and summarising cost in this thread. */
export async function ratiosOf(exchange: Exchange): Promise<Ratios> {
  const { scope, conversation } = exchange;
  const { model, caching } = conversation;
  const rates = await ratesOf(model);
  const base = rates?.input || undefined;
  const against = (rate: number | undefined, usual: number): number =>
    base && rate !== undefined ? rate / base : usual;
  const isCached = caching.isOn && (await hasCache(exchange));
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

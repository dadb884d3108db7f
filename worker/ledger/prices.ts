import type { ModelPrice } from '@pydantic/genai-prices';

/** A provider's count of one request. `input` is the whole prompt, cached parts included. */
export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWriteHour?: number;
  output: number;
}

/** Dollars a token. */
export interface Rates {
  input: number;
  /** Missing where the provider has no cache for the model. */
  cacheRead?: number;
  cacheWrite: number;
  cacheWriteHour: number;
  output: number;
}

function rateOf(price: ModelPrice[string], inputTokens: number): number | undefined {
  if (price === undefined) return undefined;
  if (typeof price === 'number') return price / 1e6;
  return (price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base) / 1e6;
}

/** The list prices of `model` or `provider/model`, for a prompt of this size. Nothing for an unknown model. */
export async function lookUpRates(model: string, inputTokens = 0): Promise<Rates | undefined> {
  // The table is a megabyte, and most requests never need it.
  const { calcPrice } = await import('@pydantic/genai-prices');
  const bare = model.slice(model.indexOf('/') + 1);
  const prices = (calcPrice({}, model) ?? calcPrice({}, bare))?.model_price;
  const rate = (key: string): number | undefined => rateOf(prices?.[`${key}_mtok`], inputTokens);
  const input = rate('input');
  if (input === undefined) return undefined;
  const cacheWrite = rate('cache_write') ?? input;
  return {
    input,
    cacheRead: rate('cache_read'),
    cacheWrite,
    cacheWriteHour: rate('cache_write_1h') ?? cacheWrite,
    output: rate('output') ?? 0,
  };
}

export function costOf(
  { input, cacheRead, cacheWrite, cacheWriteHour = 0, output }: Usage,
  rates: Rates,
): number {
  return (
    Math.max(input - cacheRead - cacheWrite, 0) * rates.input +
    cacheRead * (rates.cacheRead ?? rates.input) +
    (cacheWrite - cacheWriteHour) * rates.cacheWrite +
    cacheWriteHour * rates.cacheWriteHour +
    output * rates.output
  );
}

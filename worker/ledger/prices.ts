import type { ModelPrice } from '@pydantic/genai-prices';
import type { Price, ProjectSettings } from '../core/project-settings';
import { nearestVersion } from './families';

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
  /** The other version whose prices these are, when they are only an estimate. */
  like?: string;
}

function rateOf(price: ModelPrice[string], inputTokens: number): number | undefined {
  if (price === undefined) return undefined;
  if (typeof price === 'number') return price / 1e6;
  return (price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base) / 1e6;
}

const bareName = (model: string): string => model.slice(model.indexOf('/') + 1);

/** The list prices of `model` or `provider/model`, for a prompt of this size. Nothing for an unknown model. */
export async function lookUpRates(model: string, inputTokens = 0): Promise<Rates | undefined> {
  // The table is a megabyte, and most requests never need it.
  const { calcPrice } = await import('@pydantic/genai-prices');
  const prices = (calcPrice({}, model) ?? calcPrice({}, bareName(model)))?.model_price;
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

async function estimateRates(model: string, inputTokens: number): Promise<Rates | undefined> {
  const { findProvider } = await import('@pydantic/genai-prices');
  const known = findProvider({ modelId: bareName(model) })?.models.map(({ id }) => id) ?? [];
  const like = nearestVersion(model, known);
  const rates = like && (await lookUpRates(like, inputTokens));
  return rates ? { ...rates, like } : undefined;
}

/** A cache price that was left out stands to the input's as it does in `usual`. */
function ratesAt(price: Price, usual: Rates | undefined): Rates {
  const input = price.input / 1e6;
  const cacheRate = (kind: 'cacheRead' | 'cacheWrite' | 'cacheWriteHour'): number | undefined => {
    if (price[kind] !== undefined) return price[kind] / 1e6;
    return usual?.input && usual[kind] !== undefined ? (usual[kind] / usual.input) * input : undefined;
  };
  const cacheWrite = cacheRate('cacheWrite') ?? input;
  const cacheWriteHour = cacheRate('cacheWriteHour') ?? cacheWrite;
  return { input, cacheRead: cacheRate('cacheRead'), cacheWrite, cacheWriteHour, output: price.output / 1e6 };
}

/** The prices that a project gave for a model, else its list prices, else those of its nearest version. */
export async function findRates(
  given: ProjectSettings['prices'],
  model: string,
  inputTokens = 0,
): Promise<Rates | undefined> {
  const usual = (await lookUpRates(model, inputTokens)) ?? (await estimateRates(model, inputTokens));
  const prices = new Map(Object.entries(given ?? {}));
  const price = prices.get(model) ?? prices.get(bareName(model));
  return price ? ratesAt(price, usual) : usual;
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

import { InvalidArgumentError } from 'commander';
import type { Price, ProjectSettings } from '../../worker/core/project-settings';

/** A model with its price, or with nothing to go back to the list price. */
export type PriceChange = [model: string, price: Price | undefined];

const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite', 'cacheWriteHour'] as const;

/** Reads one `--price`, after those before it. */
export function priceChanges(text: string, earlier: PriceChange[] = []): PriceChange[] {
  const [, model, given = ''] = /^\s*(\S+?)\s*=\s*(.*?)\s*$/.exec(text) ?? [];
  if (model && given === 'default') return [...earlier, [model, undefined]];
  const amounts = given.split(/\s*,\s*/);
  const areAmounts = amounts.every((amount) => /^(\d+|\d*\.\d+)$/.test(amount));
  if (!model || !areAmounts || amounts.length < 2 || amounts.length > KINDS.length) {
    throw new InvalidArgumentError(
      'Give MODEL=INPUT,OUTPUT in dollars for a million tokens, as in my-model=3,15. The prices of a cache read, a write and an hour-long write may follow.',
    );
  }
  const price = Object.fromEntries(amounts.map((amount, index) => [KINDS[index], Number(amount)]));
  return [...earlier, [model, price as Price]];
}

export function withPrices(
  prices: ProjectSettings['prices'],
  changes: PriceChange[],
): ProjectSettings['prices'] {
  const kept = [...new Map([...Object.entries(prices ?? {}), ...changes])].flatMap(([model, price]) =>
    price ? [[model, price]] : [],
  );
  return kept.length > 0 ? Object.fromEntries(kept) : null;
}

export function describePrices(prices: ProjectSettings['prices']): string {
  const given = Object.entries(prices ?? {}).map(
    ([model, price]) => `${model}=${KINDS.flatMap((kind) => price[kind] ?? []).join()}`,
  );
  return given.join(' ') || 'list prices';
}

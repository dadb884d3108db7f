import { countTokens } from './tokens';

export { countTokens };

export function fits(text: string, budget: number): boolean {
  return countTokens(text, budget) <= budget;
}

/** The largest count from 0 to `most` that `isFitting` accepts, given that it accepts all smaller ones. */
export function largestFitting(most: number, isFitting: (count: number) => boolean): number {
  if (isFitting(most)) return most;
  let low = 0;
  let high = most;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (isFitting(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** `text`, or as much of its start as fits in `budget` tokens with an ellipsis. */
export function clip(text: string, budget: number): string {
  if (fits(text, budget)) return text;
  const startOf = (length: number): string => `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`;
  // No token is longer than 128 bytes.
  const most = Math.min(text.length, Math.max(budget, 0) * 128);
  return startOf(largestFitting(most, (length) => fits(startOf(length), budget)));
}

/**
 * Joins as many leading `lines` as fit in `budget` tokens. When some are left out, the text ends with
 * `more(count)`, which says so and names the call that gets them.
 */
export function fitLines(lines: string[], budget: number, more: (leftOut: number) => string): string {
  const textOf = (count: number): string =>
    (count === lines.length ? lines : [...lines.slice(0, count), more(lines.length - count)]).join('\n');
  return textOf(largestFitting(lines.length, (count) => fits(textOf(count), budget)));
}

/** The last guard on a reply. It keeps the last line, which says how to get more, and cuts before it. */
export function withinBudget(text: string, budget: number): string {
  if (fits(text, budget)) return text;
  const split = text.lastIndexOf('\n');
  const ending = text.slice(split);
  const room = split < 0 ? 0 : budget - countTokens(ending, budget);
  const kept = room > budget / 2 ? clip(text.slice(0, split), room - 1) + ending : text;
  return clip(kept, budget);
}

import type { Evidence } from './evidence';

/** The relevance that the best memory needs for anything to be returned: when asked, and when not. */
export const RELEVANT = { asked: 1, unasked: 1.15 };

/** In a long prompt no memory covers much, so this much rarity in common counts as covering it all. */
const AMPLE_RARITY = 5;

/**
 * How surely a memory is about the query's subject, with 1 at the threshold. Unlike a rank it does not
 * depend on the other candidates, so it can say that none of them will do.
 */
export function relevanceOf({ meaning, coverage, rarity }: Evidence): number {
  const words = Math.min(1, Math.max(coverage, rarity / AMPLE_RARITY));
  if (meaning === undefined) return words / 0.3;
  return Math.max(words / 0.8, (meaning + 0.35 * words) / 0.42);
}

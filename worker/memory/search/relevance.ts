import type { Evidence } from './evidence';
import type { Ranked } from './ranking';

/**
 * The relevance that the best memory needs, and then a passage and any other. A passage needs less, because
 * a turn in a conversation seldom names its subject. None may score further below the best than `scoreRange`.
 */
const ASKED = { best: 1, passage: 0.5, other: 0.9, scoreRange: 11 };
const UNASKED = { best: 1.2, passage: 1, other: 1.1, scoreRange: 6 };

/** In a long prompt no memory covers much, so this much rarity in common counts as covering it all. */
const AMPLE_RARITY = 5;

/** What is just enough in a project of a thousand memories. */
const ENOUGH = { wordsWithoutVectors: 0.34, words: 0.66, meaning: 0.44 };
const WORDS_AS_MEANING = 0.35;

/**
 * How surely a memory is about the query's subject, with 1 at the threshold. Unlike a rank it does not
 * depend on the other candidates, so it can say that none of them will do.
 */
export function relevanceOf({ meaning, coverage, rarity, among }: Evidence): number {
  const words = Math.min(1, Math.max(coverage, rarity / AMPLE_RARITY));
  // The more memories there are, the better the best of them matches by chance.
  const chance = 0.64 + 0.12 * Math.log10(Math.min(among, 10_000));
  if (meaning === undefined) return words / ENOUGH.wordsWithoutVectors / chance;
  return Math.max(words / ENOUGH.words, (meaning + WORDS_AS_MEANING * words) / ENOUGH.meaning) / chance;
}

/** The memories worth showing, best first: none when even the best is not about the query. */
export function relevantOf(ranked: Ranked[], strict = false): Ranked[] {
  const { best, passage, other, scoreRange } = strict ? UNASKED : ASKED;
  if (!ranked.some(({ relevance }) => relevance >= best)) return [];
  const lowest = (ranked[0]?.score ?? 0) - scoreRange;
  return ranked.filter(
    ({ memory, score, relevance }) =>
      relevance >= (memory.kind === 'passage' ? passage : other) && score >= lowest,
  );
}

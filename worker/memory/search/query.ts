import { termsOf } from '../../core/terms';
import { rankOfToken } from '../../core/tokens';
import { type Intent, intentOf } from './intent';
import { type Period, periodsIn } from './periods';

/** What a search looks for. */
export interface Query {
  /** Each search term, with how much it tells of the subject: from near 0 for "good" to 1 for "idempotent". */
  terms: Map<string, number>;
  /** Each two terms that stand side by side. */
  pairs: string[][];
  /** The terms that only name a time. */
  timeTerms: Set<string>;
  periods: Period[];
  intent: Intent;
}

const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
const COMMON_RANK = 700;
const RARE_RANK = 30_000;
const LEAST_RARITY = 0.1;
const MOST_PAIRS = 40;

/** Words that ask about the past, whatever its subject. */
const ASKING = new Set(
  termsOf(
    'agree decide decision discuss happen mention recall recap remember remind summarise summarize talk',
  ),
);

/**
 * A small project's own counts can't tell a common word from a rare one. A tokenizer's vocabulary is in
 * order of frequency over prose and code, so it can.
 */
function rarityOf(word: string): number {
  if (/^\d{1,2}$/.test(word)) return LEAST_RARITY;
  const rank = rankOfToken(` ${word.toLowerCase()}`);
  const rarity = Math.log(rank / COMMON_RANK) / Math.log(RARE_RANK / COMMON_RANK);
  return Math.min(1, Math.max(LEAST_RARITY, rarity));
}

export function queryOf(text: string, now: number): Query {
  const terms = new Map<string, number>();
  for (const word of new Set(text.match(WORD))) {
    const parts = termsOf(word);
    // The words of an identifier, and the pairs in a script without spaces, each tell part of it.
    const rarity = parts.length > 1 ? 0.6 : rarityOf(word);
    for (const term of parts)
      terms.set(term, Math.min(ASKING.has(term) ? LEAST_RARITY : rarity, terms.get(term) ?? 1));
    const whole = parts.at(-1);
    if (whole && parts.length > 1 && /^\w+$/.test(word)) terms.set(whole, 1);
  }
  const intent = intentOf(text);
  // Every command's passage has this word, so they are candidates whatever they call their purpose.
  if (intent.command) terms.set('command', LEAST_RARITY);
  const { periods, rest } = periodsIn(text, now);
  const others = new Set(periods.length > 0 ? termsOf(rest) : terms.keys());
  const inOrder = termsOf(text).slice(0, MOST_PAIRS + 1);
  const pairs = inOrder.slice(1).map((_, at) => inOrder.slice(at, at + 2));
  return {
    terms,
    pairs,
    periods,
    intent,
    timeTerms: new Set([...terms.keys()].filter((term) => !others.has(term))),
  };
}

/**
 * The query as one of the `speakers` would say it. Their name is matched against who spoke, and in a vector it
 * drowns the subject: every greeting would be near.
 */
export function inFirstPerson(text: string, speakers: string[]): string {
  const names = new Set(
    speakers.flatMap((speaker) => speaker.split(' ')).filter((name) => /^\p{Lu}/u.test(name)),
  );
  return text.replace(/(\p{L}+)(['’]s)?/gu, (whole, word, owns) =>
    names.has(word) ? (owns ? 'my' : 'I') : whole,
  );
}

import { type Bm25Tuning, repeatWorth, termRarity } from '../../core/bm25';
import type { Memory } from '../../core/memory';
import { termsOf } from '../../core/terms';
import { meaningOf } from '../../models/query-vector';
import type { Candidate, Corpus } from './candidates';
import type { Intent } from './intent';
import { closeness } from './periods';
import type { Query } from './query';

/** How a candidate, taken alone, bears on a query. */
export interface Evidence {
  memory: Memory;
  tokens: number;
  /** BM25's score for each term that it holds. */
  words: Map<string, number>;
  /** How many pairs of neighbouring terms of the query are neighbours in it too. */
  phrases: number;
  /** Its similarity, from 0 for unrelated text to 1 for the same. Nothing without vectors. */
  meaning: number | undefined;
  /** Whether the query names who said it. */
  isByNamed: boolean;
  /** From 0 to 1: how near it is to a time that the query names. */
  date: number;
  /** The summed rarity of the query's terms that it holds, and that as a share of them all. */
  rarity: number;
  coverage: number;
  /** How many memories the project has. */
  among: number;
  intent: Intent;
}

/** The penalty is lower than the usual 0.75, because a longer turn mostly says more, and is not just wordier. */
export const TUNING: Bm25Tuning = { saturation: 1.2, lengthPenalty: 0.4 };
/** Within a conversation, a speaker's name is mostly somebody else addressing them. */
const NAME_WEIGHT = 0.15;
/** A time that the query names counts like a fairly rare word. */
const TIME_RARITY = 0.7;
/** Words with no more rarity than this, such as "work" and "change", name no subject. */
const NO_SUBJECT = 0.45;

export function inverseFrequency({ size, holders }: Corpus, term: string): number {
  return termRarity(holders.get(term) ?? 0, size);
}

const ROLES = ['user', 'assistant', 'owner'];

function namedSpeakers(query: Query, candidates: Candidate[]): Map<string | null, string[]> {
  const named = new Map<string | null, string[]>();
  for (const speaker of new Set(candidates.map(({ memory }) => memory.speaker))) {
    if (!speaker || ROLES.includes(speaker)) continue;
    const terms = termsOf(speaker).filter((term) => query.terms.has(term));
    if (terms.length > 0) named.set(speaker, terms);
  }
  return named;
}

function countPhrases({ pairs }: Query, text: string, words: Map<string, number>): number {
  const possible = pairs.filter((pair) => pair.every((term) => words.has(term)));
  if (possible.length === 0) return 0;
  const terms = ` ${termsOf(text).join(' ')} `;
  return possible.filter((pair) => terms.includes(` ${pair.join(' ')} `)).length;
}

export function evidenceOf(
  query: Query,
  corpus: Corpus,
  candidates: Candidate[],
  baseline: number,
): Evidence[] {
  const named = namedSpeakers(query, candidates);
  const names = new Set([...named.values()].flat());
  const rarityOf = (term: string): number => (query.timeTerms.has(term) ? 0 : (query.terms.get(term) ?? 0));
  const timeRarity = query.periods.length > 0 ? TIME_RARITY : 0;
  const wholeRarity = [...query.terms.keys()].reduce((sum, term) => sum + rarityOf(term), timeRarity);

  return candidates.map(({ memory, tokens, length, counts, similarity }) => {
    const { kind, speaker } = memory;
    const isConversation = kind === 'passage' || kind === 'summary';
    const words = new Map<string, number>();
    for (const [term, count] of counts ?? []) {
      const weight = inverseFrequency(corpus, term) * (isConversation && names.has(term) ? NAME_WEIGHT : 1);
      words.set(term, weight * repeatWorth(count, length / corpus.usualLength, TUNING));
    }
    const date = closeness(Date.parse(memory.saidAt), query.periods);
    const held = new Set([...words.keys(), ...(named.get(speaker) ?? [])]);
    const saysTime = query.timeTerms.size > 0 && [...query.timeTerms].every((term) => held.has(term));
    const wordRarity = [...held].reduce((sum, term) => sum + rarityOf(term), 0);
    // Everything said today is not about today's weather.
    const isOnSubject = wordRarity > NO_SUBJECT || wholeRarity - timeRarity <= NO_SUBJECT;
    const rarity = wordRarity + (isOnSubject ? timeRarity * (saysTime ? 1 : date) : 0);

    return {
      memory,
      tokens,
      words,
      phrases: countPhrases(query, memory.text, words),
      meaning: meaningOf(similarity, baseline),
      isByNamed: named.has(speaker) || (!isConversation && [...names].some((name) => words.has(name))),
      date,
      rarity,
      coverage: rarity / (wholeRarity || 1),
      among: corpus.size,
      intent: query.intent,
    };
  });
}

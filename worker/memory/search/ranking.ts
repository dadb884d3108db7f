import type { MemoryKind } from '../../core/memory';
import type { Evidence } from './evidence';
import { DAY } from './periods';
import { relevanceOf } from './relevance';

export interface Ranked extends Pick<Evidence, 'memory' | 'tokens' | 'words'> {
  /** The log of the odds that it is what the reader wants, per token, plus a constant. */
  score: number;
  /** Its own relevance, or that of a turn beside it or of a memory that it replaced. */
  relevance: number;
}

/** Each signal is from 0 to about 1. Rounded from a logistic regression; docs/memory.md describes them. */
const WEIGHTS = {
  words: 4.3,
  sessionWords: 1.4,
  meaning: 2.4,
  meaningBefore: 0.7,
  meaningAfter: 0.5,
  sessionMeaning: 1.5,
  answers: 1.5,
  asks: -0.5,
  opens: 1,
  speaker: 2.3,
  date: 4.8,
  substance: 0.8,
  bulk: -0.5,
  recency: 0.3,
};

const SIGNALS = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];

/** What was written down on purpose comes before what was said in passing. */
const KIND_BONUS: Record<MemoryKind, number> = { note: 2, summary: 0, document: 0.5, passage: 0, commit: 0 };

/** How much a term counts when a nearby turn holds it. An answer seldom repeats its question's words. */
const NEARBY: [offset: number, share: number][] = [
  [-2, 0.5],
  [-1, 0.7],
  [1, 0.5],
  [2, 0.3],
];

/** A similarity this far below the best counts for nothing. */
const MEANING_RANGE = 0.35;
const AMPLE_TOKENS = 80;
const RECENT = 90 * DAY;

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);
const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, value), 1e-9);
const asks = ({ memory }: Evidence): boolean => memory.kind === 'passage' && /[?？]$/.test(memory.text);

/** A passage belongs with its session. Any other memory stands alone. */
function seriesOf({ memory: { kind, author, session, id } }: Evidence): string {
  return kind === 'passage' ? JSON.stringify([author, session]) : id;
}

/** The best score of each term among these, each scaled by its share. */
function bestWords(sources: [Evidence | undefined, number][]): number {
  const best = new Map<string, number>();
  for (const [evidence, share] of sources) {
    for (const [term, score] of evidence?.words ?? [])
      best.set(term, Math.max(best.get(term) ?? 0, score * share));
  }
  return sum(best.values());
}

function scoreAll(all: Evidence[]): Ranked[] {
  const topWords = largest(all.map(({ words }) => sum(words.values())));
  const topMeaning = largest(all.map(({ meaning }) => meaning ?? 0));
  const newest = largest(all.map(({ memory }) => Date.parse(memory.saidAt)));
  const hasVectors = all.some(({ meaning }) => meaning !== undefined);
  const relevance = new Map(all.map((evidence) => [evidence, relevanceOf(evidence)]));
  const wordsOf = (evidence: Evidence): number => sum(evidence.words.values()) / topWords;
  const meaningOf = (evidence?: Evidence): number => {
    if (!evidence) return 0;
    // Its words stand in for a vector that is still to come. With no vectors at all they count for less.
    if (evidence.meaning === undefined) return wordsOf(evidence) * (hasVectors ? 1 : 0.4);
    return Math.max(0, 1 - (topMeaning - evidence.meaning) / MEANING_RANGE);
  };

  const series = [...Map.groupBy(all, seriesOf).values()].map((members) => ({
    members,
    words: bestWords(members.map((member) => [member, 1])),
    meaning: largest(members.map(meaningOf)),
  }));
  const topSeriesWords = largest(series.map(({ words }) => words));

  return series.flatMap(({ members, words, meaning }) => {
    const byPosition = new Map(members.map((member) => [member.memory.position, member]));
    return members.map((evidence) => {
      const { kind, position, saidAt } = evidence.memory;
      const isTurn = kind === 'passage';
      const at = (offset: number): Evidence | undefined =>
        isTurn ? byPosition.get((position ?? 0) + offset) : undefined;
      const nearby = NEARBY.map(([offset, share]): [Evidence | undefined, number] => [at(offset), share]);
      const before = at(-1);
      const signals: typeof WEIGHTS = {
        words: bestWords([[evidence, 1], ...nearby]) / topWords,
        sessionWords: words / topSeriesWords,
        meaning: meaningOf(evidence),
        meaningBefore: meaningOf(isTurn ? before : evidence),
        meaningAfter: meaningOf(isTurn ? at(1) : evidence),
        sessionMeaning: meaning,
        answers: before && asks(before) ? (meaningOf(before) + wordsOf(before)) / 2 : 0,
        asks: Number(asks(evidence)),
        opens: isTurn ? 1 / Math.max(1, position ?? 1) : 0,
        speaker: Number(evidence.isByNamed),
        date: evidence.date,
        substance: Math.log1p(Math.min(evidence.tokens, AMPLE_TOKENS)) / Math.log1p(AMPLE_TOKENS),
        bulk: Math.log(Math.min(Math.max(evidence.tokens / AMPLE_TOKENS, 1), 4)),
        recency: Math.exp((Date.parse(saidAt) - newest) / RECENT),
      };
      const weighted = SIGNALS.map((name) => WEIGHTS[name] * signals[name]);
      return {
        memory: evidence.memory,
        tokens: evidence.tokens,
        words: evidence.words,
        score: sum(weighted) + KIND_BONUS[kind],
        relevance: largest(
          [evidence, ...nearby.map(([near]) => near ?? evidence)].map((each) => relevance.get(each) ?? 0),
        ),
      };
    });
  });
}

/** The current memories, best first. One that replaced another also ranks where that one would have. */
export function rank(evidence: Evidence[]): Ranked[] {
  const byId = new Map(scoreAll(evidence).map((ranked) => [ranked.memory.id, ranked]));
  for (const old of byId.values()) {
    const passed = new Set([old]);
    let next = byId.get(old.memory.supersededBy ?? '');
    while (next && !passed.has(next)) {
      passed.add(next);
      next.score = Math.max(next.score, old.score);
      next.relevance = Math.max(next.relevance, old.relevance);
      next = byId.get(next.memory.supersededBy ?? '');
    }
  }
  return [...byId.values()]
    .filter(({ memory }) => !memory.supersededBy)
    .sort((left, right) => right.score - left.score || left.memory.id.localeCompare(right.memory.id));
}

import { sum } from '../../core/sum';
import type { Evidence } from './evidence';
import { DAY } from './periods';
import { commandIn, isNarration } from './traits';

/**
 * Each signal is from 0 to about 1. The first group is fitted on chat and on coding sessions together, so that
 * evidence falls within the budget. The second is set by hand.
 *
 * The session counts because a subject runs through it. An answer and an opening turn count because facts are
 * stated there.
 */
export const WEIGHTS = {
  words: 5.8,
  wordsAfter: 1.3,
  phrase: 2.8,
  coverage: 3.3,
  sessionWords: 2,
  meaning: 6.7,
  meaningBefore: 0.5,
  meaningAfter: 1.6,
  sessionMeaning: 3.9,
  answers: 2.1,
  asks: -1.1,
  opens: 2.7,
  speaker: 5,
  date: 6.3,
  tellsTime: 1.6,
  specific: 2,
  addresses: -1.8,
  aside: -1.8,
  size: -1.3,

  recency: 0.3,
  narration: -2,
  plan: -4,
  ruling: 1.5,
  wantedCommand: 4,
  otherCommand: -1,
};

export type Signals = typeof WEIGHTS;

/** How much a term counts when a nearby turn holds it. An answer seldom repeats its question's words. */
const NEARBY: [offset: number, share: number][] = [
  [-2, 0.5],
  [-1, 0.7],
  [1, 0.5],
  [2, 0.3],
];

/** A similarity this far below the best counts for nothing. */
const MEANING_RANGE = 0.35;
const RECENT = 90 * DAY;

const TIME =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|(?:last|next|this) (?:week|weekend|month|year|night|\w+day)|(?:19|20)\d\d|years|months|weeks)\b/i;
/** A name that is not somebody being addressed, a number or a title. */
const SPECIFIC = /(?<=[a-z] )[A-Z][a-z]+(?![a-z]*[!,])|\d+|"[^"]+"/g;

export const largest = (values: number[]): number =>
  values.reduce((most, value) => Math.max(most, value), 1e-9);
const countOf = (pattern: RegExp, text: string, most: number): number =>
  Math.min(text.match(pattern)?.length ?? 0, most) / most;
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

/** The signals that depend on what kind of thing a memory says, and not on how well it matches. */
function traitsOf({ memory, intent, tokens }: Evidence, next: Evidence | undefined) {
  const { kind, text, speaker, details } = memory;
  const isTurn = kind === 'passage';
  const command = commandIn(memory);
  const isWanted = intent.command && command !== undefined && command.outcome !== 'failed';
  const goesOn = next?.memory.speaker === 'assistant' && !next.memory.details.continues;
  return {
    asks: Number(isTurn && !details.act && text.includes('?')),
    tellsTime: Number(intent.time && TIME.test(text)),
    specific: countOf(SPECIFIC, text, 2),
    addresses: isTurn ? countOf(/\byour?\b/gi, text, 3) : 0,
    aside: Number(speaker === 'assistant' && !command && goesOn),
    plan: Number(details.act === 'plan'),
    size: Math.log(tokens + 6) / 4,
    narration: Number(isNarration(memory)),
    ruling: Number(details.act === 'answer' || details.act === 'refusal'),
    wantedCommand: Number(isWanted),
    otherCommand: Number(command !== undefined && !isWanted),
  };
}

interface Signalled {
  evidence: Evidence;
  signals: Signals;
  /** The turns around it that are candidates too. */
  nearby: Evidence[];
}

/** Each candidate's signals, which measure it against the best of them and take in the turns around it. */
export function signalsOf(all: Evidence[]): Signalled[] {
  const topWords = largest(all.map(({ words }) => sum(words.values())));
  const topMeaning = largest(all.map(({ meaning }) => meaning ?? 0));
  const newest = largest(all.map(({ memory }) => Date.parse(memory.saidAt)));
  const hasVectors = all.some(({ meaning }) => meaning !== undefined);
  const wordsOf = (evidence?: Evidence): number => sum(evidence?.words.values() ?? []) / topWords;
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
      // What stands alone is its own surroundings.
      const around = (offset: number): Evidence | undefined => (isTurn ? at(offset) : evidence);
      const nearby = NEARBY.map(([offset, share]): [Evidence | undefined, number] => [at(offset), share]);
      const before = at(-1);
      const signals = {
        ...traitsOf(evidence, at(1)),
        words: bestWords([[evidence, 1], ...nearby]) / topWords,
        wordsAfter: wordsOf(around(1)),
        phrase: Math.min(evidence.phrases, 2) / 2,
        coverage: largest([before, evidence, at(1)].map((each) => each?.coverage ?? 0)),
        sessionWords: words / topSeriesWords,
        meaning: meaningOf(evidence),
        meaningBefore: (meaningOf(around(-1)) + meaningOf(around(-2))) / 2,
        meaningAfter: meaningOf(around(1)),
        sessionMeaning: meaning,
        answers: before && asks(before) ? (meaningOf(before) + wordsOf(before)) / 2 : 0,
        opens: isTurn ? 1 / Math.sqrt(Math.max(1, position ?? 1)) : 0,
        speaker: Number(evidence.isByNamed),
        date: evidence.date,
        recency: Math.exp((Date.parse(saidAt) - newest) / RECENT),
      };
      return { evidence, signals, nearby: nearby.flatMap(([near]) => near ?? []) };
    });
  });
}

import type { Definition, Facts } from '../../core/facts';
import { groupBy } from '../../core/grouping';
import type { Mention } from '../../core/link';
import { termsOfWord } from '../../core/word-terms';
import { saturated, type TermWeights, weightOf } from './match-terms';
import { type Pointer, strengthOf } from './pointers';
import { type Span, spansOf } from './spans';
import type { SpanSignals } from './weights';

const USUAL_LINES = 20;

/** A span with its signals. `words` and `title` are not yet scaled. */
export interface ReadSpan extends Span {
  signals: SpanSignals;
  /** The weight of the distinct terms that it holds. */
  held: number;
  /** Whether it holds just one of them, and not in its name, as any code may by chance. */
  isStray: boolean;
}

function wordsOf(terms: string[], lines: number, weights: TermWeights): number {
  const length = Math.sqrt(Math.max(lines / USUAL_LINES, 0.5));
  let score = 0;
  for (const [term, repeats] of groupBy(terms, (term) => term)) {
    score += (weights.get(term) ?? 0) * saturated(repeats.length, length);
  }
  return score;
}

/** A name counts for less the more of it the task leaves unsaid. */
function titleOf({ name }: Definition, weights: TermWeights): number {
  const terms = termsOfWord(name);
  const said = terms.filter((term) => weights.has(term));
  return weightOf(said, weights) * Math.sqrt(said.length / (terms.length || 1));
}

/** Each span of a file, with what speaks for it. `mentions` are in the order of their lines. */
export function readSpans(
  facts: Facts,
  mentions: Mention[],
  pointers: Pointer[],
  weights: TermWeights,
): ReadSpan[] {
  const mentioned = new Set(mentions.map(([line]) => line));
  const named = facts.definitions.filter(({ name }) => pointers.some((pointer) => pointer.name === name));
  let next = 0;
  return spansOf(facts).map(({ start, end, owner }) => {
    const first = next;
    while ((mentions[next]?.[0] ?? Infinity) <= end) next++;
    const terms = mentions.slice(first, next).map(([, term]) => term);
    const definition = facts.definitions[owner];
    const isInside = (line = 0): boolean => start <= line && line <= end;
    const names = named.filter((each) => each === definition || isInside(each.line)).map(({ name }) => name);
    const signals = {
      words: wordsOf(terms, end - start + 1, weights),
      title: definition && mentioned.has(definition.line) ? titleOf(definition, weights) : 0,
      named: strengthOf(pointers.filter(({ name = '' }) => names.includes(name))),
      quoted: strengthOf(pointers.filter(({ line }) => isInside(line))),
      size: Math.log(end - start + 1) / Math.log(USUAL_LINES),
    };
    const isStray = weights.size > 1 && new Set(terms).size === 1 && signals.title === 0;
    return { start, end, owner, signals, isStray, held: weightOf(terms, weights) };
  });
}

import type { Definition, Facts } from '../../core/facts';
import type { Mention } from '../../core/link';
import { termsOf } from '../../core/terms';
import { type Pointer, strengthOf } from './pointers';
import { saturated } from './rank-files';
import { type Span, spansOf } from './spans';
import type { Task } from './task';
import type { SpanSignals } from './weights';

const USUAL_LINES = 20;

/** A span with its signals. `words`, `title`, `pairs` and `whole` are not yet scaled. */
export interface ReadSpan extends Span {
  signals: SpanSignals;
  /** The weight of the distinct terms that it holds. */
  held: number;
}

export interface Sought {
  task: Task;
  weights: Map<string, number>;
}

function sumOf(terms: Iterable<string>, { weights }: Sought): number {
  return [...new Set(terms)].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
}

function wordsOf(mentions: Mention[], lines: number, { weights }: Sought): number {
  const length = Math.sqrt(Math.max(lines / USUAL_LINES, 0.5));
  let score = 0;
  for (const [term, repeats] of Map.groupBy(mentions, ([, term]) => term)) {
    score += (weights.get(term) ?? 0) * saturated(repeats.length, length);
  }
  return score;
}

function pairsOf(mentions: Mention[], { task, weights }: Sought): number {
  const worths = new Map<string, number>();
  for (const [at, [line, term]] of mentions.entries()) {
    const [lineBefore, before = ''] = mentions[at - 1] ?? [];
    if (line !== lineBefore || !task.pairs.has(`${before} ${term}`)) continue;
    worths.set(`${before} ${term}`, Math.min(weights.get(before) ?? 0, weights.get(term) ?? 0));
  }
  return [...worths.values()].reduce((sum, worth) => sum + worth, 0);
}

/** A name counts for less the more of it the task leaves unsaid. */
function titleOf({ name }: Definition, sought: Sought): number {
  const terms = termsOf(name);
  const said = terms.filter((term) => sought.weights.has(term));
  return sumOf(said, sought) * Math.sqrt(said.length / (terms.length || 1));
}

/** Each span of a file, with what speaks for it. `mentions` are in the order of their lines. */
export function readSpans(
  facts: Facts,
  mentions: Mention[],
  pointers: Pointer[],
  sought: Sought,
): ReadSpan[] {
  let next = 0;
  const spans = spansOf(facts).map((span) => {
    const first = next;
    while ((mentions[next]?.[0] ?? Infinity) <= span.end) next++;
    return { ...span, own: mentions.slice(first, next) };
  });
  const wholes = new Map(
    [...Map.groupBy(spans, ({ owner }) => owner)].map(([owner, parts]) => {
      const lines = parts.reduce((sum, { start, end }) => sum + end - start + 1, 0);
      return [
        owner,
        wordsOf(
          parts.flatMap(({ own }) => own),
          lines,
          sought,
        ),
      ];
    }),
  );
  const isMentioned = new Set(mentions.map(([line]) => line));
  return spans.map(({ start, end, owner, own }) => {
    const definition = facts.definitions[owner];
    const isInside = (line = 0): boolean => start <= line && line <= end;
    const declares = (name: string): boolean =>
      name === definition?.name ||
      facts.definitions.some((each) => isInside(each.line) && each.name === name);
    const words = wordsOf(own, end - start + 1, sought);
    const signals = {
      words,
      title: definition && isMentioned.has(definition.line) ? titleOf(definition, sought) : 0,
      pairs: pairsOf(own, sought),
      named: strengthOf(pointers.filter(({ name }) => name && declares(name))),
      quoted: strengthOf(pointers.filter(({ line }) => isInside(line))),
      whole: definition ? (wholes.get(owner) ?? 0) : words,
      size: Math.log(end - start + 1) / Math.log(USUAL_LINES),
    };
    return {
      start,
      end,
      owner,
      signals,
      held: sumOf(
        own.map(([, term]) => term),
        sought,
      ),
    };
  });
}

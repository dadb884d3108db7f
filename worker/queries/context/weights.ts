// The ranking is two small log-linear models: which file, and which span in it. Each signal runs from 0 to about 1.
// docs/figures.md says which repos the weights were chosen on.

export const FILE_WEIGHTS = {
  /** BM25 over the file's names and comments, as a share of the best file's. */
  words: 1.5,
  /** The task's words in its path. */
  path: 1.2,
  /** How much of the file's own name the task says. */
  stem: 0.5,
  /** Its best span's words, literals included. */
  span: 3.5,
  /** The task's words in the name of one definition. */
  title: 1,
  /** The task's words in the task's order. */
  pairs: 0.5,
  /** It defines a name that the task spells out. */
  defines: 2.2,
  /** The task quotes its path, or a message or label in it. */
  quoted: 2,
  /** Past commits with such a message changed it, or a recalled note is tied to it. */
  remembered: 2.4,
  /** How often it has changed of late. */
  activity: 2.2,
  /** It imports the likeliest files, or they import it. */
  neighbours: 1,
  size: 0.2,
  /** It is no source: a test, an example, a document or data. */
  aside: -4,
};

export const SPAN_WEIGHTS = {
  words: 2.2,
  title: 1.2,
  pairs: 0,
  /** The task spells out its name, or a recalled note is tied to it. */
  named: 0.5,
  /** It holds a line that the task quotes or points to. */
  quoted: 3,
  /** The words of the whole definition that it is a part of. */
  whole: 0.2,
  size: 2,
};

export type FileSignals = typeof FILE_WEIGHTS;
export type SpanSignals = typeof SPAN_WEIGHTS;

/** The chance that each of several is the one meant. They add up to 1. */
export function chancesOf<Signals extends Record<string, number>>(
  all: Signals[],
  weights: Signals,
): number[] {
  const scores = all.map((signals) =>
    Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * (signals[name] ?? 0), 0),
  );
  const top = scores.reduce((best, score) => Math.max(best, score), -Infinity);
  const odds = scores.map((score) => Math.exp(score - top));
  const total = odds.reduce((sum, each) => sum + each, 0);
  return odds.map((each) => each / total);
}

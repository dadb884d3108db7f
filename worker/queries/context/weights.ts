// The ranking is two small log-linear models: which file, and which span in it. Each signal runs from 0 to about 1.
// docs/figures.md says which repos the weights were fitted on.

export const FILE_WEIGHTS = {
  /** The share of the task's words that it holds, with rare words counting most. */
  cover: 2.3,
  /** BM25 over its best span, as a share of the best file's. */
  span: 2.9,
  /** The task's words in its path. */
  path: 1.1,
  /** How much of the file's own name a brief task says. */
  stem: 1.5,
  /** The task's words in the name of one definition. */
  title: 0.9,
  /** It defines a name that the task spells out. */
  defines: 2.1,
  /** The task quotes its path, its route, or a message or label in it. */
  quoted: 2,
  /** Past commits with such a message changed it, or a recalled note is tied to it. */
  remembered: 2.7,
  /** How often it has changed of late. */
  activity: 1.1,
  /** The likeliest files use it, or it is next to one that the asker has changed. */
  neighbours: 1.1,
  /** It is no source: a test, an example, a document or data. */
  aside: -4,
};

export const SPAN_WEIGHTS = {
  /** BM25, as a share of the best in its file. */
  words: 2.3,
  title: 1,
  /** The task spells out its name, or a recalled note is tied to it. */
  named: 0.5,
  /** It holds a line that the task quotes or points to. */
  quoted: 3.3,
  size: 2.1,
};

export type FileSignals = typeof FILE_WEIGHTS;
export type SpanSignals = typeof SPAN_WEIGHTS;

/** The largest value. By default it is above 0, so that it can divide. */
export function topOf(values: number[], least = 1e-9): number {
  return values.reduce((top, value) => Math.max(top, value), least);
}

/** The likeliest first, each with the chance that it is the one meant. The chances add up to 1. */
export function ranked<Item extends { signals: Signals }, Signals extends Record<string, number>>(
  items: Item[],
  weights: Signals,
): (Item & { chance: number })[] {
  const terms = Object.entries(weights);
  const odds = items.map(({ signals }) =>
    Math.exp(terms.reduce((sum, [name, weight]) => sum + weight * (signals[name] ?? 0), 0)),
  );
  const total = odds.reduce((sum, each) => sum + each, 0);
  return items
    .map((item, at) => ({ ...item, chance: (odds[at] ?? 0) / total }))
    .sort((left, right) => right.chance - left.chance);
}

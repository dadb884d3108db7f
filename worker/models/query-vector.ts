import type { Embedder } from './embedder';

export interface QueryVector {
  model: string;
  vector: number[];
  /** The cosine that this model gives to texts that have nothing in common. */
  baseline: number;
}

/** Unrelated texts are near 0 for one model and near 0.8 for another, so no fixed threshold suits them all. */
const UNRELATED = {
  query: 'Which bus goes to the harbour?',
  memories: [
    'The parser returns an error for a missing bracket.',
    'Knead the dough until it is smooth.',
    'She won the violin competition last spring.',
    'Interest rates fell by half a point.',
  ],
};

const baselines = new Map<string, number>();

function dot(left: number[], right: number[]): number {
  return left.reduce((sum, value, index) => sum + value * (right[index] ?? 0), 0);
}

/** One try, since somebody is waiting and the answer by keyword is at hand. */
export async function embedQuery(embedder: Embedder, text: string, timeoutMs: number): Promise<QueryVector> {
  const { name: model } = embedder.setting;
  const options = { timeoutMs, tries: 1 };
  const known = baselines.get(model);
  const [[vector = [], probe = []], others] = await Promise.all([
    embedder.embed(known === undefined ? [text, UNRELATED.query] : [text], 'query', options),
    known === undefined ? embedder.embed(UNRELATED.memories, 'query', options) : [],
  ]);
  const baseline = known ?? others.reduce((sum, other) => sum + dot(probe, other) / others.length, 0);
  baselines.set(model, baseline);
  return { model, vector, baseline };
}

/** A cosine on a scale from 0, for unrelated text, to 1. A model that finds everything alike tells nothing. */
export function meaningOf(similarity: number | null, baseline: number): number | undefined {
  return similarity !== null && baseline < 0.95
    ? Math.max(0, (similarity - baseline) / (1 - baseline))
    : undefined;
}

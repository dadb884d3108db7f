import type { Graph } from '../../graph/graph';
import { type Answer, placesIn } from '../place';
import type { CodeView } from '../view';

const MOST_KEPT = 4;
const MOST_PLACES = 10_000;
/** An answer that took less work is as quickly made again. */
const LEAST_WORK = 2_000_000;

const recent = new WeakMap<Graph, Map<string, string>>();

/** A costly answer is kept for as long as its snapshot is, since agents ask again with another budget. */
export async function reuseAnswer(view: CodeView, key: string, find: () => Promise<Answer>): Promise<Answer> {
  const { graph, pace } = view;
  const kept = recent.get(graph) ?? new Map<string, string>();
  recent.set(graph, kept);
  const known = kept.get(key);
  if (known) return JSON.parse(known);
  const answer = await find();
  if (!pace || pace.isStopped || pace.spent < LEAST_WORK || placesIn(answer).length > MOST_PLACES)
    return answer;
  kept.set(key, JSON.stringify(answer));
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
  return answer;
}

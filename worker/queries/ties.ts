import type { Tie, Whereabouts } from '../core/ties';
import { tiesIn, whereaboutsOf } from '../graph/ties';
import type { CodeView } from './view';

export function tiesOfText({ graph }: CodeView, { text }: { text: string }): (Tie & { offset: number })[] {
  return tiesIn(graph, text);
}

export function whereabouts({ graph }: CodeView, { ties }: { ties: Tie[] }): Whereabouts[] {
  return ties.map((tie) => whereaboutsOf(graph, tie));
}

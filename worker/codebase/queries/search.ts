import { findSymbols } from '../../graph/targets';
import type { CodeView } from '../view';
import { type Place, placeOf } from './place';

/** The definitions of a name. In other letter case only when there is none in this one. */
export function search({ graph }: CodeView, { query }: { query: string }): Place[] {
  const exact = findSymbols(graph, query);
  if (exact.length > 0) return exact.map(placeOf);
  return graph.snapshot
    .defining(query)
    .sort()
    .flatMap((path) => graph.symbolsIn(path))
    .filter(({ name }) => name.toLowerCase() === query.toLowerCase())
    .map(placeOf);
}

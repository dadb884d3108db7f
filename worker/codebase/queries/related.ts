import { SheafError } from '../../core/errors';
import type { CallSite, CodeSymbol, Graph } from '../../graph/graph';
import { findSymbols } from '../../graph/targets';
import type { CodeView } from '../view';
import { type Place, placeOf } from './place';

export interface Related {
  subject: Place;
  found: Place[];
  /** Matches by name alone. */
  possible: Place[];
}

function callerPlace({ caller, path, line }: CallSite): Place {
  return { name: caller?.qualifiedName ?? '(top level)', path, line };
}

function callees(graph: Graph, symbol: CodeSymbol): Place[] {
  const targets = graph.callees(symbol).flatMap(({ target }) => (target && graph.symbol(target)) ?? []);
  return [...new Map(targets.map((target) => [`${target.path}:${target.index}`, placeOf(target)])).values()];
}

function imports(graph: Graph, path: string): Related {
  if (!graph.snapshot.has(path)) {
    throw new SheafError('not_found', `There is no file ${path}. Give its path from the root of the repo.`);
  }
  const found = graph
    .importsOf(path)
    .map(({ target, specifier, line }) => ({ name: target ?? `${specifier} (outside)`, path, line }));
  return { subject: { name: path, path, line: 1, kind: 'file' }, found, possible: [] };
}

/** One answer for each symbol that `target` can mean. */
export function related(
  { graph }: CodeView,
  { relation, target }: { relation: 'callers' | 'callees' | 'imports'; target: string },
): Related[] {
  if (relation === 'imports') return [imports(graph, target)];
  return findSymbols(graph, target).map((symbol) => {
    if (relation === 'callees')
      return { subject: placeOf(symbol), found: callees(graph, symbol), possible: [] };
    const { calls, possible } = graph.callers(symbol);
    return { subject: placeOf(symbol), found: calls.map(callerPlace), possible: possible.map(callerPlace) };
  });
}

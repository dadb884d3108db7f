import { roleOf } from '../../core/file-roles';
import type { Graph } from '../../graph/graph';
import type { Place } from '../place';
import { isPrototype } from '../same-symbol';
import type { Baseline } from '../view';
import { leftBehindBy } from './left-behind';
import { isCallable, type SymbolChange, subjectOf } from './symbol-diff';

export interface Consequences {
  /** For each test file, the fewest calls from one of its tests to a change. */
  tests: Map<string, number>;
  reached: Place[];
  gaps: Place[];
  broken: Place[];
  notUpdated: Place[];
}

/** Follows each change to its callers and its tests. */
export function follow(changes: SymbolChange[], baseline: Baseline, graph: Graph): Consequences {
  const changedPaths = new Set(baseline.changed);
  const own = new Set(changes.map((entry) => `${subjectOf(entry).path}#${subjectOf(entry).qualifiedName}`));
  const tests = new Map<string, number>();
  const reached = new Map<string, Place>();
  const gaps: Place[] = [];
  const broken: Place[] = [];
  const notUpdated: Place[] = [];
  for (const entry of changes) {
    const symbol = subjectOf(entry);
    const holder = entry.after ? graph : baseline.graph;
    (entry.change === 'signature' ? notUpdated : broken).push(
      ...leftBehindBy(entry, baseline.graph, graph, changedPaths),
    );
    const covering = holder.tests(symbol).filter(({ test }) => graph.snapshot.has(test.path));
    for (const { test, distance } of covering)
      tests.set(test.path, Math.min(distance, tests.get(test.path) ?? distance));
    if (!entry.after) continue;
    if (covering.length === 0 && isCallable(symbol) && !isPrototype(graph, symbol))
      gaps.push({ path: symbol.path, line: symbol.line, name: symbol.qualifiedName });
    for (const { path, line, caller } of graph.callers(symbol).calls) {
      const name = caller?.qualifiedName ?? '';
      const isOutside = !own.has(`${path}#${name}`) && caller?.kind !== 'test' && roleOf(path) !== 'test';
      if (isOutside && !reached.has(`${path}#${name}`)) reached.set(`${path}#${name}`, { path, line, name });
    }
  }
  return { tests, reached: [...reached.values()], gaps, broken, notUpdated };
}

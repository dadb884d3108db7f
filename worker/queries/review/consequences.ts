import { prepareTests } from '../../graph/coverage';
import type { Graph } from '../../graph/graph';
import { stepwise } from '../../graph/pace';
import { isTestFile } from '../describe';
import type { Place } from '../place';
import { isPrototype } from '../same-symbol';
import type { Comparison } from './comparison';
import { isCallable, type SymbolChange, subjectOf } from './symbol-diff';

export interface Consequences {
  /** For each test file, the fewest calls from one of its tests to a change. */
  tests: Map<string, number>;
  reached: Place[];
  gaps: Place[];
  /** How many files call a function that was edited. */
  editedReach: number;
  /** The same for those of them that no test reaches. */
  untestedReach: number;
}

/** A test's request may stand in a helper or a fixture, which is in no test that the graph can name. */
function requestingTestsOf(graph: Graph, entry: SymbolChange): string[] {
  return graph.addresses
    .edgesTo(subjectOf(entry))
    .map(({ path }) => path)
    .filter(isTestFile);
}

/** Follows each change to its callers and its tests. */
export function follow(changes: SymbolChange[], { old, current }: Comparison): Consequences {
  const own = new Set(changes.map((entry) => `${subjectOf(entry).path}#${subjectOf(entry).qualifiedName}`));
  const tests = new Map<string, number>();
  const reached = new Map<string, Place>();
  const gaps: Place[] = [];
  const [edited, untested] = [new Set<string>(), new Set<string>()];
  prepareTests(
    current,
    changes.flatMap(({ after }) => after ?? []),
  );
  const followed = stepwise(changes, (entry) => {
    const holder = entry.after ? current : old;
    const covering = [
      ...holder.tests(subjectOf(entry)).map(({ test, distance }) => ({ path: test.path, distance })),
      ...requestingTestsOf(holder, entry).map((path) => ({ path, distance: 1 })),
    ].filter(({ path }) => current.snapshot.has(path));
    return [{ entry, covering, calls: entry.after ? current.callers(entry.after).calls : [] }];
  });
  for (const { entry, covering, calls } of followed) {
    const symbol = subjectOf(entry);
    for (const { path, distance } of covering)
      tests.set(path, Math.min(distance, tests.get(path) ?? distance));
    if (!entry.after) continue;
    const isGap = covering.length === 0 && isCallable(symbol) && !isPrototype(current, symbol);
    if (isGap) gaps.push({ path: symbol.path, line: symbol.line, name: symbol.qualifiedName });
    for (const { path, line, caller } of calls) {
      const name = caller?.qualifiedName ?? '';
      if (own.has(`${path}#${name}`) || caller?.kind === 'test' || isTestFile(path)) continue;
      if (!reached.has(`${path}#${name}`)) reached.set(`${path}#${name}`, { path, line, name });
      if (entry.change !== 'body' && entry.change !== 'signature') continue;
      edited.add(path);
      if (isGap) untested.add(path);
    }
  }
  return {
    tests,
    reached: [...reached.values()],
    gaps,
    editedReach: edited.size,
    untestedReach: untested.size,
  };
}

import { prepareTests } from '../../graph/coverage';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { stepwise } from '../../graph/pace';
import { isTestFile } from '../describe';
import type { Place } from '../place';
import { isPrototype } from '../same-symbol';
import type { Comparison } from './comparison';
import { isCallable, isEdit, type SymbolChange, subjectOf } from './symbol-diff';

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

function testsOf(graph: Graph, symbol: CodeSymbol): { path: string; distance: number }[] {
  // A test's request may stand in a helper or a fixture, which is in no test that the graph can name.
  const requests = graph.addresses.edgesTo(symbol).filter(({ path }) => isTestFile(path));
  return [
    ...graph.tests(symbol).map(({ test, distance }) => ({ path: test.path, distance })),
    ...requests.map(({ path }) => ({ path, distance: 1 })),
  ];
}

/** The old symbol, if a test that reached it may now reach nothing. */
function formerOf(entry: SymbolChange): CodeSymbol[] {
  return entry.before && !isEdit(entry) ? [entry.before] : [];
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
  prepareTests(old, changes.flatMap(formerOf));
  const followed = stepwise(changes, (entry) => {
    const covering = [
      ...(entry.after ? testsOf(current, entry.after) : []),
      ...formerOf(entry).flatMap((symbol) => testsOf(old, symbol)),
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
      if (!isEdit(entry)) continue;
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

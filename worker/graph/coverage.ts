import type { CodeSymbol, Graph } from './graph';
import { Memo } from './memo';
import { CALLABLE_KINDS } from './resolve/types';
import { keyOf } from './resolve/values';

/** `distance` is the number of calls from the test to the symbol, from 1 to 3. */
export interface CoveringTest {
  test: CodeSymbol;
  distance: number;
}

export const FARTHEST = 3;
/** A symbol at the heart of a large repo is reached from most of it. This many callers are followed further. */
const MOST_FOLLOWED = 400;
const MOST_PREPARED = 1000;

const MOST_REMEMBERED = 60_000;
const remembered = new WeakMap<Graph, Memo<CodeSymbol>>();

function memoOf(graph: Graph): Memo<CodeSymbol> {
  const memo = remembered.get(graph) ?? new Memo<CodeSymbol>(MOST_REMEMBERED);
  remembered.set(graph, memo);
  return memo;
}

function testsIn(graph: Graph, path: string): CodeSymbol[] {
  return memoOf(graph).get(`in ${path}`, () =>
    (graph.snapshot.facts(path)?.definitions ?? []).flatMap(({ kind }, index) =>
      kind === 'test' ? (graph.symbol({ path, index }) ?? []) : [],
    ),
  );
}

/** The tests that a set-up block runs for: those beside it, at any depth, and in types derived from its own. */
function testsBeside(graph: Graph, { path, parent }: CodeSymbol): CodeSymbol[] {
  const group = graph.symbol({ path, index: parent });
  if (!group) return testsIn(graph, path);
  const derived = group.kind === 'class' ? graph.implementations(group, (file) => testsIn(graph, file)) : [];
  return [group, ...derived].flatMap(({ path: file, start, end }) =>
    testsIn(graph, file).filter(({ line }) => line >= start && line <= end),
  );
}

/** What runs a symbol's body with no call of its own between. */
function runnersOf(graph: Graph, symbol: CodeSymbol): CodeSymbol[] {
  if (symbol.kind === 'test') return [];
  if (symbol.role === 'setup' || symbol.kind === 'suite') {
    return testsBeside(graph, symbol.kind === 'suite' ? { ...symbol, parent: symbol.index } : symbol);
  }
  if (symbol.role === 'fixture') return graph.references(symbol).flatMap(({ user }) => user ?? []);
  // An inner function is taken to run with the one around it.
  let outer = graph.symbol({ path: symbol.path, index: symbol.parent });
  while (outer && !CALLABLE_KINDS.has(outer.kind))
    outer = graph.symbol({ path: outer.path, index: outer.parent });
  return outer ? [outer] : [];
}

function usersOf(graph: Graph, symbol: CodeSymbol): CodeSymbol[] {
  const callers = graph.callers(symbol).calls.flatMap(({ caller }) => caller ?? []);
  if (CALLABLE_KINDS.has(symbol.kind)) return callers;
  return [...callers, ...graph.references(symbol).flatMap(({ user }) => user ?? [])];
}

/** Cached, because the searches for neighbouring symbols soon meet the same callers. */
function once(graph: Graph, find: typeof usersOf, symbol: CodeSymbol): CodeSymbol[] {
  return memoOf(graph).get(`${find === usersOf} ${keyOf(symbol)}`, () => [
    ...new Map(find(graph, symbol).map((each) => [keyOf(each), each])).values(),
  ]);
}

/** Reads the files once for each distance, where `testsOf` would read them again for each of the symbols. */
export function prepareTests(graph: Graph, symbols: CodeSymbol[], farthest = FARTHEST): void {
  const seen = new Set(symbols.map(keyOf));
  let frontier = symbols;
  graph.prepare(frontier);
  for (let distance = 1; distance < farthest; distance++) {
    frontier = frontier
      .flatMap((callee) => once(graph, usersOf, callee))
      .filter((user) => user.kind !== 'test' && !seen.has(keyOf(user)) && seen.add(keyOf(user)))
      .slice(0, MOST_PREPARED);
    graph.prepare(frontier);
  }
}

export function testsOf(graph: Graph, symbol: CodeSymbol, farthest = FARTHEST): CoveringTest[] {
  const found: CoveringTest[] = [];
  const seen = new Set([keyOf(symbol)]);
  let frontier = [symbol];
  for (let distance = 1; distance <= farthest; distance++) {
    const followed = frontier.slice(0, MOST_FOLLOWED);
    graph.prepare(followed);
    const pending = followed.flatMap((callee) => once(graph, usersOf, callee));
    if (distance === 1 && symbol.role) pending.push(...runnersOf(graph, symbol));
    frontier = [];
    for (const reached of pending) {
      if (seen.has(keyOf(reached))) continue;
      seen.add(keyOf(reached));
      if (reached.kind === 'test') {
        found.push({ test: reached, distance });
        continue;
      }
      frontier.push(reached);
      for (const runner of once(graph, runnersOf, reached)) pending.push(runner);
    }
  }
  return found;
}

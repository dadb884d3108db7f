import type { CodeSymbol, Graph } from './graph';
import { CALLABLE_KINDS } from './resolve/types';
import { keyOf } from './resolve/values';

/** `distance` is the number of calls from the test to the symbol, from 1 to 3. */
export interface CoveringTest {
  test: CodeSymbol;
  distance: number;
}

const FARTHEST = 3;
/** A symbol at the heart of a large repo is reached from most of it. This many callers are followed further. */
const MOST_FOLLOWED = 400;

/** The tests that a set-up block runs for: those beside it, at any depth, and in types derived from its own. */
function testsBeside(graph: Graph, { path, parent }: CodeSymbol): CodeSymbol[] {
  const group = graph.symbol({ path, index: parent });
  if (!group) return graph.symbolsIn(path).filter(({ kind }) => kind === 'test');
  return [group, ...(group.kind === 'class' ? graph.implementations(group) : [])].flatMap((each) =>
    graph
      .symbolsIn(each.path)
      .filter(({ kind, line }) => kind === 'test' && line >= each.start && line <= each.end),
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

const MOST_REMEMBERED = 20_000;
const remembered = new WeakMap<Graph, { lists: Map<string, CodeSymbol[]>; size: number }>();

/** Cached, because the searches for neighbouring symbols soon meet the same callers. */
function once(graph: Graph, find: typeof usersOf, symbol: CodeSymbol): CodeSymbol[] {
  let memo = remembered.get(graph);
  if (!memo || memo.size > MOST_REMEMBERED) memo = { lists: new Map(), size: 0 };
  remembered.set(graph, memo);
  const key = `${find === usersOf} ${keyOf(symbol)}`;
  let list = memo.lists.get(key);
  if (!list) {
    list = [...new Map(find(graph, symbol).map((each) => [keyOf(each), each])).values()];
    memo.lists.set(key, list);
    memo.size += 1 + list.length;
  }
  return list;
}

export function testsOf(graph: Graph, symbol: CodeSymbol): CoveringTest[] {
  const found: CoveringTest[] = [];
  const seen = new Set([keyOf(symbol)]);
  let frontier = [symbol];
  for (let distance = 1; distance <= FARTHEST; distance++) {
    const pending = frontier.slice(0, MOST_FOLLOWED).flatMap((callee) => once(graph, usersOf, callee));
    if (distance === 1 && symbol.role) pending.push(...runnersOf(graph, symbol));
    frontier = [];
    for (const reached of pending) {
      if (seen.has(keyOf(reached))) continue;
      seen.add(keyOf(reached));
      if (reached.kind === 'test') found.push({ test: reached, distance });
      else frontier.push(reached);
      for (const runner of runnersOf(graph, reached)) pending.push(runner);
    }
  }
  return found;
}

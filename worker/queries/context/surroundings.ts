import { labelOf } from '../../graph/addresses/address';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { inFileOrder, isTestCase, listOf, type Manner, splitByTest, type Use } from '../describe';
import { mirroredTests } from '../relations/tests';
import { calleesOf, distinctSymbols, usesOf } from '../uses';
import type { Span } from './spans';

/** Following a name loads every file that has it, so a commoner one is left to `graph`. */
const MOST_FOLLOWED_FILES = 40;
const MOST_CALLERS = 3;
const MOST_CALLEES = 3;
const MOST_TESTS = 2;
const MOST_ROUTES = 2;
const ROUTE_HOPS = 3;

function isCheap({ snapshot }: Graph, { name }: CodeSymbol): boolean {
  return snapshot.using(name).length <= MOST_FOLLOWED_FILES;
}

function outermost(graph: Graph, symbol: CodeSymbol): CodeSymbol {
  const outer = graph.symbol({ path: symbol.path, index: symbol.parent });
  return outer?.kind === 'function' || outer?.kind === 'method' ? outermost(graph, outer) : symbol;
}

/** The nearest routes that lead to a symbol. */
function routesTo(graph: Graph, symbol: CodeSymbol): string[] {
  if (graph.addresses.all('route').length === 0) return [];
  let frontier = [symbol];
  for (let hop = 0; hop < ROUTE_HOPS; hop++) {
    const routes = frontier
      .flatMap((each) => graph.addresses.of(each))
      .filter(({ kind }) => kind === 'route');
    if (routes.length > 0 || hop === ROUTE_HOPS - 1) return routes.map(labelOf);
    const [uses] = splitByTest(
      graph,
      usesOf(
        graph,
        frontier.filter((each) => isCheap(graph, each)),
      ).uses,
    );
    frontier = distinctSymbols(uses.flatMap(({ user }) => (user ? outermost(graph, user) : []))).slice(
      0,
      MOST_CALLERS,
    );
  }
  return [];
}

function useText({ path, line, user }: Use): string {
  const name = user && !isTestCase(user) && user.kind !== 'template' ? ` ${user.qualifiedName}` : '';
  return `${path}:${line}${name}`;
}

/** What some lines of a symbol call or render outside it. */
function describeCallees(
  graph: Graph,
  symbol: CodeSymbol,
  lines: Span,
  isWanted: Manner['isWanted'],
): string[] {
  const isInside = ({ path, line }: CodeSymbol): boolean =>
    path === symbol.path && symbol.start <= line && line <= symbol.end;
  const calls = calleesOf(graph, { ...symbol, start: lines.start, end: lines.end });
  return distinctSymbols(calls.map(({ callee }) => callee))
    .filter((callee) => isWanted(callee.path) && !isInside(callee))
    .map(({ path, start, end, name }) => `${path}:${start}-${end} ${name}`);
}

/** Who uses a symbol, by which route, what it calls, and its tests: a line for each that is known. */
export function surroundingsOf(
  graph: Graph,
  symbol: CodeSymbol,
  span: Span,
  isWanted: Manner['isWanted'],
): string[] {
  const { path, qualifiedName: name, start, end } = symbol;
  const manner: Manner = { detail: 'minimal', isWanted, near: path };
  const isFollowed = isCheap(graph, symbol);
  const hasDefault = graph.snapshot.facts(path)?.exports?.some(([exported]) => exported === 'default');
  // `export default Page` names it without using it.
  const isOwn = ({ line, user }: Use): boolean => (start <= line && line <= end) || (!user && !!hasDefault);
  const outside = (isFollowed ? usesOf(graph, [symbol]).uses : []).filter(
    (use) => use.path !== path || !isOwn(use),
  );
  const [callers, inTests] = splitByTest(graph, inFileOrder(outside, manner));
  const tests = inTests.length > 0 ? inTests.map(useText) : mirroredTests(graph, path).filter(isWanted);
  const routes = symbol.role === 'route' ? [] : routesTo(graph, outermost(graph, symbol));
  const callees = describeCallees(graph, symbol, span, isWanted);
  return [
    !isFollowed && `Many files name ${name}. For its callers: graph callers ${path}#${name}`,
    callers.length > 0 && `${name} is used by ${listOf(callers.map(useText), MOST_CALLERS)}`,
    routes.length > 0 && `${name} is reached by ${listOf(routes, MOST_ROUTES)}`,
    tests.length > 0 &&
      `${inTests.length > 0 ? 'Its tests' : 'Tests named like its file'}: ${listOf(tests, MOST_TESTS)}`,
    callees.length > 0 && `${name} calls ${listOf(callees, MOST_CALLEES)}`,
  ].filter((line) => line !== false);
}

import type { CallSite, CodeSymbol, Graph } from '../graph/graph';
import { stepwise } from '../graph/pace';
import type { Use } from './describe';

/** The title of the uses that are links. */
export const LINKS = 'links and redirects';

export function keyOf({ path, index }: { path: string; index: number }): string {
  return `${index} ${path}`;
}

export function distinctSymbols(symbols: CodeSymbol[]): CodeSymbol[] {
  return [...new Map(symbols.map((symbol) => [keyOf(symbol), symbol])).values()];
}

function useOfCall({ path, line, caller, via, address }: CallSite): Use {
  const through = address ?? via?.qualifiedName;
  return { path, line, user: caller, via, note: through && `via ${through}` };
}

const CONSTRUCTORS = new Set(['constructor', '__init__', '__construct', 'initialize', 'init']);

export function membersOf(graph: Graph, { path, index }: CodeSymbol): CodeSymbol[] {
  return graph.symbolsIn(path).filter(({ parent }) => parent === index);
}

function constructs({ name }: CodeSymbol, type: CodeSymbol): boolean {
  return name === type.name || CONSTRUCTORS.has(name);
}

/** A class is called through its constructors, where its language has them as members. */
function withConstructors(graph: Graph, symbols: CodeSymbol[]): CodeSymbol[] {
  return symbols.flatMap((symbol) => {
    if (symbol.kind !== 'class') return symbol;
    return [symbol, ...membersOf(graph, symbol).filter((member) => constructs(member, symbol))];
  });
}

/** The calls of any of `symbols`. `possible` are matches by name alone. */
export function callsOf(graph: Graph, symbols: CodeSymbol[]): { calls: Use[]; possible: Use[] } {
  const callees = distinctSymbols(withConstructors(graph, symbols));
  graph.prepare(callees);
  const found = stepwise(callees, (symbol) => {
    const { calls, possible } = graph.callers(symbol);
    return [{ calls: calls.map(useOfCall), possible: possible.map(useOfCall) }];
  });
  return { calls: found.flatMap(({ calls }) => calls), possible: found.flatMap(({ possible }) => possible) };
}

/** The calls of `symbols`, and every other mention. */
export function usesOf(graph: Graph, symbols: CodeSymbol[]): { uses: Use[]; possible: Use[] } {
  const { calls, possible } = callsOf(graph, symbols);
  const mentions = stepwise(symbols, (symbol) => graph.references(symbol));
  const uses = mentions.map(({ path, line, user, kind, address }) => ({
    path,
    line,
    user,
    isLink: address !== undefined,
    note: kind === 'write' ? 'writes' : address && `to ${address}`,
  }));
  return { uses: [...uses, ...calls], possible };
}

/** What a symbol calls within the repo, in the order of the calls. */
export function calleesOf(graph: Graph, symbol: CodeSymbol): { callee: CodeSymbol; line: number }[] {
  return graph.callees(symbol).flatMap(({ target, line }) => {
    const callee = target && graph.symbol(target);
    return callee ? { callee, line } : [];
  });
}

/** What runs when a symbol is called. For a class that is its construction, and none of its other methods. */
export function calleesOnCall(graph: Graph, symbol: CodeSymbol): { callee: CodeSymbol; line: number }[] {
  const members = symbol.kind === 'class' ? membersOf(graph, symbol) : [];
  const idle = members.filter((member) => member.kind !== 'field' && !constructs(member, symbol));
  return calleesOf(graph, symbol).filter(
    ({ line }) => !idle.some(({ start, end }) => start <= line && line <= end),
  );
}

/** `symbols`, and for a type all that is defined in it. */
export function withMembers(graph: Graph, symbols: CodeSymbol[]): CodeSymbol[] {
  const types = symbols.filter(({ kind }) => kind !== 'function' && kind !== 'method');
  const prefixes = new Set(types.map(({ qualifiedName }) => qualifiedName));
  const members = [...new Set(types.map(({ path }) => path))]
    .flatMap((path) => graph.symbolsIn(path))
    .filter(({ qualifiedName, name }) => prefixes.has(qualifiedName.slice(0, -name.length - 1)));
  return distinctSymbols([...symbols, ...members]);
}

import { nearest } from '../core/repo-paths';
import { append } from '../graph/file-index';
import type { CodeSymbol, Graph } from '../graph/graph';
import { keyOf } from './uses';

/**
 * One symbol as a person means it, the main definition first. Overloads, a prototype and its body, and the
 * parts of a partial or reopened type are several definitions of one subject.
 */
export type Subject = [CodeSymbol, ...CodeSymbol[]];

/** A declaration in C or C++ whose body, if it has one, stands elsewhere. */
export function isPrototype({ snapshot }: Graph, { fallback, path }: CodeSymbol): boolean {
  const language = fallback ? snapshot.facts(path)?.language : undefined;
  return language === 'c' || language === 'cpp';
}

/** Two programs in one repo may each define a name, and then a prototype goes with the nearest. */
function bodyOf(graph: Graph, prototype: CodeSymbol, named: CodeSymbol[]): CodeSymbol {
  const alike = named.filter(
    ({ qualifiedName, namespace, kind, hidden, path }) =>
      qualifiedName === prototype.qualifiedName &&
      namespace === prototype.namespace &&
      kind === prototype.kind &&
      (path === prototype.path || Boolean(hidden) === Boolean(prototype.hidden)),
  );
  const bodies = alike.filter((symbol) => !isPrototype(graph, symbol));
  return nearest(bodies, prototype.path, ({ path }) => path)[0] ?? alike[0] ?? prototype;
}

function identityOf(graph: Graph, symbol: CodeSymbol, named: CodeSymbol[]): string {
  if (symbol.partial) return `type ${keyOf(graph.wholeOf(symbol))}`;
  const owner = graph.ownerOf(symbol);
  if (owner) return `${symbol.name} of ${keyOf(owner)}`;
  const { qualifiedName, path } = isPrototype(graph, symbol) ? bodyOf(graph, symbol, named) : symbol;
  return `${qualifiedName} in ${path}`;
}

/** Sorts the definitions of one name into the subjects that they make up. */
export function subjectsOf(graph: Graph, named: CodeSymbol[]): Subject[] {
  if (named.length < 2) return named.map((symbol) => [symbol]);
  const keys = new Set(named.map(keyOf));
  // A constructor bears its class's name, and the class is meant.
  const meant = named.filter((symbol) => {
    const owner = symbol.role === 'constructor' ? graph.ownerOf(symbol) : undefined;
    return !keys.has(keyOf(owner ?? { path: symbol.path, index: symbol.parent }));
  });
  const isMinor = (symbol: CodeSymbol): number => Number(isPrototype(graph, symbol));
  const groups = new Map<string, CodeSymbol[]>();
  for (const symbol of meant) append(groups, identityOf(graph, symbol, named), symbol);
  return [...groups.values()].map(
    (symbols) => symbols.sort((left, right) => isMinor(left) - isMinor(right)) as Subject,
  );
}

/** A subject with its definitions in other files, such as the body of a prototype. */
export function wholeSubject(graph: Graph, subject: Subject): Subject {
  const [symbol] = subject;
  const named = graph.snapshot
    .defining(symbol.name)
    .flatMap((path) => graph.symbolsIn(path))
    .filter(({ name, role }) => name === symbol.name && role === symbol.role);
  const holdsIt = (other: Subject): boolean => other.some((part) => keyOf(part) === keyOf(symbol));
  return subjectsOf(graph, named).find(holdsIt) ?? subject;
}

/** What implements a symbol. A method that is declared in a class and defined outside it counts once. */
export function implementationsOf(graph: Graph, symbol: CodeSymbol): CodeSymbol[] {
  const all = graph.implementations(symbol);
  if (!all.some((each) => isPrototype(graph, each))) return all;
  const bodies = new Set(
    all.filter((each) => !isPrototype(graph, each)).map((body) => identityOf(graph, body, all)),
  );
  return all.filter((each) => !isPrototype(graph, each) || !bodies.has(identityOf(graph, each, all)));
}

import { fileNameOf } from '../core/nearness';
import type { CodeInView, Tie, Whereabouts } from '../core/ties';
import { definersOf } from './definers';
import type { CodeSymbol, Graph } from './graph';
import type { Mention } from './mentions';
import { likenessOf, renamedSymbol } from './renames';

const MOST_TIES = 40;
const MOST_NAMESAKES = 50;

/** Overloads share a name, and count as one body. Nothing when the code is not there. */
function hashAt(graph: Graph, path: string, name: string | undefined): string | undefined {
  if (name === undefined) return graph.snapshot.facts(path)?.hash;
  const bodies = graph.symbolsIn(path).filter(({ qualifiedName }) => qualifiedName === name);
  return (
    bodies
      .map(({ hash }) => hash)
      .join('')
      .slice(0, 1000) || undefined
  );
}

function ownerIn(name: string | undefined): string | undefined {
  return name?.split('.').at(-2);
}

/** The other files that hold a symbol of this name. For a file, those with its name or its first symbol. */
function namesakesOf(graph: Graph, { path, name, anchor }: Pick<Tie, 'path' | 'name' | 'anchor'>): string[] {
  const defining = anchor === undefined ? [] : definersOf(graph.snapshot, anchor, ownerIn(name));
  const holders =
    name === undefined
      ? [
          ...[...graph.snapshot.paths()].filter((other) => fileNameOf(other) === fileNameOf(path)),
          ...defining.filter((other) => graph.symbolsIn(other)[0]?.name === anchor),
        ]
      : defining.filter((other) => hashAt(graph, other, name));
  return [...new Set(holders)].filter((other) => other !== path).sort();
}

function tieOf(graph: Graph, { path, symbol }: Mention): Tie {
  const place = { path, name: symbol?.qualifiedName, anchor: (symbol ?? graph.symbolsIn(path)[0])?.name };
  const namesakes = namesakesOf(graph, place).slice(0, MOST_NAMESAKES);
  return {
    ...place,
    hash: hashAt(graph, path, place.name) ?? '',
    namesakes,
    ...(symbol && likenessOf(graph, symbol)),
  };
}

/** A file or class that is named only to say where a symbol is would go stale with every edit around it. */
function holds(outer: Mention, inner: Mention): boolean {
  if (outer.path !== inner.path || !inner.symbol) return false;
  return !outer.symbol || inner.symbol.qualifiedName.startsWith(`${outer.symbol.qualifiedName}.`);
}

/** The ties for a text's mentions, each with the offset at which it is first named. */
export function tiesFor(graph: Graph, all: Mention[]): (Tie & { offset: number })[] {
  const byPlace = Map.groupBy(all, ({ path, symbol }) => `${path}#${symbol?.qualifiedName}`);
  const mentions = [...byPlace.values()].flatMap((same) => same.slice(0, 1));
  return mentions
    .filter((outer) => !mentions.some((inner) => holds(outer, inner)))
    .slice(0, MOST_TIES)
    .map((mention) => ({ ...tieOf(graph, mention), offset: mention.offset }));
}

/** The symbol with the same name and body, in another file or another class. */
function movedSymbol(
  graph: Graph,
  { hash, name: was, anchor = '', namesakes = [] }: Tie,
): CodeSymbol | undefined {
  return definersOf(graph.snapshot, anchor, ownerIn(was))
    .filter((path) => !namesakes.includes(path))
    .sort()
    .flatMap((path) => graph.symbolsIn(path))
    .find(({ path, name, qualifiedName }) => name === anchor && hashAt(graph, path, qualifiedName) === hash);
}

/** It is worked out anew from the checkout each time, so a revert or another branch needs no bookkeeping. */
export function whereaboutsOf(graph: Graph, tie: Tie): Whereabouts {
  const { path, name, namesakes = [] } = tie;
  const hash = hashAt(graph, path, name);
  if (hash === tie.hash) return { path, name, isChanged: false };
  // A move may leave a forwarding stub behind, so the body is looked for even when the name is still here.
  const moved = name === undefined ? undefined : movedSymbol(graph, tie);
  if (moved) return { path: moved.path, name: moved.qualifiedName, isChanged: false };
  if (hash !== undefined) return { path, name, isChanged: true };

  const newcomers = namesakesOf(graph, tie).filter((other) => !namesakes.includes(other));
  const same = newcomers.find((other) => hashAt(graph, other, name) === tie.hash);
  if (same) return { path: same, name, isChanged: false };
  const renamed = renamedSymbol(graph, tie);
  if (renamed) return { path: renamed.path, name: renamed.qualifiedName, isChanged: false };
  return newcomers.length === 1 ? { path: newcomers[0], name, isChanged: true } : { isChanged: true };
}

/** The `Class.name` of each symbol that a view shows, with those around and inside it. */
export function namesInView(graph: Graph, { path, name, start = 1, end = Infinity }: CodeInView): string[] {
  const isShown = (symbol: CodeSymbol): boolean =>
    name === undefined
      ? symbol.start <= end && start <= symbol.end
      : `${symbol.qualifiedName}.`.startsWith(`${name}.`) || name.startsWith(`${symbol.qualifiedName}.`);
  return graph
    .symbolsIn(path)
    .filter(isShown)
    .map(({ qualifiedName }) => qualifiedName);
}

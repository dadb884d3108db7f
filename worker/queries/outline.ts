import type { Detail } from '../core/detail';
import type { Excerpt } from '../core/excerpts';
import { NONE } from '../core/facts';
import { roleOf } from '../core/file-roles';
import type { CodeSymbol, Graph } from '../graph/graph';
import { isTestCase, shortSignature, tokensOf } from './describe';
import { routeNote } from './routes';
import { isPrototype } from './same-symbol';

const VALUES = new Set(['field', 'constant']);
/** Kinds that an outline doesn't spell out, since their place in it shows what they are. */
const UNLABELLED = new Set(['function', 'method', 'field', 'constant', 'heading', 'test', 'suite']);
const DEEPEST = 6;

interface Entry {
  symbol: CodeSymbol;
  depth: number;
  routes?: string;
}

function nameOf(symbol: CodeSymbol): string {
  if (symbol.kind === 'module' && symbol.receiver !== undefined) return `module ${symbol.qualifiedName}`;
  if (symbol.kind === 'key' || symbol.role === 'route') return shortSignature(symbol);
  const isCallable = symbol.kind === 'function' || symbol.kind === 'method';
  return `${UNLABELLED.has(symbol.kind) ? '' : `${symbol.kind} `}${symbol.name}${isCallable ? '()' : ''}`;
}

function signatureOf(symbol: CodeSymbol): string {
  if (isTestCase(symbol) || symbol.kind === 'heading') return symbol.name;
  const signature = shortSignature(symbol);
  const lacksKind =
    !UNLABELLED.has(symbol.kind) && symbol.kind !== 'key' && signature.startsWith(symbol.name);
  return `${lacksKind ? `${symbol.kind} ` : ''}${signature}${symbol.doc ? ` · ${symbol.doc}` : ''}`;
}

function linesOf(entries: Entry[], label: (symbol: CodeSymbol) => string): string[] {
  return entries.map(({ symbol, depth, routes }) => {
    const range = symbol.end > symbol.start ? `${symbol.start}-${symbol.end}` : symbol.start;
    return `${' '.repeat(depth)}${range} ${routes ? `${routes} ` : ''}${label(symbol)}`;
  });
}

function entriesOf(graph: Graph, symbols: CodeSymbol[]): Entry[] {
  const depths = new Map<number, number>([[NONE, -1]]);
  const entries = symbols.map((symbol) => {
    const depth = (depths.get(symbol.parent) ?? -1) + 1;
    depths.set(symbol.index, depth);
    return { symbol, depth, routes: routeNote(graph, symbol) };
  });
  return entries.sort((left, right) => left.symbol.start - right.symbol.start || left.depth - right.depth);
}

/** From the fullest outline to the shortest: signatures go first, then fields, then the inner levels. */
function versionsOf(graph: Graph, symbols: CodeSymbol[], detail: Detail): string[][] {
  const entries = entriesOf(graph, symbols);
  const withoutValues = entries.filter(({ symbol }) => !VALUES.has(symbol.kind));
  const shallower = Array.from({ length: DEEPEST }, (_, step) =>
    withoutValues.filter(({ depth }) => depth < DEEPEST - step),
  );
  // A class's name alone says too little, so its members are cut short instead.
  const choices = [entries, withoutValues, ...shallower].filter(
    (choice, at, all) => at === 0 || (choice.length >= 3 && choice.length !== all[at - 1]?.length),
  );
  const named = choices.map((choice) => linesOf(choice, nameOf));
  return detail === 'minimal' ? named : [linesOf(entries, signatureOf), ...named];
}

export function sizeOf(graph: Graph, path: string): string {
  const { lines = 0, nature } = graph.snapshot.facts(path) ?? {};
  const size = tokensOf(graph, path);
  return lines === 0 || nature === 'binary'
    ? size
    : `${lines} ${lines === 1 ? 'line' : 'lines'}, ${size} tokens`;
}

/** The outline of a file, or of a range of it. Nothing where it has no definitions. */
export function outlineOf(
  graph: Graph,
  path: string,
  detail: Detail,
  range?: { start: number; end: number },
): Excerpt | undefined {
  const all = graph.symbolsIn(path);
  const bodies = new Set(all.filter(({ fallback }) => !fallback).map(({ qualifiedName }) => qualifiedName));
  const isForward = (symbol: CodeSymbol): boolean =>
    symbol.parent === NONE && isPrototype(graph, symbol) && bodies.has(symbol.qualifiedName);
  const symbols = all
    .filter((symbol) => !isForward(symbol))
    .filter(({ line }) => !range || (range.start <= line && line <= range.end));
  if (symbols.length === 0) return undefined;
  const kind = roleOf(path, graph.snapshot.facts(path)) === 'data' ? 'shape' : 'outline';
  return {
    form: 'outline',
    path,
    range: range && { start: range.start, end: range.end },
    heading: range
      ? `${path}:${range.start}-${range.end} ${kind}`
      : `${path} ${kind} (${sizeOf(graph, path)})`,
    versions: versionsOf(graph, symbols, detail),
    more: 'Read a part as file#name or file:from-to.',
  };
}

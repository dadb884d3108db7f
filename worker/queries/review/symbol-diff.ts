import { append } from '../../graph/file-index';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { isPrototype } from '../same-symbol';
import { shapeOf } from './signatures';

/** What happened to one symbol between two snapshots. `listed` is in a file that was named and has no change. */
export type SymbolChange =
  | { change: 'added' | 'listed'; before?: undefined; after: CodeSymbol }
  | { change: 'removed'; before: CodeSymbol; after?: undefined }
  | { change: 'signature' | 'body' | 'moved'; before: CodeSymbol; after: CodeSymbol };

export function subjectOf({ before, after }: SymbolChange): CodeSymbol {
  return (after ?? before) as CodeSymbol;
}

const SAME_SYMBOL: ((symbol: CodeSymbol) => string)[] = [
  // Overloads share a name, so the closest matches are paired first.
  ({ path, qualifiedName, hash }) => `${path}\0${qualifiedName}\0${hash}`,
  ({ path, qualifiedName, signature }) => `${path}\0${qualifiedName}\0${signature}`,
  ({ path, qualifiedName }) => `${path}\0${qualifiedName}`,
  ({ qualifiedName, hash }) => `${qualifiedName}\0${hash}`,
];

function compare(before: CodeSymbol, after: CodeSymbol): SymbolChange | undefined {
  if (before.path !== after.path) return { change: 'moved', before, after };
  if (shapeOf(before) !== shapeOf(after)) return { change: 'signature', before, after };
  return before.hash === after.hash ? undefined : { change: 'body', before, after };
}

/** Lists a change once: an edited method without its class, and an added or removed class without its methods. */
function withoutEchoes(changes: SymbolChange[]): SymbolChange[] {
  const nameOf = ({ path, qualifiedName }: CodeSymbol): string => `${path}\0${qualifiedName}`;
  const parentOf = (symbol: CodeSymbol): string => nameOf(symbol).slice(0, -symbol.name.length - 1);
  const byName = new Map(changes.map((entry) => [nameOf(subjectOf(entry)), entry.change]));
  const parents = new Set(changes.map((entry) => parentOf(subjectOf(entry))));
  return changes.filter((entry) => {
    const symbol = subjectOf(entry);
    if (entry.change === 'body') return isCallable(symbol) || !parents.has(nameOf(symbol));
    return entry.change === 'signature' || byName.get(parentOf(symbol)) !== entry.change;
  });
}

/** A prototype changes with its body. */
function withoutPrototypes(changes: SymbolChange[], old: Graph, current: Graph): SymbolChange[] {
  const isDeclaration = (entry: SymbolChange): boolean =>
    isPrototype(entry.after ? current : old, subjectOf(entry));
  const keyOf = (entry: SymbolChange): string => `${entry.change} ${subjectOf(entry).qualifiedName}`;
  const ofBodies = new Set(changes.filter((entry) => !isDeclaration(entry)).map(keyOf));
  return changes.filter((entry) => !isDeclaration(entry) || !ofBodies.has(keyOf(entry)));
}

export function isCallable({ kind }: CodeSymbol): boolean {
  return kind === 'function' || kind === 'method';
}

/** The symbols of `paths` that differ between two graphs. */
export function diffSymbols(old: Graph, current: Graph, paths: string[]): SymbolChange[] {
  const unpairedBefore = new Set(paths.flatMap((path) => old.symbolsIn(path)));
  const unpairedAfter = new Set(paths.flatMap((path) => current.symbolsIn(path)));
  const changes: SymbolChange[] = [];
  for (const keyOf of SAME_SYMBOL) {
    const candidates = new Map<string, CodeSymbol[]>();
    for (const before of unpairedBefore) append(candidates, keyOf(before), before);
    for (const after of unpairedAfter) {
      const before = candidates.get(keyOf(after))?.shift();
      if (!before) continue;
      unpairedBefore.delete(before);
      unpairedAfter.delete(after);
      const change = compare(before, after);
      if (change) changes.push(change);
    }
  }
  for (const before of unpairedBefore) changes.push({ change: 'removed', before });
  for (const after of unpairedAfter) changes.push({ change: 'added', after });
  return withoutPrototypes(withoutEchoes(changes), old, current);
}

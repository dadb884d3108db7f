import { wholeWords } from '../../core/word-search';
import { append } from '../../graph/file-index';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { type Comparison, editsIn } from './comparison';
import type { SymbolChange } from './symbol-diff';

/** Rewrites a text of the old code with the new names. */
export type Rename = (text: string) => string;

export function ownerNameOf({ qualifiedName, name }: CodeSymbol): string {
  return qualifiedName.slice(0, Math.max(qualifiedName.length - name.length - 1, 0));
}

export function renamerOf(pairs: { before: CodeSymbol; after: CodeSymbol }[]): Rename {
  const renamed = pairs.filter(({ before, after }) => before.name !== after.name && before.role !== 'route');
  if (renamed.length === 0) return (text) => text;
  const names = new Map(renamed.map(({ before, after }) => [before.name, after.name]));
  const pattern = wholeWords([...names.keys()]);
  return (text) => text.replace(pattern, (name) => names.get(name) ?? name);
}

/** What tells a symbol that was renamed and edited: its signature, its size and the definition above it. */
function outlineOf(graph: Graph, symbol: CodeSymbol, rename: Rename): string {
  const { path, index, parent, name, signature, start, end } = symbol;
  const definitions = graph.snapshot.facts(path)?.definitions ?? [];
  const above = definitions.findLast((each, at) => at < index && each.parent === parent);
  return [
    path,
    rename(above?.name ?? ''),
    rename(signature.replace(name, '')).replace('?', ''),
    end - start,
  ].join('\0');
}

/** The pairs of a removed and an added symbol that are one under two names, where each has no rival. */
export function findRenames(
  { old, current }: Pick<Comparison, 'old' | 'current'>,
  removed: Set<CodeSymbol>,
  added: Set<CodeSymbol>,
  rename: Rename,
): [before: CodeSymbol, after: CodeSymbol][] {
  const likenesses = [
    (_: Graph, { path, shape }: CodeSymbol) => shape && `${path}\0${shape}`,
    outlineOf,
    // A file is often renamed with what it holds.
    (_: Graph, { shape, start, end }: CodeSymbol) => (end - start > 2 ? shape : undefined),
  ];
  const pairs = new Map<CodeSymbol, CodeSymbol>();
  const taken = new Set<CodeSymbol>();
  for (const likenessOf of likenesses) {
    const grouped = (graph: Graph, symbols: Set<CodeSymbol>, named: Rename): Map<string, CodeSymbol[]> => {
      const groups = new Map<string, CodeSymbol[]>();
      for (const symbol of symbols) {
        const likeness =
          pairs.has(symbol) || taken.has(symbol) ? undefined : likenessOf(graph, symbol, named);
        if (likeness) append(groups, `${symbol.kind} ${named(ownerNameOf(symbol))} ${likeness}`, symbol);
      }
      return groups;
    };
    const candidates = grouped(current, added, (text) => text);
    for (const [key, [before, ...rivals]] of grouped(old, removed, rename)) {
      const [after, ...others] = candidates.get(key) ?? [];
      if (!before || !after || rivals.length + others.length > 0 || before.name === after.name) continue;
      pairs.set(before, after);
      taken.add(after);
    }
  }
  return [...pairs];
}

/** Whether all that changed in a symbol is the names of what was renamed. */
export function onlyFollowsRenames(
  comparison: Comparison,
  { change, after }: SymbolChange,
  rename: Rename,
): boolean {
  if (change !== 'body' && change !== 'signature') return false;
  const edits = editsIn(comparison, after.path).filter(
    ({ at, added }) => at <= after.end && at + Math.max(added.length - 1, 0) >= after.start,
  );
  const textOf = (lines: { text: string }[]): string => lines.map(({ text }) => text).join('\n');
  const packed = (text: string): string => text.replace(/\s+/g, '');
  return (
    edits.length > 0 &&
    edits.every(({ removed, added }) => {
      const renamed = rename(textOf(removed));
      return renamed !== textOf(removed) && packed(renamed) === packed(textOf(added));
    })
  );
}

/** What each symbol of the old code is now, if it is still there. */
export function successorsOf(
  changes: SymbolChange[],
  current: Graph,
  rename: Rename,
): (symbol: CodeSymbol) => CodeSymbol | undefined {
  const moves = new Map(
    changes.flatMap(({ before, after }) =>
      before && after ? [[`${before.path}#${before.qualifiedName}`, after.path] as const] : [],
    ),
  );
  return ({ path, qualifiedName }) => {
    const [outermost] = qualifiedName.split('.');
    const home = moves.get(`${path}#${qualifiedName}`) ?? moves.get(`${path}#${outermost}`) ?? path;
    return current
      .symbolsIn(home)
      .find((now) => [qualifiedName, rename(qualifiedName)].includes(now.qualifiedName));
  };
}

import type { FileDiff, Hunk } from '../../core/diff';
import type { CodeSymbol, Graph } from '../../graph/graph';

/** The two states of the code that a review compares. */
export interface Comparison {
  old: Graph;
  current: Graph;
  /** Every path that differs, whether or not it is under review. */
  changed: Set<string>;
  /** Lacks a file whose source could not be had. */
  diffs: Map<string, FileDiff>;
}

export interface Line {
  line: number;
  text: string;
}

/** Lines that went, and those that took their place. `at` is where that is in the new file. */
interface Edit {
  removed: Line[];
  added: Line[];
  at: number;
}

function editsOfHunk({ oldStart, newStart, lines }: Hunk): Edit[] {
  const edits: Edit[] = [];
  let [before, after] = [oldStart, newStart];
  let open: Edit | undefined;
  for (const line of lines) {
    if (line.startsWith(' ')) {
      [before, after, open] = [before + 1, after + 1, undefined];
      continue;
    }
    if (!open) {
      open = { removed: [], added: [], at: after };
      edits.push(open);
    }
    if (line.startsWith('-')) open.removed.push({ line: before++, text: line.slice(1) });
    else open.added.push({ line: after++, text: line.slice(1) });
  }
  return edits;
}

const editsOfDiff = new WeakMap<FileDiff, Edit[]>();

export function editsIn({ diffs }: Comparison, path: string): Edit[] {
  const diff = diffs.get(path);
  if (!diff) return [];
  const edits = editsOfDiff.get(diff) ?? diff.hunks.flatMap(editsOfHunk);
  editsOfDiff.set(diff, edits);
  return edits;
}

export function linesOf(comparison: Comparison, path: string, side: 'removed' | 'added'): Line[] {
  return editsIn(comparison, path).flatMap((edit) => edit[side]);
}

/** The innermost definition around a line, of those that `isWanted` takes. */
export function holderAt(
  graph: Graph,
  path: string,
  line: number,
  isWanted: (kind: CodeSymbol['kind']) => boolean = (kind) => kind !== 'field' && kind !== 'key',
): CodeSymbol | undefined {
  const definitions = graph.snapshot.facts(path)?.definitions ?? [];
  const index = definitions.findLastIndex(
    ({ start, end, kind }) => start <= line && line <= end && isWanted(kind),
  );
  return graph.symbol({ path, index });
}

/** The same symbol in the other graph, if its text is the same there. */
export function unchanged(symbol: CodeSymbol, other: Graph): CodeSymbol | undefined {
  return other
    .symbolsIn(symbol.path)
    .find(({ qualifiedName, hash }) => qualifiedName === symbol.qualifiedName && hash === symbol.hash);
}

/** Where a line of the old file stands now. Nothing if it was edited or removed. */
export function lineNow(comparison: Comparison, path: string, line: number): number | undefined {
  const { old, current, changed, diffs } = comparison;
  if (!changed.has(path)) return line;
  if (!current.snapshot.has(path)) return undefined;
  if (!diffs.has(path)) {
    const holder = holderAt(old, path, line);
    const now = holder && unchanged(holder, current);
    return holder && now && line - holder.start + now.start;
  }
  let now = line;
  for (const { removed, added, at } of editsIn(comparison, path)) {
    if (at > now) break;
    if (now < at + removed.length) return undefined;
    now += added.length - removed.length;
  }
  return now;
}

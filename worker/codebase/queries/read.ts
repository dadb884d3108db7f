import { countTokens } from '../../core/budget';
import { SheafError } from '../../core/errors';
import { findSymbols } from '../../graph/targets';
import type { CodeView } from '../view';

export interface Excerpt {
  path: string;
  /** `source` starts at line `start`. An `outline` has one line per definition. */
  form: 'source' | 'outline';
  start: number;
  lines: string[];
}

function rangeOf({ graph }: CodeView, wanted: string): { path: string; start: number; end?: number } {
  if (graph.snapshot.has(wanted)) return { path: wanted, start: 1 };
  const [, path = '', start, end] = /^(.+):(\d+)-(\d+)$/.exec(wanted) ?? [];
  if (graph.snapshot.has(path)) return { path, start: Math.max(Number(start), 1), end: Number(end) };
  const [symbol] = findSymbols(graph, wanted);
  if (symbol) return symbol;
  throw new SheafError(
    'not_found',
    `${wanted} is not in the checkout. Give file, file:10-40 or file#symbol, from the root of the repo.`,
  );
}

async function excerpt(view: CodeView, wanted: string, budget: number): Promise<Excerpt> {
  const { path, start, end } = rangeOf(view, wanted);
  const source = await view.link?.call('read', { path });
  const symbols = view.graph.symbolsIn(path);
  if (source !== undefined && (end !== undefined || symbols.length === 0 || countTokens(source) <= budget)) {
    return {
      path,
      form: 'source',
      start,
      lines: source
        .trimEnd()
        .split('\n')
        .slice(start - 1, end),
    };
  }
  const inRange = symbols.filter(({ line }) => line >= start && line <= (end ?? line));
  return {
    path,
    form: 'outline',
    start,
    lines: inRange.map((symbol) => `${symbol.start}-${symbol.end} ${symbol.signature}`),
  };
}

export function read(
  view: CodeView,
  { paths, budget }: { paths: string[]; budget: number },
): Promise<Excerpt[]> {
  return Promise.all(paths.map((wanted) => excerpt(view, wanted, budget / paths.length)));
}

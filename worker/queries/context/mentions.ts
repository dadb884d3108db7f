import type { Mention } from '../../core/link';
import { termsOf } from '../../core/terms';
import type { CodeSymbol, Graph } from '../../graph/graph';
import type { CodeView } from '../view';
import { saturated } from './rank-files';

const WINDOW_LINES = 30;

function mentionsInOutline(graph: Graph, path: string, terms: string[]): Mention[] {
  return (graph.snapshot.facts(path)?.definitions ?? []).flatMap(({ line, signature, doc = '' }) =>
    termsOf(`${signature} ${doc}`)
      .filter((term) => terms.includes(term))
      .map((term): Mention => [line, term]),
  );
}

/** Where each file mentions the terms: in its whole text if there is a reader, else in its outline. */
export async function findMentions(
  { graph, reader }: CodeView,
  paths: string[],
  terms: string[],
): Promise<Map<string, Mention[]>> {
  const found = await reader?.mentions({ paths, terms });
  return new Map(paths.map((path, index) => [path, found?.[index] ?? mentionsInOutline(graph, path, terms)]));
}

function scoreOf(mentions: Mention[], weights: Map<string, number>, length = 1): number {
  let score = 0;
  for (const [term, repeats] of Map.groupBy(mentions, ([, term]) => term)) {
    score += (weights.get(term) ?? 0) * saturated(repeats.length, length);
  }
  return score;
}

/** The score of the file's best stretch of lines. Words that meet in one place say more than scattered ones. */
export function bestWindow(mentions: Mention[], weights: Map<string, number>): number {
  const halves = Map.groupBy(mentions, ([line]) => Math.floor(line / (WINDOW_LINES / 2)));
  const scores = [...halves].map(([half, own]) =>
    scoreOf([...own, ...(halves.get(half + 1) ?? [])], weights),
  );
  return Math.max(0, ...scores);
}

/** A file's symbols by how well they fit the task, best first. A mention counts for the innermost one. */
export function bestSymbols(
  symbols: CodeSymbol[],
  mentions: Mention[],
  weights: Map<string, number>,
): { symbol: CodeSymbol; score: number }[] {
  const targets = symbols.filter(
    ({ kind, parent }) => kind !== 'field' && kind !== 'test' && !isInFunction(symbols[parent]),
  );
  const owned = Map.groupBy(mentions, ([line]) =>
    targets.findLast(({ start, end }) => start <= line && line <= end),
  );
  return [...owned]
    .flatMap(([symbol, own]) => {
      if (!symbol) return [];
      const named = [...new Set(termsOf(symbol.name))].reduce(
        (sum, term) => sum + (weights.get(term) ?? 0),
        0,
      );
      const length = Math.max((symbol.end - symbol.start) / WINDOW_LINES, 1);
      return { symbol, score: named + scoreOf(own, weights, Math.sqrt(length)) };
    })
    .sort((left, right) => right.score - left.score);
}

function isInFunction(parent: CodeSymbol | undefined): boolean {
  return parent?.kind === 'function' || parent?.kind === 'method' || parent?.kind === 'test';
}

import { SheafError } from '../../core/errors';
import { globFilter } from '../../core/glob';
import { splitLines } from '../../core/lines';
import { rankFiles } from '../../core/nearness';
import type { TextMatch, TextMatches, TextQuery } from '../../core/source';
import { type LineHit, matchesAt, shareRoom } from '../../core/text-matches';
import { gatherWords, searchesForWords } from '../../core/word-matches';
import type { WordMatches, WordQuery } from '../../core/word-search';
import { type Pattern, patternOf } from './pattern';
import { SearchPace } from './search-pace';
import { anyOf, trigramsOfText } from './trigrams';

/** The texts of one commit. A search has one of them in memory at a time. */
export interface Tree {
  /** The paths with a text that meets a query of the trigram index. */
  candidates(trigrams: string | undefined): string[];
  text(path: string): string | undefined;
  /** The paths that have no text because of their size. */
  oversized(): string[];
  /** Why each of `paths` that was not parsed was not. */
  skipped(paths: string[]): Map<string, string>;
}

/** A candidate had a text when the search began, but other requests run during its pauses. */
function textOf(tree: Tree, path: string): string {
  const text = tree.text(path);
  if (text !== undefined) return text;
  throw new SheafError('conflict', 'The stored source was deleted during the search. Search again.');
}

/** How many matches a text has, and the lines of the first `most`. */
async function findHits(
  text: string,
  pattern: Pattern,
  most: number,
  pace: SearchPace,
): Promise<{ count: number; hits: LineHit[]; lines: string[] }> {
  if (pace.spend(text.length)) await pace.pause();
  const lines = pattern.mayMatch(text) ? splitLines(text) : [];
  const hits: LineHit[] = [];
  let count = 0;
  for (const step of pattern.steps(text, lines, most > 0)) {
    if (typeof step === 'number') {
      if (pace.spend(step * pattern.weight)) await pace.pause();
      continue;
    }
    count += 1;
    if (most === 0) continue;
    for (const hit of step) hits.push(hit);
    if (hits.length >= most) break;
  }
  return { count, hits, lines };
}

/** Counts the matches in every file that can have one, and then takes lines from the best files only. */
export async function searchTree(tree: Tree, query: TextQuery): Promise<TextMatches> {
  const [pattern, pace] = [patternOf(query), new SearchPace()];
  const counts = new Map<string, number>();
  const oversized = tree.oversized().filter(globFilter(query.glob)).length;
  for (const path of tree.candidates(pattern.trigrams).filter(globFilter(query.glob))) {
    const { count } = await findHits(textOf(tree, path), pattern, 0, pace);
    if (count > 0) counts.set(path, count);
  }
  const ranked = rankFiles(counts.keys(), query.near, query.pattern);
  const files = new Map(ranked.map((path) => [path, counts.get(path) ?? 0]));
  const found: TextMatch[][] = [];
  let matches = 0;
  for (const [path, count] of files) {
    if (matches >= query.most) break;
    const { hits, lines } = await findHits(textOf(tree, path), pattern, query.most, pace);
    // A copy, since a slice of a text keeps all of it in memory.
    found.push(structuredClone(matchesAt(path, lines, hits, query)));
    matches += Math.min(count, query.most / 4);
  }
  return { ...shareRoom(found, files, query), oversized };
}

export function findWordsInTree(tree: Tree, query: WordQuery): Promise<WordMatches> {
  const [isSearched, pace] = [searchesForWords(query), new SearchPace()];
  const candidates = tree.candidates(anyOf(query.words.map(trigramsOfText)));
  const skipped = tree.skipped(candidates);
  const holders = candidates.filter((path) => isSearched(path, skipped.get(path)));
  return gatherWords(query, holders, async (path) => {
    const text = textOf(tree, path);
    if (pace.spend(text.length * query.words.length)) await pace.pause();
    return query.words.some((word) => text.includes(word)) ? splitLines(text) : [];
  });
}

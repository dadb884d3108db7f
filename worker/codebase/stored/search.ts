import { SheafError } from '../../core/errors';
import { globFilter } from '../../core/glob';
import { splitLines } from '../../core/lines';
import { rankFiles } from '../../core/nearness';
import type { TextMatch, TextMatches, TextQuery } from '../../core/source';
import { type LineHit, matchesAt, shareRoom } from '../../core/text-matches';
import { gatherWords, searchesForWords } from '../../core/word-matches';
import type { WordMatches, WordQuery } from '../../core/word-search';
import { type Pattern, patternOf } from './pattern';
import { Overdue, SearchPace } from './search-pace';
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

/** Nothing can stop one step of a regex, so one that could by itself take seconds is not begun. */
const MOST_WORK_IN_STEP = 500_000_000;
/** After the counting, for taking lines from the best files. */
const SECONDS_FOR_LINES = 3;

interface Hits {
  count: number;
  hits: LineHit[];
  lines: string[];
  isPartial: boolean;
}

/** How many matches a text has, and the lines of the first `most`. */
async function findHits(text: string, pattern: Pattern, most: number, pace: SearchPace): Promise<Hits> {
  if (pace.spend(text.length)) await pace.pause();
  const found: Hits = { count: 0, hits: [], lines: [], isPartial: false };
  if (!pattern.mayMatch(text)) return found;
  found.lines = splitLines(text);
  for (const step of pattern.steps(text, found.lines, most > 0)) {
    if (typeof step === 'number') {
      const work = step * pattern.weight;
      if (work > MOST_WORK_IN_STEP) return { ...found, isPartial: true };
      if (pace.spend(work)) await pace.pause();
      continue;
    }
    found.count += 1;
    if (most === 0) continue;
    for (const hit of step) found.hits.push(hit);
    if (found.hits.length >= most) break;
  }
  return found;
}

/** Says whether the work was cut short by its deadline. */
function isOverdue(work: () => Promise<void>): Promise<boolean> {
  return work().then(
    () => false,
    (error) => error instanceof Overdue || Promise.reject(error),
  );
}

/**
 * Counts the matches in every file that can have one, and then takes lines from the best files only. It goes
 * from the best file down, so a search that stops at its deadline has seen those that matter most.
 */
export async function searchTree(
  tree: Tree,
  query: TextQuery,
): Promise<TextMatches & { isPartial: boolean }> {
  const [pattern, isWanted] = [patternOf(query), globFilter(query.glob)];
  const oversized = tree.oversized().filter(isWanted).length;
  const candidates = rankFiles(tree.candidates(pattern.trigrams).filter(isWanted), query.near, query.pattern);
  const files = new Map<string, number>();
  let hasSkipped = false;
  const lacksFiles = await isOverdue(async () => {
    const pace = new SearchPace();
    for (const path of candidates) {
      const { count, isPartial } = await findHits(textOf(tree, path), pattern, 0, pace);
      if (count > 0) files.set(path, count);
      hasSkipped ||= isPartial;
    }
  });
  const found: TextMatch[][] = [];
  const lacksLines = await isOverdue(async () => {
    const pace = new SearchPace(SECONDS_FOR_LINES);
    let matches = 0;
    for (const [path, count] of files) {
      if (matches >= query.most) break;
      const { hits, lines } = await findHits(textOf(tree, path), pattern, query.most, pace);
      // A copy, since a slice of a text keeps all of it in memory.
      found.push(structuredClone(matchesAt(path, lines, hits, query)));
      matches += Math.min(count, query.most / 4);
    }
  });
  return { ...shareRoom(found, files, query), oversized, isPartial: hasSkipped || lacksFiles || lacksLines };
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

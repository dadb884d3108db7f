// The search for whole words, whether over a link or in stored source.

import { globFilter } from './glob';
import { rankFiles } from './nearness';
import { around } from './text-matches';
import {
  suffixOf,
  usageOf,
  type WordMatch,
  type WordMatches,
  type WordQuery,
  wholeWords,
} from './word-search';

const MOST_MATCHES = 2000;
const MOST_IN_FILE = 200;
/** A longer line is minified code or data. */
const LONGEST_LINE = 2000;
const COMMENT = /^\s*(\/\/|\/?\*+(\s|$)|#+(\s|$)|--+\s|;;|<!--|<%#|\{#\s)/;

/** The test of whether a query looks in a file. `skipped` is why the file was not parsed. */
export function searchesForWords(query: WordQuery): (path: string, skipped?: string) => boolean {
  const [except, isWanted] = [new Set(query.except), globFilter(query.glob)];
  return (path, skipped) => {
    const isUnread = skipped ? skipped !== 'minified' : !except.has(suffixOf(path));
    return isUnread && isWanted(path) && usageOf(path) !== undefined;
  };
}

function matchesIn(path: string, lines: string[], pattern: RegExp, { withComments }: WordQuery): WordMatch[] {
  return lines.flatMap((line, index) => {
    if (line.length > LONGEST_LINE || line.search(pattern) < 0) return [];
    const isComment = COMMENT.test(line) || undefined;
    if (isComment && !withComments) return [];
    const columns = new Map([...line.matchAll(pattern)].reverse().map((found) => [found[0], found.index]));
    return [...columns].map(([word, at]) => {
      const text = around(line, at);
      return { path, line: index + 1, word, text, isComment };
    });
  });
}

/** The matches in the files that may hold a word. It has one file's lines at a time. */
export async function gatherWords(
  query: WordQuery,
  holders: string[],
  readLines: (path: string) => string[] | Promise<string[]>,
): Promise<WordMatches> {
  const pattern = wholeWords(query.words);
  const result: WordMatches = { matches: [], isCut: false };
  for (const path of rankFiles(holders)) {
    if (result.matches.length >= MOST_MATCHES) return { ...result, isCut: true };
    const found = matchesIn(path, await readLines(path), pattern, query);
    result.isCut ||= found.length > MOST_IN_FILE;
    // A copy, since a slice of a text keeps all of it in memory.
    result.matches.push(...structuredClone(found.slice(0, MOST_IN_FILE)));
  }
  return result;
}

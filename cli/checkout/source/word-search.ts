import { globFilter } from '../../../worker/core/glob';
import { LIMITS } from '../../../worker/core/limits';
import { rankFiles } from '../../../worker/core/nearness';
import {
  suffixOf,
  usageOf,
  type WordMatch,
  type WordMatches,
  type WordQuery,
  wholeWords,
} from '../../../worker/core/word-search';
import { readCommitted } from './committed';
import type { SourceContext } from './context';
import { findHolders } from './literal-search';
import { ripgrep } from './ripgrep';
import { openServedFile } from './served-file';
import { around } from './text-search';

const MOST_MATCHES = 2000;
const MOST_IN_FILE = 200;
/** A longer line is minified code or data. */
const LONGEST_LINE = 2000;
const COMMENT = /^\s*(\/\/|\/?\*+(\s|$)|#+(\s|$)|--+\s|;;|<!--|<%#|\{#\s)/;

function readLines(path: string, context: SourceContext): string[] {
  try {
    return openServedFile(path, context).lines;
  } catch {
    // Binary, too large or secret: such a file is no part of a search.
    return [];
  }
}

function matchesIn(path: string, lines: string[], pattern: RegExp, { withComments }: WordQuery): WordMatch[] {
  return lines.flatMap((line, index) => {
    if (line.length > LONGEST_LINE || line.search(pattern) < 0) return [];
    const isComment = COMMENT.test(line) || undefined;
    if (isComment && !withComments) return [];
    const columns = new Map([...line.matchAll(pattern)].reverse().map((found) => [found[0], found.index]));
    return [...columns].map(([word, at]) => {
      const text = around(line, Buffer.byteLength(line.slice(0, at)) + 1);
      return { path, line: index + 1, word, text, isComment };
    });
  });
}

async function listHolders(words: string[], paths: string[], context: SourceContext): Promise<string[]> {
  const kept = findHolders(words, paths, context);
  if (kept) return kept;
  const flags = ['--fixed-strings', '--count', '--max-count=1', ...words.map((word) => `--regexp=${word}`)];
  const signal = AbortSignal.timeout(LIMITS.searchSeconds * 1000);
  return (await ripgrep(context.checkout.root, flags, paths, signal)).map(([path]) => path);
}

export async function findWords(query: WordQuery, context: SourceContext): Promise<WordMatches> {
  const [except, isWanted] = [new Set(query.except), globFilter(query.glob)];
  const paths: string[] = [];
  for (const [path, { skipped }] of context.syncer.state.files) {
    const isUnread = skipped ? skipped !== 'minified' : !except.has(suffixOf(path));
    if (isUnread && isWanted(path) && usageOf(path)) paths.push(path);
  }
  const committed = query.commit
    ? await readCommitted(query.commit, query.words, context.checkout)
    : undefined;
  const searched = paths.filter((path) => committed?.isAsCheckedOut(path) ?? true);
  const holders = [
    ...(searched.length > 0 ? await listHolders(query.words, searched, context) : []),
    ...[...(committed?.lines.keys() ?? [])].filter((path) => isWanted(path) && !except.has(suffixOf(path))),
  ];
  const pattern = wholeWords(query.words);
  const result: WordMatches = { matches: [], isCut: false };
  for (const path of rankFiles(holders)) {
    if (result.matches.length >= MOST_MATCHES) return { ...result, isCut: true };
    const found = matchesIn(path, committed?.lines.get(path) ?? readLines(path, context), pattern, query);
    result.isCut ||= found.length > MOST_IN_FILE;
    result.matches.push(...found.slice(0, MOST_IN_FILE));
  }
  return result;
}

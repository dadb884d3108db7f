import { globFilter } from '../../../worker/core/glob';
import { LIMITS } from '../../../worker/core/limits';
import { gatherWords, searchesForWords } from '../../../worker/core/word-matches';
import { suffixOf, type WordMatches, type WordQuery } from '../../../worker/core/word-search';
import { readCommitted } from './committed';
import type { SourceContext } from './context';
import { findHolders } from './literal-search';
import { ripgrep } from './ripgrep';
import { readServedLines } from './served-file';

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
  const isSearched = searchesForWords(query);
  for (const [path, { skipped }] of context.syncer.state.files)
    if (isSearched(path, skipped)) paths.push(path);
  const committed = query.commit
    ? await readCommitted(query.commit, query.words, context.checkout)
    : undefined;
  const searched = paths.filter((path) => committed?.isAsCheckedOut(path) ?? true);
  const holders = [
    ...(searched.length > 0 ? await listHolders(query.words, searched, context) : []),
    ...[...(committed?.lines.keys() ?? [])].filter((path) => isWanted(path) && !except.has(suffixOf(path))),
  ];
  return gatherWords(query, holders, (path) => committed?.lines.get(path) ?? readServedLines(path, context));
}

import { globFilter } from '../core/glob';
import { LIMITS } from '../core/limits';
import { fileNameOf, rankFiles } from '../core/nearness';
import type { Graph } from '../graph/graph';
import { type Manner, tokensOf } from './describe';
import { cleanPath, filesAt, filesUnder } from './paths';
import type { Answer } from './place';

/** Finding a file's size loads its facts, so it is done only for as many files as a reply can hold. */
const MOST_FILES = 1500;
const GLOB_SIGNS = /[*?]|\{[^{}]*,[^{}]*\}|^!/;

/** Glob characters also occur in code: `import * as z`, `!important` and a doc comment's start are no globs. */
function isSurelyGlob(query: string): boolean {
  const [first = '', ...others] = query.split(/\s+/);
  const isPattern = GLOB_SIGNS.test(first) && !/^!|^\/\*+$/.test(first) && first !== '*/';
  const isPathLike = (word: string): boolean => /^!\S|\S\/|\*\./.test(word);
  return isPattern && (others.length === 0 || [first, ...others].every(isPathLike));
}

/** Files by glob, path or folder. If `loosely`, then failing those by any part of the path. */
export function findFiles(graph: Graph, query: string, loosely: boolean): string[] {
  const exact = filesAt(graph, query);
  if (exact.length > 0 || query.length > LIMITS.globCharacters) return exact;
  const paths = [...graph.snapshot.paths()];
  if (loosely ? GLOB_SIGNS.test(query) : isSurelyGlob(query)) return paths.filter(globFilter(query));
  const under = /^\/?$/.test(query) || (!loosely && !query.includes('/')) ? [] : filesUnder(graph, query);
  if (under.length > 0 || !loosely) return under;
  const words = cleanPath(query).toLowerCase().split(/\s+/);
  const holding = paths.filter((path) => words.every((word) => path.toLowerCase().includes(word)));
  return holding.length > 0 ? holding : paths.filter(globFilter(query));
}

export function filesAnswer(graph: Graph, found: string[], query: string, manner: Manner): Answer {
  const ranked = rankFiles(found.filter(manner.isWanted), manner.near, fileNameOf(query).replace(/\..*/, ''));
  const places = ranked
    .slice(0, MOST_FILES)
    .map((path) => ({ path, line: 0, name: '', note: tokensOf(graph, path) }));
  return ranked.length > 0 ? [{ title: 'files, with size in tokens', places, total: ranked.length }] : [];
}

// How a route is written in text that the graph does not follow.
import { HOLE } from '../core/address-facts';
import { escapeRegex, type WordMatch } from '../core/word-search';
import type { WholeAddress } from '../graph/addresses/address';
import { patternOf } from '../graph/addresses/url-patterns';
import type { CodeSymbol, Graph } from '../graph/graph';
import type { NetRequest } from './text-net';

const FIXED = /^[\p{L}\p{N}_.~-]+$/u;
/** What may fill a parameter: a value, or the code that gives one. */
const FILLING = '[^/]{1,80}';

/** The longest fixed part of a path, and the test of a line that holds all of it. */
function spellingsOf({ name }: WholeAddress): { word: string; pattern: RegExp }[] {
  // A prefix that could not be read is left to whatever stands before the path.
  return patternOf(name.replace(new RegExp(`^/${HOLE}+`), '')).flatMap((segments) => {
    const runs = segments
      .map((part) => (FIXED.test(part) ? part : HOLE))
      .join('/')
      .split(new RegExp(`/?${HOLE}/?`));
    const [longest = ''] = runs.sort((left, right) => right.length - left.length);
    const path = segments.map((part) => (FIXED.test(part) ? escapeRegex(part) : FILLING)).join('/');
    // A pattern is in lower case, and the search is for the word as it is declared.
    const word = new RegExp(escapeRegex(longest), 'i').exec(name)?.[0] ?? longest;
    const pattern = new RegExp(String.raw`(?:^|[\s"'\x60=(}>]|:\d+)/${path}/?(?![\w/-]|\.\w+/)`, 'i');
    return word ? { word, pattern } : [];
  });
}

/** The search for the paths and names of the routes that `handlers` serve. */
export function routeNetOf(graph: Graph, handlers: CodeSymbol[]): Pick<NetRequest, 'words' | 'isUse'> {
  const { addresses } = graph;
  const routes = handlers.flatMap((handler) => addresses.of(handler)).filter(({ kind }) => kind === 'route');
  // A route that is named after its handler has no name that tells.
  const names = routes
    .flatMap(({ fullAliases = [] }) => fullAliases)
    .filter((name) => /[.:-]/.test(name) && !name.includes(HOLE))
    .map((word) => ({ word, pattern: new RegExp(`["']${escapeRegex(word)}["']`) }));
  const spellings = [...routes.flatMap(spellingsOf), ...names];
  const isRead = ({ path, line }: WordMatch): boolean =>
    addresses.usesIn(path).some((use) => use.line === line && addresses.meantBy(use).length > 0) ||
    addresses.in(path).some((route) => route.kind === 'route' && route.line <= line && line <= endOf(route));
  const endOf = ({ symbol, line }: WholeAddress): number => {
    const declared = graph.symbol(symbol);
    return declared?.role === 'route' ? declared.end : line;
  };
  return {
    words: spellings.map(({ word }) => word),
    isUse: (match) =>
      spellings.some(({ word, pattern }) => word === match.word && pattern.test(match.text)) &&
      !isRead(match),
  };
}

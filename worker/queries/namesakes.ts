import { rankFiles } from '../core/nearness';
import { COMMON_NAME_FILES } from '../graph/definers';
import type { CodeSymbol, Graph } from '../graph/graph';
import { stepwise } from '../graph/pace';
import { isCodeSymbol } from './spelling';

const FILES_AT_ONCE = 50;
/** No place in a reply takes fewer tokens. */
const TOKENS_PER_PLACE = 8;

/** Which definitions of a common name a reply would show first, and how many it has room for. */
export interface Focus {
  near?: string;
  isWanted?(path: string): boolean;
  budget?: number;
}

export interface Namesakes {
  symbols: CodeSymbol[];
  /** How many more files may define the name. */
  unread: number;
}

function bare(name: string): string {
  return name.replace(/^#/, '').toLowerCase();
}

function bestFirst(graph: Graph, paths: string[], { near, isWanted = () => true }: Focus): string[] {
  const imported = new Set(near === undefined ? [] : graph.importsOf(near).map(({ target }) => target));
  const tiers: string[][] = [[], [], []];
  for (const path of rankFiles(paths, near))
    tiers[isWanted(path) ? Number(!imported.has(path)) : 2]?.push(path);
  return tiers.flat();
}

/**
 * The definitions of a name in `paths`, in any letter case, source first. It reads the best files first, and
 * stops when more of them hold one that `fits` than a reply can show.
 */
export function findNamesakes(
  graph: Graph,
  name: string,
  paths: string[],
  fits: (symbol: CodeSymbol) => boolean,
  focus: Focus,
): Namesakes {
  const enough = Math.max(COMMON_NAME_FILES, (focus.budget ?? 0) / TOKENS_PER_PLACE);
  const ranked = paths.length > enough ? bestFirst(graph, paths, focus) : rankFiles(paths);
  const wanted = bare(name);
  const namedIn = (path: string): CodeSymbol[] =>
    (graph.snapshot.facts(path)?.definitions ?? [])
      .flatMap((each, index) => (bare(each.name) === wanted ? (graph.symbol({ path, index }) ?? []) : []))
      .filter((symbol) => bare(symbol.name) === wanted && isCodeSymbol(symbol));
  const symbols: CodeSymbol[] = [];
  const holders = new Set<string>();
  let read = 0;
  for (; read < ranked.length && holders.size < enough; read += FILES_AT_ONCE) {
    for (const symbol of stepwise(ranked.slice(read, read + FILES_AT_ONCE), namedIn)) {
      symbols.push(symbol);
      // The parts of one type are one definition, however many files they lie in.
      if (fits(symbol) && !symbol.partial) holders.add(symbol.path);
    }
  }
  return { symbols, unread: Math.max(ranked.length - read, 0) };
}

export function unreadNote(target: string, unread: number): string[] {
  return unread > 0
    ? [`${unread} more files may define ${target}. Name its class, or narrow with glob.`]
    : [];
}

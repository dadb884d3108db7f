import { type CodeSymbol, type Graph, sameSymbol } from '../../graph/graph';
import { routeNote } from '../routes';
import { distinctSymbols } from '../uses';
import type { CodeView } from '../view';
import type { RankedFile } from './rank';

export interface StartingSymbol {
  name: string;
  line: number;
  end: number;
  /** Its best lines, where it is too long to read whole. */
  part?: { start: number; end: number };
  signature: string;
  /** The routes that it handles. */
  routes?: string;
  /** The other starting symbols that it calls. */
  calls: string[];
  /** In full detail, for the best symbol of the first two files. */
  source?: string[];
}

export interface StartingFile {
  path: string;
  tokens: number;
  changed: boolean;
  symbols: StartingSymbol[];
  /** The other starting files that it imports. */
  imports: string[];
}

const MOST_SYMBOLS = 2;
const LONGEST_WHOLE = 80;
const FILES_WITH_SOURCE = 2;
/** Calls and imports are followed from this many files. */
const CONNECTED_FILES = 4;
const CALLING = new Set(['function', 'method', 'component', 'template']);

/** The definitions of a file's best spans. */
export function bestSymbols(graph: Graph, { path, spans }: Pick<RankedFile, 'path' | 'spans'>): CodeSymbol[] {
  const owned = spans.filter(({ owner, held }) => owner >= 0 && held > 0);
  const close = owned.filter(({ chance }) => chance >= (owned[0]?.chance ?? 0) * 0.4).slice(0, 8);
  const symbols = close.flatMap(({ owner }) => graph.symbol({ path, index: owner }) ?? []);
  return distinctSymbols(symbols).slice(0, MOST_SYMBOLS);
}

/** Each file with its best symbols, and how they connect. */
export function describeFiles(
  { graph, reader }: CodeView,
  files: Pick<RankedFile, 'path' | 'spans'>[],
  changed: string[],
  withSource: boolean,
): Promise<StartingFile[]> {
  const chosen = new Map(files.map((file) => [file.path, bestSymbols(graph, file)]));
  const everySymbol = [...chosen.values()].flat();
  const describeFile = async (
    [path, symbols]: [string, CodeSymbol[]],
    rank: number,
  ): Promise<StartingFile> => {
    const wantsSource = withSource && rank < FILES_WITH_SOURCE && symbols.length > 0;
    const lines = wantsSource ? (await reader?.read({ path }))?.split('\n') : undefined;
    const isConnected = rank < CONNECTED_FILES;
    const imported = isConnected ? graph.importsOf(path).map(({ target }) => target) : [];
    return {
      path,
      tokens: graph.snapshot.facts(path)?.tokens ?? 0,
      changed: changed.includes(path),
      imports: [...chosen.keys()].filter((other) => other !== path && imported.includes(other)),
      symbols: symbols.map((symbol, index) => {
        const sites = isConnected && CALLING.has(symbol.kind) ? graph.callees(symbol) : [];
        const called = everySymbol.filter(
          (other) => other !== symbol && sites.some(({ target }) => sameSymbol(target, other)),
        );
        const { qualifiedName: name, line, signature, start, end } = symbol;
        const source = index === 0 ? lines?.slice(start - 1, end) : undefined;
        const best = files[rank]?.spans.find(({ owner }) => owner === symbol.index);
        return {
          name,
          line,
          end,
          part: best && end - start > LONGEST_WHOLE ? { start: best.start, end: best.end } : undefined,
          signature,
          routes: routeNote(graph, symbol),
          calls: called.map((other) => other.qualifiedName),
          source,
        };
      }),
    };
  };
  return Promise.all([...chosen].map(describeFile));
}

import type { Detail } from '../../core/detail';
import { roleOf } from '../../core/file-roles';
import { globFilter } from '../../core/glob';
import { termsOf } from '../../core/terms';
import { type CodeSymbol, type Graph, sameSymbol } from '../../graph/graph';
import { routeNote } from '../routes';
import type { CodeView } from '../view';
import { bestSymbols, bestWindow, findMentions } from './mentions';
import { bestFirst, candidateAt, type RankedFile, type Ranking, rankByTerms } from './rank-files';

export interface StartingPointsRequest {
  task: string;
  /** Files that the asker has changed. */
  files?: string[];
  glob?: string;
  detail: Detail;
}

export interface StartingSymbol {
  name: string;
  line: number;
  signature: string;
  /** The routes that it handles. */
  routes?: string;
  /** The other starting symbols that it calls. */
  calls: string[];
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

const MOST_TERMS = 40;
const CLOSELY_READ = 30;
const MOST_FILES = 6;
const MOST_SYMBOLS = 2;
const FILES_WITH_SOURCE = 2;
const WINDOW_WEIGHT = 1.5;
const NEIGHBOUR_FACTOR = 1.3;
/** A word that can only be a name: camelCase, snake_case, called, or in backticks. */
const IDENTIFIER = /(?<=`)[\w$]+|[\w$]+(?=[`(])|[\w$]*(?:[a-z][A-Z]|_\w)[\w$]*/g;

/** Credits the files that define a name which the task spells out, and says whether there are any. */
function creditDefinitions(graph: Graph, task: string, ranking: Ranking): boolean {
  let isAnyDefined = false;
  for (const name of [...new Set(task.match(IDENTIFIER))].slice(0, MOST_TERMS)) {
    const paths = graph.snapshot.defining(name).filter((path) => ranking.candidates.has(path));
    for (const path of paths.length <= CLOSELY_READ ? paths : []) {
      if (!graph.snapshot.facts(path)?.definitions.some((definition) => definition.name === name)) continue;
      candidateAt(ranking, path).score += ranking.weights.get(termsOf(name).at(-1) ?? '') ?? 0;
      isAnyDefined = true;
    }
  }
  return isAnyDefined;
}

/** What a changed file imports, and what depends on it, is likelier to matter. */
function creditNeighbours(graph: Graph, changed: string[], ranking: Ranking): void {
  const neighbours = changed.flatMap((path) => [
    ...graph.importsOf(path).flatMap(({ target }) => target ?? []),
    ...graph.dependents(path).map((dependent) => dependent.path),
  ]);
  for (const path of new Set(neighbours)) {
    const candidate = candidateAt(ranking, path);
    candidate.score = (candidate.score + 1) * NEIGHBOUR_FACTOR;
  }
}

/** Whether one file holds many of the task's words. Even an unrelated task shares a word or two with some file. */
function isAboutCode(best: RankedFile[], terms: Set<string>): boolean {
  return best.some(
    ({ role, terms: held }) =>
      role !== 'docs' && role !== 'data' && held.size >= Math.min(terms.size * 0.4, 8),
  );
}

async function describe(
  view: CodeView,
  chosen: Map<string, CodeSymbol[]>,
  changed: string[],
  detail: Detail,
): Promise<StartingFile[]> {
  const { graph, reader } = view;
  const everySymbol = [...chosen.values()].flat();
  const describeFile = async (
    [path, symbols]: [string, CodeSymbol[]],
    rank: number,
  ): Promise<StartingFile> => {
    const wantsSource = detail === 'full' && rank < FILES_WITH_SOURCE && symbols.length > 0;
    const lines = wantsSource ? (await reader?.read({ path }))?.split('\n') : undefined;
    const imported = graph.importsOf(path).map(({ target }) => target);
    return {
      path,
      tokens: graph.snapshot.facts(path)?.tokens ?? 0,
      changed: changed.includes(path),
      imports: [...chosen.keys()].filter((other) => other !== path && imported.includes(other)),
      symbols: symbols.map((symbol, index) => {
        const sites = ['function', 'method', 'component', 'template'].includes(symbol.kind)
          ? graph.callees(symbol)
          : [];
        const called = everySymbol.filter(
          (other) => other !== symbol && sites.some(({ target }) => sameSymbol(target, other)),
        );
        const { qualifiedName: name, line, signature, start, end } = symbol;
        const source = index === 0 ? lines?.slice(start - 1, end) : undefined;
        const calls = called.map((other) => other.qualifiedName);
        return { name, line, signature, routes: routeNote(graph, symbol), calls, source };
      }),
    };
  };
  return Promise.all([...chosen].map(describeFile));
}

/** The files and symbols to start a task from, best first. None when the task is not about this code. */
export async function chooseStartingPoints(
  view: CodeView,
  { task, files = [], glob, detail }: StartingPointsRequest,
): Promise<StartingFile[]> {
  const { graph } = view;
  const isWanted = globFilter(glob);
  const terms = new Set([...new Set(termsOf(task))].slice(0, MOST_TERMS));
  const changed = files.filter((path) => graph.snapshot.has(path) && isWanted(path)).slice(0, MOST_FILES);
  const ranking = rankByTerms(graph.snapshot, terms, isWanted);
  const namesCode = creditDefinitions(graph, task, ranking);
  creditNeighbours(graph, changed, ranking);

  const candidates = bestFirst(ranking.candidates.values())
    .filter(({ path }) => isWanted(path))
    .slice(0, CLOSELY_READ);
  const mentions = await findMentions(
    view,
    [...new Set([...changed, ...candidates.map(({ path }) => path)])],
    [...terms],
  );
  for (const candidate of candidates) {
    const own = mentions.get(candidate.path) ?? [];
    candidate.role = roleOf(candidate.path, graph.snapshot.facts(candidate.path));
    candidate.score += WINDOW_WEIGHT * bestWindow(own, ranking.weights);
    for (const [, term] of own) candidate.terms.add(term);
  }
  const best = bestFirst(candidates)
    .filter(({ path }) => !changed.includes(path))
    .slice(0, MOST_FILES);
  if (!namesCode && changed.length === 0 && !isAboutCode(best, terms)) return [];

  const symbolsOf = (path: string): CodeSymbol[] => {
    const ranked = bestSymbols(graph.symbolsIn(path), mentions.get(path) ?? [], ranking.weights);
    const close = ranked.filter(({ score }) => score >= (ranked[0]?.score ?? 0) * 0.6);
    return close.slice(0, MOST_SYMBOLS).map(({ symbol }) => symbol);
  };
  const paths = [...changed, ...best.map(({ path }) => path)];
  return describe(view, new Map(paths.map((path) => [path, symbolsOf(path)])), changed, detail);
}

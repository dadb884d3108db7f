import { formatBytes, LIMITS } from '../core/limits';
import { rankFiles } from '../core/nearness';
import type { TextMatch } from '../core/source';
import { termsOf } from '../core/terms';
import type { Graph } from '../graph/graph';
import { definitionPlace, isTestFile, listOf, type Manner, shownName } from './describe';
import { addLinesAround } from './match-context';
import type { Answer, Place, Section } from './place';
import type { SourceReader } from './source-reader';

const MOST_WORDS = 12;
const MOST_WORD_FILES = 20;

export interface TextRequest extends Manner {
  query: string;
  glob?: string;
  budget: number;
  /** How many lines to show on each side of a match. */
  context?: number;
}

function matchPlace(graph: Graph, { path, line, text }: TextMatch, { detail, context }: TextRequest): Place {
  const holds = ({ start, end }: { start: number; end: number }): boolean => start <= line && line <= end;
  const index =
    detail === 'minimal' && !context
      ? -1
      : (graph.snapshot.facts(path)?.definitions.findLastIndex(holds) ?? -1);
  const holder = index < 0 ? undefined : graph.symbol({ path, index });
  return {
    path,
    line,
    name: holder ? `[${shownName(holder)}]` : '',
    note: text,
  };
}

function describeOversized(count: number): string {
  const [files, were] = count === 1 ? ['file', 'was'] : ['files', 'were'];
  return `${count} ${files} over ${formatBytes(LIMITS.storedFileBytes)} ${were} not searched. Search a checkout for more.`;
}

/** The lines that hold a text or match a regex, and a note of any files that were not searched. */
export async function searchText(
  graph: Graph,
  reader: SourceReader,
  isRegex: boolean,
  request: TextRequest,
): Promise<Answer> {
  const { query: pattern, glob, near, budget, context } = request;
  // A line takes about a dozen tokens.
  const most = 4 * Math.ceil(budget / 32);
  const { matches, files, oversized } = await reader.searchText({ pattern, isRegex, glob, near, most });
  const section = (title: string, inTests: boolean): Section => ({
    title,
    places: matches
      .filter(({ path }) => isTestFile(path) === inTests)
      .map((match) => matchPlace(graph, match, request)),
    total: files.reduce((sum, [path, count]) => sum + (isTestFile(path) === inTests ? count : 0), 0),
  });
  const unsearched = oversized ? [describeOversized(oversized)] : [];
  if (files.length === 0) return unsearched;
  const title = isRegex ? 'regex matches' : 'text matches';
  const inCode = section(title, false);
  const sections = [inCode, section(inCode.total ? 'in tests' : `${title}, all in tests`, true)];
  const places = sections.flatMap((part) => part.places);
  if (context) await addLinesAround(reader, places, context, budget);
  return [...sections, ...(files.length > 10 ? [`In ${files.length} files.`] : []), ...unsearched];
}

/** Files whose names and comments hold every word of the query, at the definitions that hold the most. */
export function wordsAnswer(graph: Graph, title: string, request: TextRequest): Answer {
  const terms = [...new Set(termsOf(request.query))].slice(0, MOST_WORDS);
  const holders = terms.map((term) => new Set(graph.snapshot.holding(term).map(({ path }) => path)));
  const paths = [...(holders[0] ?? [])].filter(
    (path) => request.isWanted(path) && holders.every((set) => set.has(path)),
  );
  const scored = rankFiles(paths, request.near, request.query)
    .slice(0, MOST_WORD_FILES)
    .map((path) => {
      const symbols = graph.symbolsIn(path).map((symbol) => {
        const own = new Set(termsOf(`${symbol.qualifiedName} ${symbol.doc ?? ''}`));
        return { symbol, held: terms.filter((term) => own.has(term)).length };
      });
      const held = Math.max(...symbols.map((entry) => entry.held), 1);
      const [best, ...others] = symbols.filter((entry) => entry.held === held).map(({ symbol }) => symbol);
      if (!best) return { held: 0, place: { path, line: 0, name: '' } };
      const also =
        others.length > 0
          ? `(also ${listOf(
              others.map(({ name }) => name),
              2,
            )})`
          : undefined;
      return { held: isTestFile(path) ? 0 : held, place: definitionPlace(best, request.detail, also) };
    });
  const places = scored.sort((left, right) => right.held - left.held).map(({ place }) => place);
  return paths.length > 0 ? [{ title, places, total: paths.length }] : [];
}

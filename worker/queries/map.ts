import type { Detail } from '../core/detail';
import { NONE } from '../core/facts';
import { roleOf } from '../core/file-roles';
import { globFilter } from '../core/glob';
import { tally } from '../core/grouping';
import { termsOf } from '../core/terms';
import { suffixOf } from '../core/word-search';
import type { CodeSymbol, Graph, SymbolId } from '../graph/graph';
import { addSource } from './add-source';
import { definitionPlace, formatTokens, listOf } from './describe';
import { paced } from './paced';
import type { Answer, Place } from './place';
import { isCodeSymbol } from './spelling';
import { isDistinctive, isResolved } from './text-net';
import type { CodeView } from './view';

/** In a larger project, use is counted over an even sample of this many files. */
const MOST_SCANNED = 1200;
/** Of a file with no edges, this many definitions are looked up among the search terms. */
const MOST_LOOKED_UP = 6;
const MOST_FOLDERS = 10;
const NAMES_PER_FILE = 4;

/** The other source files that use a file, and each of its definitions by index. */
interface Usage {
  users: Set<string>;
  definitions: Map<number, Set<string>>;
}

const usages = new WeakMap<Graph, Map<string, Usage>>();

/** The files of its own kind that hold the names which a file defines. They stand for edges that it can't have. */
function usersByName(graph: Graph, path: string): [user: string, used: SymbolId][] {
  return graph
    .symbolsIn(path)
    .filter(({ parent, hidden, kind }) => parent === NONE && !hidden && kind !== 'constant')
    .filter(({ name }) => isDistinctive(name) || /^\p{Lu}/u.test(name))
    .slice(0, MOST_LOOKED_UP)
    .flatMap((symbol) =>
      termsOf(symbol.name)
        .slice(-1)
        .flatMap((term) => graph.snapshot.holding(term))
        .filter((holder) => suffixOf(holder.path) === suffixOf(path) && roleOf(holder.path) === 'source')
        .map((holder): [string, SymbolId] => [holder.path, symbol]),
    );
}

/** What a file uses, and for one without edges who uses it. */
function linksOf(graph: Graph, path: string): [user: string, used: SymbolId][] {
  const used = [
    ...[...graph.callsIn(path), ...graph.referencesIn(path)].flatMap(({ target }) => target ?? []),
    ...graph.importsOf(path).flatMap(({ target }) => (target ? { path: target, index: NONE } : [])),
  ];
  return [
    ...used.map((target): [string, SymbolId] => [path, target]),
    ...(isResolved(graph, path) || path.endsWith('.sql') ? [] : usersByName(graph, path)),
  ];
}

async function countUsage(view: CodeView): Promise<Map<string, Usage>> {
  const { graph } = view;
  const counted = new Map<string, Usage>();
  const note = (user: string, { path, index }: SymbolId): void => {
    if (path === user) return;
    const usage = counted.get(path) ?? { users: new Set(), definitions: new Map() };
    usage.users.add(user);
    usage.definitions.set(index, (usage.definitions.get(index) ?? new Set()).add(user));
    counted.set(path, usage);
  };
  const sources = [...graph.snapshot.paths()].filter((path) => roleOf(path) === 'source').sort();
  const stride = Math.ceil(sources.length / MOST_SCANNED);
  for (const path of sources.filter((_, at) => at % stride === 0)) {
    for (const [user, used] of await paced(view, () => linksOf(graph, path))) note(user, used);
  }
  return counted;
}

/** The largest folders, at the first level where there are several. */
function foldersOf(paths: string[]): string[] {
  let folders = new Map<string, number>();
  for (let level = 1; level <= 8 && folders.size < 4; level++) {
    folders = tally(paths.map((path) => `${path.split('/').slice(0, -1).slice(0, level).join('/') || '.'}/`));
  }
  return [...folders]
    .sort((left, right) => right[1] - left[1])
    .map(([folder, count]) => `${folder} ${count}`);
}

function overviewOf(paths: string[], listed: string[]): string[] {
  const counts = [...tally(paths.map((path) => roleOf(path)))]
    .sort((left, right) => right[1] - left[1])
    .map(([role, count]) => `${count} ${role}`);
  return [`files: ${counts.join(', ')}`, `folders: ${listOf(foldersOf(listed), MOST_FOLDERS)}`];
}

/** A file's definitions, most used first. A member counts for the type that holds it. */
function mainDefinitions(graph: Graph, path: string, usage?: Usage): CodeSymbol[] {
  const symbols = graph.symbolsIn(path).filter((symbol) => isCodeSymbol(symbol) && symbol.kind !== 'test');
  const users = new Map<string, Set<string>>();
  for (const { qualifiedName, index } of symbols) {
    const [outer = ''] = qualifiedName.split('.');
    users.set(outer, new Set([...(users.get(outer) ?? []), ...(usage?.definitions.get(index) ?? [])]));
  }
  const useOf = ({ name }: CodeSymbol): number => users.get(name)?.size ?? 0;
  return symbols
    .filter(
      ({ name, qualifiedName, kind, parent }) =>
        name === qualifiedName || (kind === 'module' && parent === NONE),
    )
    .sort((left, right) => useOf(right) - useOf(left) || right.end - right.start - (left.end - left.start));
}

/** The codebase at a glance: its make-up, and its files with their main definitions, most used first. */
export async function map(
  view: CodeView,
  { glob, detail, budget }: { glob?: string; detail: Detail; budget: number },
): Promise<Answer> {
  const { graph } = view;
  const paths = [...graph.snapshot.paths()].filter(globFilter(glob));
  if (paths.length === 0) return [glob ? `No file matches the glob ${glob}.` : 'The checkout has no files.'];
  const usage = usages.get(graph) ?? (await countUsage(view));
  usages.set(graph, usage);
  const sources = paths.filter((path) => roleOf(path) === 'source');
  const useOf = (path: string): number => usage.get(path)?.users.size ?? 0;
  const listed = (sources.length > 0 ? sources : paths)
    .sort()
    .sort((left, right) => useOf(right) - useOf(left));
  // No file's line takes fewer than five tokens.
  const places = listed.slice(0, budget / 5).flatMap((path): Place[] => {
    const main = mainDefinitions(graph, path, usage.get(path)).slice(0, NAMES_PER_FILE);
    const size = formatTokens(graph.snapshot.facts(path)?.tokens ?? 0);
    const names = detail === 'minimal' ? [...new Set(main.map(({ name }) => name))].join(', ') : undefined;
    const definitions = names === undefined ? main.map((symbol) => definitionPlace(symbol, detail)) : [];
    return [{ path, line: 0, name: size, note: names }, ...definitions];
  });
  if (detail === 'full') await addSource(view, places.slice(0, 8), budget * 0.6);
  const total = places.length + Math.max(listed.length - Math.floor(budget / 5), 0);
  return [...overviewOf(paths, listed), { title: 'most used first, with size in tokens', places, total }];
}

import type { Detail } from '../core/detail';
import { roleOf } from '../core/file-roles';
import { formatBytes, LIMITS } from '../core/limits';
import { rankFiles } from '../core/nearness';
import type { CodeSymbol, Graph } from '../graph/graph';
import { type Place, placeOf, type Section } from './place';

const LONGEST_SIGNATURE = 160;

/** A call or another mention, with the definition that holds it. */
export interface Use {
  path: string;
  line: number;
  user?: CodeSymbol;
  /** The interface's or base's method that a call names instead. */
  via?: CodeSymbol;
  /** It names a route of the symbol, and runs it only once a browser follows. */
  isLink?: boolean;
  note?: string;
}

/** How an answer should be made. */
export interface Manner {
  detail: Detail;
  isWanted(path: string): boolean;
  near?: string;
}

export function shortSignature({ signature, name }: CodeSymbol): string {
  const text = signature || name;
  return text.length > LONGEST_SIGNATURE ? `${text.slice(0, LONGEST_SIGNATURE)}…` : text;
}

/** A size in tokens, to two or three figures. */
export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  if (tokens >= 1e6) return `${(tokens / 1e6).toFixed(1)}M`;
  return `${(tokens / 1000).toFixed(tokens < 9950 ? 1 : 0)}k`;
}

/** The first few names, and how many are left. */
export function listOf(names: string[], most: number): string {
  const distinct = [...new Set(names)];
  const rest = distinct.length > most ? ` and ${distinct.length - most} more` : '';
  return distinct.slice(0, most).join(', ') + rest;
}

export function isTestFile(path: string): boolean {
  return roleOf(path) === 'test';
}

/** A test or a group of them. Its name is often a sentence. */
export function isTestCase({ kind }: Pick<CodeSymbol, 'kind'>): boolean {
  return kind === 'test' || kind === 'suite';
}

/** `Class.name`, without the titles of the tests around it. */
export function shownName(symbol: CodeSymbol): string {
  const { name, qualifiedName, kind, path } = symbol;
  if (isTestCase(symbol)) return name;
  if (!isTestFile(path)) return qualifiedName;
  return kind === 'method' || kind === 'field' ? qualifiedName.split('.').slice(-2).join('.') : name;
}

/** A file's size in tokens. One too large to parse was never counted. */
export function tokensOf({ snapshot }: Graph, path: string): string {
  const facts = snapshot.facts(path);
  if (facts?.nature === 'binary') return 'binary';
  return facts?.lines === 0 ? `over ${formatBytes(LIMITS.sourceBytes)}` : formatTokens(facts?.tokens ?? 0);
}

/** Whether a definition is a test or lies in one, as in a Rust file that holds its own tests. */
export function isInTest(graph: Graph, path: string, symbol?: CodeSymbol): boolean {
  for (let inner = symbol; inner; inner = graph.symbol({ path, index: inner.parent })) {
    if (isTestCase(inner) || (inner.kind === 'module' && inner.name === 'tests')) return true;
  }
  return isTestFile(path);
}

/** A definition. In full detail it is a range, which `addSource` fills. */
export function definitionPlace(symbol: CodeSymbol, detail: Detail, note?: string): Place {
  const place = { ...placeOf(symbol), name: shownName(symbol), note };
  if (detail === 'minimal') return place;
  if (detail === 'full') return { ...place, line: symbol.start, end: symbol.end };
  const signature = isTestCase(symbol) || symbol.role === 'route' ? '' : `· ${shortSignature(symbol)}`;
  return { ...place, note: [note, signature, symbol.doc && `· ${symbol.doc}`].filter(Boolean).join(' ') };
}

function usePlace({ path, line, user, note }: Use, detail: Detail): Place {
  if (user?.kind === 'template') return { path, line, note, name: '' };
  // A test's title is a sentence, and its place is enough to open or run it.
  if (user && isTestCase(user)) return { path, line, note, name: detail === 'minimal' ? '' : user.name };
  const signature =
    user && user.role !== 'route' && detail === 'standard' ? `· ${shortSignature(user)}` : undefined;
  const notes = [note, signature].filter(Boolean).join(' ');
  return { path, line, name: user ? shownName(user) : '', note: notes || undefined };
}

/** Groups places by file, the best file first, and drops what the glob leaves out. */
export function inFileOrder<Item extends { path: string; line: number }>(
  items: Item[],
  manner: Manner,
): Item[] {
  const wanted = items.filter(({ path }) => manner.isWanted(path));
  const ranked = rankFiles(new Set(wanted.map(({ path }) => path)), manner.near);
  const rank = new Map(ranked.map((path, index) => [path, index]));
  return wanted.sort(
    (left, right) => (rank.get(left.path) ?? 0) - (rank.get(right.path) ?? 0) || left.line - right.line,
  );
}

/** One place for each line that holds a use. */
export function useSection(title: string, uses: Use[], manner: Manner): Section {
  const distinct = new Map(uses.map((use) => [`${use.line} ${use.path}`, use]));
  const places = inFileOrder([...distinct.values()], manner).map((use) => usePlace(use, manner.detail));
  return { title, places };
}

export function definitionSection(title: string, symbols: CodeSymbol[], manner: Manner): Section {
  return {
    title,
    places: inFileOrder(symbols, manner).map((symbol) => definitionPlace(symbol, manner.detail)),
  };
}

/** Uses outside tests, and those in them. */
export function splitByTest(graph: Graph, uses: Use[]): [code: Use[], tests: Use[]] {
  const tests = new Set(uses.filter(({ path, user }) => isInTest(graph, path, user)));
  return [uses.filter((use) => !tests.has(use)), [...tests]];
}

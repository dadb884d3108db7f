import { NONE } from '../core/facts';
import { fileNameOf } from '../core/nearness';
import { escapeRegex, type WordMatch } from '../core/word-search';
import type { CodeSymbol, Graph } from '../graph/graph';
import { shownName, type Use } from './describe';
import type { Answer, Place } from './place';
import { otherNamesOf } from './schemas';
import { isCodeSymbol } from './spelling';
import { type Catch, castNet, isDistinctive, isResolved } from './text-net';
import { usesOf, withMembers } from './uses';
import type { CodeView } from './view';

const TITLE = 'as text, not resolved';
/** Their code is all JavaScript, so they can't name what another resolved language defines. */
const COMPONENT = /\.(vue|svelte|astro)$/;
const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;

export const NOTHING_UNSEEN: Catch = { matches: [], gaps: [] };

export interface UnseenRequest {
  /** The members of a type count as the type. */
  withParts?: boolean;
  /** Which uses answer the question. Where the graph has none, every source file is searched. */
  counts?(use: Use): boolean;
  glob?: string;
}

/** How a symbol is written where it is used. */
function wordOf({ name, qualifiedName, role }: CodeSymbol): string {
  const parts = qualifiedName.split('.');
  return (role === 'constructor' ? parts.at(-2) : name.split('.').at(-1)) ?? name;
}

function canReach(graph: Graph, user: string, definer: string): boolean {
  return !COMPONENT.test(user) || SCRIPT.test(definer) || !isResolved(graph, definer);
}

/** The uses of a symbol that only a search of the text finds. */
export async function findUnseenUses(
  view: CodeView,
  symbols: CodeSymbol[],
  { withParts, counts = () => true, glob }: UnseenRequest,
): Promise<Catch> {
  const { graph } = view;
  const all = withParts ? withMembers(graph, symbols) : symbols;
  const words = [
    ...symbols.filter(isCodeSymbol).map(wordOf),
    ...symbols.flatMap(otherNamesOf),
    ...all.map(wordOf).filter(isDistinctive),
  ];
  const { uses, possible } = usesOf(graph, all);
  const known = new Set([...uses, ...possible].map(({ path, line }) => `${line} ${path}`));
  const { matches, gaps } = await castNet(view, { words, everywhere: !uses.some(counts), glob });
  const isNew = ({ path, line }: WordMatch): boolean =>
    !known.has(`${line} ${path}`) &&
    symbols.some((symbol) => canReach(graph, path, symbol.path)) &&
    !symbols.some((symbol) => symbol.path === path && symbol.start <= line && line <= symbol.end);
  return { matches: matches.filter(isNew), gaps };
}

/** The lines that name a file, or what it defines, in files that the graph does not link to it. */
export async function findUnseenDependents(view: CodeView, path: string, glob?: string): Promise<Catch> {
  const { graph } = view;
  const stem = fileNameOf(path.replace(/\/(index|mod|init|__init__)\.\w+$/, '')).replace(/(?<=.)\..*/, '');
  const names = graph
    .symbolsIn(path)
    .filter((symbol) => symbol.parent === NONE && isCodeSymbol(symbol))
    .map(wordOf)
    .filter((name) => isDistinctive(name) || /^\p{Lu}\p{Ll}/u.test(name));
  const linked = new Set([path, ...graph.dependents(path).map((dependent) => dependent.path)]);
  const words = [fileNameOf(path), stem, ...names];
  const { matches, gaps } = await castNet(view, { words, everywhere: linked.size === 1, glob });
  // A bare name stands for the file at the end of a path, or after a word that loads one.
  const loads = new RegExp(
    String.raw`(?:/|\b(?:import|require|include|source|use|from|render|extends)\b.*)${escapeRegex(stem)}(?![\w/])`,
  );
  const isNew = ({ path: user, word, text }: WordMatch): boolean =>
    !linked.has(user) &&
    canReach(graph, user, path) &&
    (word === fileNameOf(path) ||
      (isDistinctive(word) && word !== stem) ||
      // The graph has followed the imports and the plain names of a file that it resolves.
      (!isResolved(graph, user) && (names.includes(word) || isDistinctive(word) || loads.test(text))));
  return { matches: matches.filter(isNew), gaps };
}

/** A line of text, with the definition that holds it. */
export function matchPlace(graph: Graph, { path, line, text }: WordMatch): Place {
  const definitions = graph.snapshot.facts(path)?.definitions ?? [];
  const index = definitions.findLastIndex(
    (each) => each.start <= line && line <= each.end && isCodeSymbol(each),
  );
  const holder = graph.symbol({ path, index });
  return { path, line, name: holder ? `[${shownName(holder)}]` : '', note: text };
}

/** The end of an answer: the matches, one for each line or each file, and what was not searched. */
export function unseenAnswer(graph: Graph, { matches, gaps }: Catch, each: 'line' | 'file' = 'line'): Answer {
  const keyOf = ({ path, line }: WordMatch): string => (each === 'file' ? path : `${line} ${path}`);
  const seen = new Set<string>();
  const distinct = matches.filter((match) => !seen.has(keyOf(match)) && seen.add(keyOf(match)));
  const places = distinct.map((match) => matchPlace(graph, match));
  return [...(places.length > 0 ? [{ title: TITLE, places }] : []), ...gaps];
}

/** Whether "none" would be the whole truth. */
export function isAllSeen({ matches, gaps }: Catch): boolean {
  return matches.length === 0 && gaps.length === 0;
}

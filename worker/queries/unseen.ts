import { NONE } from '../core/facts';
import { fileNameOf, foldedName } from '../core/nearness';
import { escapeRegex, suffixOf, type WordMatch } from '../core/word-search';
import type { CodeSymbol, Graph } from '../graph/graph';
import { isTestFile, shownName, type Use } from './describe';
import { filterPaced, paced } from './paced';
import type { Answer, Place } from './place';
import { routeNetOf } from './route-net';
import { otherNamesOf } from './schemas';
import { isCodeSymbol } from './spelling';
import { type Catch, castNet, familyOf, isDistinctive, isResolved, MARKUP } from './text-net';
import { usesOf, withMembers } from './uses';
import type { CodeView } from './view';

const TITLE = 'as text, not resolved';
/** Their code is all JavaScript, so they can't name what another resolved language defines. */
const COMPONENT = /\.(vue|svelte|astro)$/;

export const NOTHING_UNSEEN: Catch = { matches: [], gaps: [] };

interface UnseenRequest {
  /** The members of a type count as the type. */
  withParts?: boolean;
  /** The question is about the symbols' routes, so their paths and names are searched for, and not the symbols'. */
  isRoute?: boolean;
  /** Which uses answer the question. Where the graph has none, every source file is searched. */
  counts?(use: Use): boolean;
  glob?: string;
}

/** How a symbol is written where it is used. */
function wordOf({ name, qualifiedName, role }: CodeSymbol): string {
  const parts = qualifiedName.split('.');
  return (role === 'constructor' ? parts.at(-2) : name.replace(/^.*\.|=$/g, '')) ?? name;
}

/** Between two families of resolved languages, only a distinctive name is likely to be a foreign call. */
export function canReach(graph: Graph, { path, word }: WordMatch, definer: string): boolean {
  const [from, to] = [familyOf(graph, path), familyOf(graph, definer)];
  if (!from || !to || from === to) return true;
  if (COMPONENT.test(path)) return false;
  // A template may hold a script in another language than its own.
  return isDistinctive(word) || MARKUP.test(suffixOf(path));
}

/** The name before the dot or arrow that leads to the word. Nothing if the word follows neither. */
export function receiverOf({ word, text }: WordMatch): string | undefined {
  return new RegExp(String.raw`(\w*)\W?(?:\.|->)${escapeRegex(word)}`).exec(text)?.[1];
}

/** A plain name is the member's where its owner is named too, and may be where it follows a dot. */
function likeliestFirst(matches: WordMatch[], member: CodeSymbol | undefined): WordMatch[] {
  const owner = member && !isDistinctive(member.name) ? member.qualifiedName.split('.').at(-2) : undefined;
  // A table's name is its model's in the plural.
  const stem = foldedName(owner ?? '').replace(/(?<=...)(ies|y|e?s)$/, '');
  if (stem === '') return matches;
  const ranked = matches.map((match) => {
    const { path } = match;
    const receiver = receiverOf(match);
    const isOwners = foldedName(receiver ?? '').includes(stem);
    const isNear = foldedName(path).includes(stem);
    const doubt = isOwners ? 0 : 1 + Number(!isNear) + Number(receiver === undefined);
    return { match, rank: doubt + (isTestFile(path) ? 4 : 0) };
  });
  return ranked.sort((left, right) => left.rank - right.rank).map(({ match }) => match);
}

/** The uses of a symbol that only a search of the text finds. */
export async function findUnseenUses(
  view: CodeView,
  symbols: CodeSymbol[],
  { withParts, isRoute, counts = () => true, glob }: UnseenRequest,
): Promise<Catch> {
  const { graph } = view;
  const all = withParts ? withMembers(graph, symbols) : symbols;
  const words = [
    ...symbols.filter(isCodeSymbol).map(wordOf),
    ...symbols.flatMap(otherNamesOf),
    ...all.map(wordOf).filter(isDistinctive),
  ];
  const { uses, possible } = await paced(view, () => usesOf(graph, all));
  const known = new Set([...uses, ...possible].map(({ path, line }) => `${line} ${path}`));
  // A call on an untyped value is listed as possible, but a field that is read from one leaves no trace.
  const isField = symbols.some(({ kind, name }) => kind === 'field' && isDistinctive(name));
  const { matches, gaps } = await castNet(view, {
    ...(isRoute ? routeNetOf(graph, symbols) : { words }),
    everywhere: isRoute || isField || !uses.some(counts),
    glob,
  });
  const isOwn = ({ path, line }: WordMatch): boolean =>
    symbols.some((symbol) => symbol.path === path && symbol.start <= line && line <= symbol.end);
  const isNew = (match: WordMatch): boolean =>
    !known.has(`${match.line} ${match.path}`) &&
    !isOwn(match) &&
    (isRoute || symbols.some(({ path }) => canReach(graph, match, path)));
  return { matches: likeliestFirst(await filterPaced(view, matches, isNew), symbols[0]), gaps };
}

/** The lines that name a file, or what it defines, in files that the graph does not link to it. */
export async function findUnseenDependents(view: CodeView, path: string, glob?: string): Promise<Catch> {
  const { graph } = view;
  const stem = fileNameOf(path.replace(/\/(index|mod|init|__init__)\.\w+$/, '')).replace(/(?<=.)\..*/, '');
  const names = graph
    .symbolsIn(path)
    .filter((symbol) => symbol.parent === NONE && !symbol.hidden && isCodeSymbol(symbol))
    .map(wordOf)
    .filter((name) => isDistinctive(name) || /^\p{Lu}\p{Ll}/u.test(name));
  const dependents = await paced(view, () => graph.dependents(path));
  const linked = new Set([path, ...dependents.map((dependent) => dependent.path)]);
  const words = [fileNameOf(path), stem, ...names];
  const { matches, gaps } = await castNet(view, { words, everywhere: linked.size === 1, glob });
  // A bare name stands for the file at the end of a path, or after a word that loads one.
  const loads = new RegExp(
    String.raw`(?:/|\b(?:import|require|include|source|use|from|render|extends)\b.*)${escapeRegex(stem)}(?![\w/])`,
  );
  const isNew = ({ path: user, word, text }: WordMatch): boolean =>
    !linked.has(user) &&
    (word === fileNameOf(path) ||
      (isDistinctive(word) && word !== stem) ||
      // The graph has followed the imports and the plain names of a file that it resolves.
      (!isResolved(graph, user) && (names.includes(word) || isDistinctive(word) || loads.test(text))));
  const isUnseen = (match: WordMatch): boolean => isNew(match) && canReach(graph, match, path);
  return { matches: await filterPaced(view, matches, isUnseen), gaps };
}

/** A line of text, with the definition that holds it. */
function matchPlace(graph: Graph, { path, line, text }: WordMatch): Place {
  const definitions = graph.snapshot.facts(path)?.definitions ?? [];
  const index = definitions.findLastIndex(
    (each) => each.start <= line && line <= each.end && each.kind !== 'field' && isCodeSymbol(each),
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

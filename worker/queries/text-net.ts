// The net under the graph: a whole-word search, which needs no knowledge of a language or a framework.
import { escapeRegex, suffixOf, usageOf, type WordMatch } from '../core/word-search';
import { append } from '../graph/file-index';
import type { Graph } from '../graph/graph';
import { LANGUAGE_RULES } from '../graph/languages';
import { isTestFile, listOf } from './describe';
import { filterPaced } from './paced';
import { unlessRefused } from './source-reader';
import type { CodeView } from './view';

const MOST_WORDS = 60;
const MOST_KINDS = 5;
/** A few files tell whether a suffix is resolved. One may have been skipped. */
const SAMPLED_FILES = 4;
/** Markup can use a name in more ways than its parser knows, so it is searched even where it is parsed. */
export const MARKUP = /^\.(vue|svelte|astro|erb|html?|jinja2?|j2|njk|twig|phtml)$/;

/** Most plain words in a page are its prose. */
const PAGE = /\.x?html?(-\w+)?$/;

export interface NetRequest {
  words: string[];
  /** Also search the files that the graph resolves, where a name may stand in a string or on an untyped value. */
  everywhere?: boolean;
  glob?: string;
  /** Judges a match, in place of the test that it looks like code and that the graph can't explain it. */
  isUse?(match: WordMatch): boolean;
}

export interface Catch {
  /** What the graph does not account for. Matches that look like code come first. */
  matches: WordMatch[];
  /** What the reply must say of files that were not searched. Empty means that all were. */
  gaps: string[];
}

interface Coverage {
  resolved: string[];
  /** The other suffixes of code, each with its number of files, the commonest first. */
  unresolved: [suffix: string, files: number][];
}

const coverages = new WeakMap<Graph, Coverage>();

/** The family of a file's language, if the graph has its edges. */
export function familyOf({ snapshot }: Graph, path: string): string | undefined {
  return LANGUAGE_RULES[snapshot.facts(path)?.language ?? '']?.family;
}

export function isResolved(graph: Graph, path: string): boolean {
  return familyOf(graph, path) !== undefined;
}

function measureCoverage(graph: Graph): Coverage {
  const bySuffix = new Map<string, string[]>();
  for (const path of graph.snapshot.paths()) append(bySuffix, suffixOf(path), path);
  const coverage: Coverage = { resolved: [], unresolved: [] };
  for (const [suffix, paths] of bySuffix) {
    const sample: string[] = [];
    for (const path of paths) if (usageOf(path) === 'code' && sample.push(path) === SAMPLED_FILES) break;
    if (sample.some((path) => isResolved(graph, path))) coverage.resolved.push(suffix);
    else if (sample.some((path) => !graph.snapshot.facts(path)?.nature))
      coverage.unresolved.push([suffix, paths.filter((path) => usageOf(path) === 'code').length]);
  }
  coverage.unresolved.sort((left, right) => right[1] - left[1]);
  return coverage;
}

function coverageOf(graph: Graph): Coverage {
  const coverage = coverages.get(graph) ?? measureCoverage(graph);
  coverages.set(graph, coverage);
  return coverage;
}

function unreadKinds(graph: Graph, reason: string): string[] {
  const kinds = coverageOf(graph).unresolved.map(([suffix, files]) => `${suffix} (${files})`);
  return kinds.length > 0 ? [`Unread, since ${reason}: ${listOf(kinds, MOST_KINDS)}.`] : [];
}

/** Whether a name is unlikely to be there by chance, as a word of prose would be. */
export function isDistinctive(word: string): boolean {
  return /[\p{L}\p{N}][_.-]\p{L}|[\p{Ll}\p{N}]\p{Lu}|\p{Lu}{2}\p{Ll}/u.test(word);
}

/** Whether a word stands as a member, a symbol, a call, a tag or a whole string. */
function looksLikeCode({ word, text }: WordMatch): boolean {
  const name = escapeRegex(word);
  return new RegExp(String.raw`(?:[.:#<@]|->)${name}(?!\w)|(?<!\w)${name}\(|["'/]${name}["']`).test(text);
}

/** Whether the graph knows what the word means at that line. */
export function isAccountedFor(graph: Graph, { path, line, word }: WordMatch): boolean {
  const facts = graph.snapshot.facts(path);
  if (!facts || facts.nature) return true;
  const defines = facts.definitions.some(
    (each) => each.line === line && each.name === word && each.kind !== 'key' && each.kind !== 'test',
  );
  if (defines) return true;
  // A default import is written under any name.
  const imported = facts.imports.find(
    ({ name, line: at }) => (name === word || name === 'default') && at === line,
  );
  const edges = graph.edges.uses(path, word).edges;
  return (
    edges.some((edge) => edge.line === line && edge.target) ||
    (imported !== undefined &&
      graph.importsOf(path).some(({ target, specifier }) => target && specifier === imported.from))
  );
}

/** Settings, pages and parsed files are full of plain words that mean something else. */
export function isEvidence(graph: Graph, match: WordMatch): boolean {
  const { path, word, text } = match;
  if (isDistinctive(word) || looksLikeCode(match)) return true;
  if (usageOf(path) === 'settings') return false;
  // As a key, a keyword argument or an attribute.
  return (
    !(isResolved(graph, path) || PAGE.test(path)) ||
    new RegExp(String.raw`(?<!\w)${escapeRegex(word)}[:=]`).test(text)
  );
}

/** The lines of source that hold one of the words, and that the graph can't explain. */
export async function castNet(
  { graph, reader, pace }: Pick<CodeView, 'graph' | 'reader' | 'pace'>,
  { words, everywhere, glob, isUse }: NetRequest,
): Promise<Catch> {
  const names = [...new Set(words)].filter((word) => /^[^\s\0]*\p{L}[^\s\0]*$/u.test(word));
  if (names.length === 0) return { matches: [], gaps: [] };
  if (!reader) return { matches: [], gaps: unreadKinds(graph, 'there is no source to search') };
  const except = everywhere ? [] : coverageOf(graph).resolved.filter((suffix) => !MARKUP.test(suffix));
  const found = await reader
    .findWords({ words: names.slice(0, MOST_WORDS), except, glob })
    .catch(unlessRefused);
  if (!found) return { matches: [], gaps: unreadKinds(graph, 'the link could not search them') };
  const isKept = isUse ?? ((match) => isEvidence(graph, match) && !isAccountedFor(graph, match));
  const matches = await filterPaced({ pace }, found.matches, isKept);
  const likely = new Set(matches.filter(looksLikeCode).map(({ path }) => path));
  const rankOf = ({ path }: WordMatch): number => (likely.has(path) ? 0 : 2) + Number(isTestFile(path));
  return {
    matches: matches.sort((left, right) => rankOf(left) - rankOf(right)),
    gaps: [
      ...(found.isCut ? ['The text search stopped early, as the name is common. Narrow it with glob.'] : []),
      ...(names.length > MOST_WORDS ? [`The text search took ${MOST_WORDS} of ${names.length} names.`] : []),
    ],
  };
}

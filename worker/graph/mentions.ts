import { isCode as isCodeFile, roleOf } from '../core/file-roles';
import { fileNameOf } from '../core/nearness';
import type { Untied } from '../core/ties';
import type { CodeSymbol, Graph } from './graph';

const WORD = /[\p{L}\p{N}_$@./\\#:-]{2,300}/gu;
const IDENTIFIERS = /^[\p{L}_$][\p{L}\p{N}_$]*(?:\.[\p{L}_$#][\p{L}\p{N}_$]*)*$/u;
/** Tells a name from a word of prose by a capital, an underscore or a dot inside it. */
const CODE_LIKE = /[_$.]|.\p{Lu}|\p{L}\d/u;
/** Surer than that, since prose also has "PostgreSQL", "e.g" and "utf8": camelCase or snake_case. */
const SURELY_CODE = /^[_$]*\p{Ll}{2,}\d*\p{Lu}\p{Ll}|\p{L}_\p{L}/u;
const TYPE_KINDS = ['class', 'interface', 'enum', 'type'];
const UNTIED_KINDS = ['suite', 'test', 'heading', 'key'];

/** A name that fits more places than this says nothing about any of them. */
const MOST_MEANINGS = 3;
const MOST_FILES = 100;
const MOST_WORDS = 2000;

/** Code that a text names at `offset`. */
export interface Mention {
  offset: number;
  path: string;
  symbol?: CodeSymbol;
}

interface Word {
  text: string;
  offset: number;
  /** In backticks, or called. */
  isMarked: boolean;
  /** A `!` or `?` after it, which in Ruby may be part of the name. */
  ending: string;
}

function wordsOf(text: string): Word[] {
  return [...text.matchAll(WORD)].slice(0, MOST_WORDS).map(({ 0: raw, index: offset }) => ({
    text: raw
      .replaceAll('\\', '/')
      .replaceAll('::', '.')
      .replace(/^(?:\.\/|@)|[.:-]{1,5}$/g, ''),
    offset,
    isMarked: text[offset - 1] === '`' || text[offset + raw.length] === '(',
    ending: /[!?]/.exec(text[offset + raw.length] ?? '')?.[0] ?? '',
  }));
}

export function leafOf(qualifiedName: string): string {
  const dot = qualifiedName.lastIndexOf('.');
  return qualifiedName.slice(dot + 1);
}

/** Finds files by their whole path, its end, or a longer path that ends with it. */
function fileFinder({ snapshot }: Graph): (written: string) => string[] {
  let byName: Map<string, string[]> | undefined;
  return (written) => {
    if (!/[./]|file$/.test(written)) return [];
    if (snapshot.has(written)) return [written];
    byName ??= Map.groupBy(snapshot.paths(), fileNameOf);
    const named = byName.get(fileNameOf(written)) ?? [];
    const within = named.filter((path) => written.endsWith(`/${path}`)).sort((a, b) => b.length - a.length);
    return within.length > 0 ? within.slice(0, 1) : named.filter((path) => path.endsWith(`/${written}`));
  };
}

function symbolsNamed(graph: Graph, name: string, paths: string[]): CodeSymbol[] {
  return paths
    .flatMap((path) => graph.symbolsIn(path))
    .filter(({ kind }) => !UNTIED_KINDS.includes(kind))
    .filter(({ qualifiedName }) => qualifiedName === name || qualifiedName.endsWith(`.${name}`));
}

function symbolsMeant(graph: Graph, word: Word, namedFiles: string[]): CodeSymbol[] {
  if (!IDENTIFIERS.test(word.text)) return [];
  const whole = word.ending
    ? symbolsSpelt(graph, { ...word, text: word.text + word.ending }, namedFiles)
    : [];
  return whole.length > 0 ? whole : symbolsSpelt(graph, word, namedFiles);
}

function symbolsSpelt(graph: Graph, { text, isMarked }: Word, namedFiles: string[]): CodeSymbol[] {
  const isCode = isMarked || CODE_LIKE.test(text);
  const nearby = symbolsNamed(graph, text, namedFiles).filter(({ kind }) => isCode || kind !== 'field');
  if (nearby.length > 0 && (isCode || text.length > 3)) return nearby;
  // A plain word is taken for a type only, and only by its capital.
  if (!isCode && !/^\p{Lu}/u.test(text)) return [];
  const paths = graph.snapshot.defining(leafOf(text));
  if (paths.length > MOST_FILES) return [];
  const exact = symbolsNamed(graph, text, paths);
  if (!isCode) return exact.filter(({ kind }) => TYPE_KINDS.includes(kind));
  if (exact.length > 0 || !text.includes('.')) return exact;
  // `mailer.send` and `billing.charge` go through a variable or a module.
  const owner = leafOf(text.slice(0, text.lastIndexOf('.'))).toLowerCase();
  return symbolsNamed(graph, leafOf(text), paths).filter(
    ({ path, qualifiedName }) =>
      qualifiedName.toLowerCase().startsWith(`${owner}.`) || path.toLowerCase().split(/[/.]/).includes(owner),
  );
}

/** A test's stand-in or a benchmark's copy is not what a name means, where the source has that name too. */
function sourceFirst(symbols: CodeSymbol[]): CodeSymbol[] {
  const inSource = symbols.filter(({ path }) => roleOf(path) === 'source');
  return inSource.length > 0 ? inSource : symbols;
}

/** The files and symbols that a text names beyond doubt, in its order. */
export function mentionsIn(graph: Graph, text: string): Mention[] {
  return readMentions(graph, text).mentions;
}

/** A text's mentions, and the names that are written as code and are none. */
export function readMentions(graph: Graph, text: string): { mentions: Mention[]; untied: Untied[] } {
  const untied = new Map<string, boolean>();
  const findFiles = fileFinder(graph);
  const mentions: Mention[] = [];
  const rest: Word[] = [];
  for (const word of wordsOf(text)) {
    const [, file = '', name, line] = /^(.*?)(?:[#:](\D.*)|:(\d+)[\d:-]*)?$/.exec(word.text) ?? [];
    const [path, ...rivals] = findFiles(file);
    if (!path) rest.push({ ...word, text: word.text.replace('#', '.') });
    if (rivals.length > 0 || (!path && isCodeFile(file) && file.includes('/')))
      untied.set(file, rivals.length > 0);
    if (!path || rivals.length > 0) continue;
    const atLine = line
      ? graph.symbolsIn(path).findLast(({ start, end }) => start <= Number(line) && Number(line) <= end)
      : undefined;
    mentions.push({
      offset: word.offset,
      path,
      symbol: name ? symbolsNamed(graph, name, [path])[0] : atLine,
    });
  }
  const namedFiles = [...new Set(mentions.map(({ path }) => path))];
  const meanings = new Map<string, CodeSymbol[]>();
  for (const word of rest) {
    const key = `${word.isMarked} ${word.text}${word.ending}`;
    const symbols = meanings.get(key) ?? sourceFirst(symbolsMeant(graph, word, namedFiles));
    meanings.set(key, symbols);
    const places = new Set(symbols.map(({ path, qualifiedName }) => `${path}#${qualifiedName}`)).size;
    const isCodeName = IDENTIFIERS.test(word.text) && (word.isMarked || SURELY_CODE.test(word.text));
    if (isCodeName && (places === 0 || places > MOST_MEANINGS)) {
      untied.set(word.text, places > 0 || graph.snapshot.defining(word.text).length > MOST_FILES);
    }
    if (places > MOST_MEANINGS) continue;
    mentions.push(...symbols.map((symbol) => ({ offset: word.offset, path: symbol.path, symbol })));
  }
  return {
    mentions: mentions.sort((left, right) => left.offset - right.offset),
    untied: Array.from(untied, ([name, isAmbiguous]) => ({ name, isAmbiguous })),
  };
}

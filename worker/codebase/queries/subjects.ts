import { isCode } from '../../core/file-roles';
import { foldedName, rankFiles } from '../../core/nearness';
import { refusalOf } from '../../core/served-paths';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { filesAt, requireFile } from './paths';
import { isCodeSymbol, similarSymbols } from './spelling';

/** One symbol as a person means it. Its overloads are several definitions. */
export type Subject = [CodeSymbol, ...CodeSymbol[]];

/** The file and the rest of `file#name` or `file:line`. A file's own name may hold either sign. */
export function splitTarget(graph: Graph, target: string): { file?: string; name?: string; line?: number } {
  const [, before, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(target) ?? [];
  if (before) return { file: requireFile(graph, before), line: Number(line) };
  const cuts = [...target.matchAll(/#/g)]
    .map(({ index }) => index)
    .filter((at) => at > 0)
    .slice(0, 8);
  const cut = cuts.find((at) => filesAt(graph, target.slice(0, at)).length > 0);
  // `Class.#field` and `Class#method` name no file.
  const at =
    cut ??
    cuts.find((index) => /\/|\.\w+$/.test(target.slice(0, index)) || refusalOf(target.slice(0, index)));
  if (at === undefined) return { name: target };
  return { file: requireFile(graph, target.slice(0, at)), name: target.slice(at + 1) };
}

function atLine(graph: Graph, path: string, line: number): CodeSymbol[] {
  const around = graph.symbolsIn(path).filter(({ start, end }) => start <= line && line <= end);
  const named = around.find((symbol) => symbol.line === line) ?? around.at(-1);
  return named ? [named] : [];
}

/** `Type::name`, `Type#name`, `Type.prototype.name` and `name()` as `Type.name`. */
function dotted(name: string): string {
  return name.replace(/\(\)$/, '').replace(/::|->|(?<=\w)#|\.prototype\./g, '.');
}

function endsIn({ qualifiedName }: CodeSymbol, name: string): boolean {
  return qualifiedName === name || qualifiedName.endsWith(`.${name}`);
}

/** The matches of the first test that has any. */
function firstMatching(symbols: CodeSymbol[], tests: ((symbol: CodeSymbol) => boolean)[]): CodeSymbol[] {
  for (const test of tests) {
    const matches = symbols.filter(test);
    if (matches.length > 0) return matches;
  }
  return [];
}

function inFile(graph: Graph, path: string, name: string): CodeSymbol[] {
  return firstMatching(graph.symbolsIn(path), [
    (symbol) => symbol.qualifiedName === name,
    (symbol) => endsIn(symbol, name) || endsIn(symbol, dotted(name)),
    // A heading, in any case, with its hashes or as a link's slug.
    (symbol) => foldedName(name) !== '' && foldedName(symbol.name) === foldedName(name),
  ]);
}

function anywhere(graph: Graph, written: string): CodeSymbol[] {
  const name = dotted(written);
  const parts = name.split('.');
  const last = parts.at(-1) ?? name;
  const named = rankFiles(
    new Set([last, `#${last}`].flatMap((form) => (form ? graph.snapshot.defining(form) : []))),
  )
    .flatMap((path) => graph.symbolsIn(path))
    .filter((symbol) => symbol.name.replace(/^#/, '').toLowerCase() === last.replace(/^#/, '').toLowerCase())
    .filter(isCodeSymbol);
  return firstMatching(named, [
    // A test is often titled after what it tests.
    (symbol) => endsIn(symbol, name) && symbol.kind !== 'test',
    (symbol) => endsIn(symbol, name),
    (symbol) =>
      `.${symbol.qualifiedName.replaceAll('#', '')}`.toLowerCase().endsWith(`.${name.toLowerCase()}`),
    // `module.name`
    (symbol) => symbol.name === last && symbol.path.split(/[/.]/).includes(parts.at(-2) ?? '/'),
  ]);
}

/** What `name`, `Class.name`, `file#name` or `file:line` can mean, source first. */
export function findSubjects(graph: Graph, target: string): Subject[] {
  const { file, name = '', line } = splitTarget(graph, target);
  if (file && line !== undefined) return atLine(graph, file, line).map((symbol) => [symbol]);
  const symbols = file ? inFile(graph, file, name) : anywhere(graph, name);
  const matched = new Set(symbols.map(({ path, index }) => `${index} ${path}`));
  const subjects = new Map<string, Subject>();
  for (const symbol of symbols) {
    // A constructor bears its class's name, and the class is meant.
    if (matched.has(`${symbol.parent} ${symbol.path}`)) continue;
    const key = `${symbol.qualifiedName} ${symbol.path}`;
    const overloads = subjects.get(key);
    if (overloads) overloads.push(symbol);
    else subjects.set(key, [symbol]);
  }
  return [...subjects.values()];
}

/** What to say of a target that names no symbol. */
export function noSuchSymbol(graph: Graph, target: string): string {
  const { file, name, line } = splitTarget(graph, target);
  if (line !== undefined) return `No symbol is at ${target}. Read ${file} for its outline.`;
  const similar = similarSymbols(graph, name ?? target, file).slice(0, 3);
  const names = similar.map(({ qualifiedName, path, line: at }) => `${qualifiedName} (${path}:${at})`);
  const next = file ? `Read ${file} for its outline.` : 'Try search.';
  return `No symbol is named ${target}. ${names.length > 0 ? `Did you mean ${names.join(', ')}?` : next}`;
}

/** Whether a target that names nothing was more likely meant as a file than as `Class.name`. */
export function looksLikePath(target: string): boolean {
  if (/#|:\d+$/.test(target)) return false;
  return (
    /[\\/]|^\.|\.(md|json|ya?ml|toml|txt)$/.test(target) || isCode(target) || refusalOf(target) !== undefined
  );
}

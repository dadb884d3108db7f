import { isCode, roleOf } from '../core/file-roles';
import { foldedName } from '../core/nearness';
import { refusalOf } from '../core/served-paths';
import { COMMON_NAME_FILES, definersOf } from '../graph/definers';
import type { CodeSymbol, Graph } from '../graph/graph';
import { isInTest, listOf } from './describe';
import { type Focus, findNamesakes, type Namesakes } from './namesakes';
import { filesAt, requireFile } from './paths';
import { isRouteQuery, routeHandlers } from './routes';
import { isPrototype, type Subject, subjectsOf, wholeSubject } from './same-symbol';
import { isColumnOfModel, isInSchema } from './schemas';
import { similarSymbols } from './spelling';
import { distinctSymbols, keyOf } from './uses';

/** Of the types or variables that `Owner.name` may start with, this many are looked into. */
const MOST_OWNERS = 10;
const MOST_NAMESAKES = 3;

/** `file:name`, and `file::Class::name` as pytest writes it. */
const FILE_AND_NAME = /^([^#]+?\.\w+)::?([\p{L}_$#].*)$/u;

/** Of several files with that ending, the one that defines the name is meant. */
function pickFile(graph: Graph, path: string, name: string): { file: string; name: string } {
  const files = filesAt(graph, path);
  const defining = new Set(files.length > 1 ? graph.snapshot.defining(name.replace(/.*\./, '')) : []);
  const [only, another] = files.filter((file) => defining.has(file));
  return { file: requireFile(graph, only && !another ? only : path), name };
}

/** The file and the rest of `file#name`, `file:name` or `file:line`. A file's own name may hold either sign. */
export function splitTarget(graph: Graph, target: string): { file?: string; name?: string; line?: number } {
  const [, before, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(target) ?? [];
  if (before) return { file: requireFile(graph, before), line: Number(line) };
  const [, path = '', name] = FILE_AND_NAME.exec(target) ?? [];
  if (name && (filesAt(graph, path).length > 0 || /^[^/]+\//.test(path))) return pickFile(graph, path, name);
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
  return pickFile(graph, target.slice(0, at), target.slice(at + 1));
}

function atLine(graph: Graph, path: string, line: number): CodeSymbol[] {
  const around = graph.symbolsIn(path).filter(({ start, end }) => start <= line && line <= end);
  const named = around.find((symbol) => symbol.line === line) ?? around.at(-1);
  return named ? [named] : [];
}

/** `Type::name`, `Type#name`, `Space\Type`, `Type.prototype.name` and `name()` as `Type.name`. */
function dotted(name: string): string {
  return name.replace(/^(\\|::)|\(\)$/g, '').replace(/::|->|\\|(?<=\w)#|\.prototype\./g, '.');
}

function endsIn({ qualifiedName }: CodeSymbol, name: string): boolean {
  return qualifiedName === name || qualifiedName.endsWith(`.${name}`);
}

/** Tries each predicate in turn, and returns the matches of the first that has any. */
function firstMatching(symbols: CodeSymbol[], tests: ((symbol: CodeSymbol) => boolean)[]): CodeSymbol[] {
  for (const test of tests) {
    const matches = symbols.filter(test);
    if (matches.length > 0) return matches;
  }
  return [];
}

function inFile(graph: Graph, path: string, name: string): CodeSymbol[] {
  return firstMatching(graph.symbolsIn(path), [
    (symbol) => endsIn(symbol, name) || endsIn(symbol, dotted(name)),
    // A heading, in any case, with its hashes or as a link's slug.
    (symbol) => foldedName(name) !== '' && foldedName(symbol.name) === foldedName(name),
  ]);
}

/** Whether `name` is a symbol's own after a part of its namespace, as in `okhttp3.Cache.get`. */
function isInNamespace(graph: Graph, symbol: CodeSymbol, name: string): boolean {
  if (!name.endsWith(`.${symbol.qualifiedName}`)) return false;
  let outermost = symbol;
  for (
    let outer: CodeSymbol | undefined = symbol;
    outer;
    outer = graph.symbol({ ...outer, index: outer.parent })
  )
    outermost = outer;
  return `.${outermost.namespace}.`.includes(`.${name.slice(0, -symbol.qualifiedName.length)}`);
}

/** Whether `name` is a symbol's own after its file or folder, as in `routing.Route.handle`. */
function isInModule({ path, name: own, qualifiedName }: CodeSymbol, name: string): boolean {
  const ending = [qualifiedName, own].find((form) => name.endsWith(`.${form}`));
  const module =
    ending &&
    name
      .slice(0, -ending.length - 1)
      .split('.')
      .at(-1);
  return path.split(/[/.]/).includes(module || '/');
}

/** `Owner.name` is first looked for where the index has its owner, and only then among all of that name. */
function anywhere(graph: Graph, written: string, focus: Focus): Namesakes {
  const name = dotted(written);
  const [last = name, owner] = name.split('.').reverse();
  const pathsOf = (within?: string): string[] => [
    ...new Set([last, `#${last}`].flatMap((form) => (form ? definersOf(graph.snapshot, form, within) : []))),
  ];
  const fits = (symbol: CodeSymbol): boolean => endsIn(symbol, name) && symbol.kind !== 'test';
  const all = pathsOf();
  const narrowed = owner !== undefined && all.length > COMMON_NAME_FILES;
  const { symbols, unread } = findNamesakes(graph, last, narrowed ? pathsOf(owner) : all, fits, focus);
  const meant = meantAmong(graph, name, symbols, narrowed);
  if (meant.length > 0 || !narrowed) return { symbols: meant, unread };
  return {
    symbols: meantAmong(graph, name, findNamesakes(graph, last, all, fits, focus).symbols),
    unread: 0,
  };
}

/** Those of `named` that `name` means. If they are only some of that name, it may be a member of none of them. */
function meantAmong(graph: Graph, name: string, named: CodeSymbol[], areSome = false): CodeSymbol[] {
  const parts = name.split('.');
  const last = parts.at(-1) ?? name;
  const fitsInAnyCase = ({ qualifiedName }: CodeSymbol): boolean =>
    `.${qualifiedName.replaceAll('#', '')}`.toLowerCase().endsWith(`.${name.toLowerCase()}`);
  const isRecased = named.some(fitsInAnyCase);
  const declared = firstMatching(named, [
    // A test is often titled after what it tests.
    (symbol) => endsIn(symbol, name) && symbol.kind !== 'test',
    (symbol) => endsIn(symbol, name),
    // `pkg.Refresh` is the function of that package, before the method `refresh` of a type `pkg`.
    (symbol) => isRecased && symbol.qualifiedName === last && isInModule(symbol, name),
    fitsInAnyCase,
    (symbol) => isInNamespace(graph, symbol, name),
  ]);
  if (declared.length > 0 || (named.length === 0 && !areSome) || parts.length === 1) return declared;
  // An inherited member, or a member of what a variable holds.
  const owners = anywhere(graph, parts.slice(0, -1).join('.'), {}).symbols.slice(0, MOST_OWNERS);
  const reached = distinctSymbols(owners.flatMap((owner) => graph.members(owner, last)));
  if (reached.length > 0 || areSome) return reached;
  return named.filter((symbol) => isInModule(symbol, name) || isColumnOfModel(graph, symbol, name));
}

/** What `name`, `Class.name`, `file#name` or `file:line` can mean, source first. */
export function findSubjects(graph: Graph, target: string): Subject[] {
  return lookUp(graph, target, {}).subjects;
}

/** The same, with the number of files that were left unread because the name is common. */
export function lookUp(graph: Graph, target: string, focus: Focus): { subjects: Subject[]; unread: number } {
  const handlers = routeHandlers(graph, target);
  if (handlers.length > 0 || isRouteQuery(target))
    return { subjects: handlers.map((handler) => [handler]), unread: 0 };
  const { file, name = '', line } = splitTarget(graph, target);
  const { symbols, unread } = file
    ? { symbols: line ? atLine(graph, file, line) : inFile(graph, file, name), unread: 0 }
    : anywhere(graph, name, focus);
  const subjects = subjectsOf(graph, symbols);
  // A bare name has already found every definition.
  if (!file && !dotted(name).includes('.')) return { subjects, unread };
  const whole = subjects.map((subject) =>
    subject[0].partial || subject.some((symbol) => isPrototype(graph, symbol))
      ? wholeSubject(graph, subject)
      : subject,
  );
  return { subjects: [...new Map(whole.map((subject) => [keyOf(subject[0]), subject])).values()], unread };
}

/**
 * The subject that `target` must mean, if there is one: the only one, the only one of exactly that name in
 * the file that it names, or the only one in the project's own source. `aside` names the others.
 */
export function meantSubject(
  graph: Graph,
  target: string,
  subjects: Subject[],
): { subject: Subject; aside: string[] } | undefined {
  const { file, name } = splitTarget(graph, target);
  const isLikely = ([symbol]: Subject): boolean =>
    file
      ? symbol.qualifiedName === name
      : roleOf(symbol.path) === 'source' && !isInTest(graph, symbol.path, symbol);
  // Code comes before a schema. The uses of a table or a column are found by name, so any one stands for all.
  const inCode = subjects.filter(([symbol]) => !isInSchema(graph, symbol));
  const candidates = inCode.length > 0 ? inCode : subjects.slice(0, 1);
  const [subject, rival] = candidates.length > 1 ? candidates.filter(isLikely) : candidates;
  if (!subject || rival) return undefined;
  return { subject, aside: namesakesNote(subjects.filter((other) => other !== subject)) };
}

/** A line that names what else a target could have meant, if there is anything. */
export function namesakesNote(others: Subject[]): string[] {
  const places = others.map(([{ path, line, qualifiedName }]) => `${path}:${line} ${qualifiedName}`);
  return places.length > 0 ? [`Also of that name: ${listOf(places, MOST_NAMESAKES)}`] : [];
}

/** What to say of a target that names no symbol. */
export function noSuchSymbol(graph: Graph, target: string): string {
  if (isRouteQuery(target)) return `No route matches ${target}. Search for a part of its path as text.`;
  const { file, name, line } = splitTarget(graph, target);
  if (line !== undefined) return `No symbol is at ${target}. Read ${file} for its outline.`;
  const similar = similarSymbols(graph, name ?? target, file).slice(0, 3);
  const names = similar.map(({ qualifiedName, path, line: at }) => `${qualifiedName} (${path}:${at})`);
  const next = file ? `Read ${file} for its outline.` : 'Try search.';
  return `No symbol is named ${target}. ${names.length > 0 ? `Did you mean ${names.join(', ')}?` : next}`;
}

/** Whether a target that names nothing was more likely meant as a file than as `Class.name`. */
export function looksLikePath(target: string): boolean {
  if (/#|:\d+$/.test(target) || FILE_AND_NAME.test(target) || isRouteQuery(target)) return false;
  return (
    /[\\/]|^\.|\.(md|json|ya?ml|toml|txt)$/.test(target) || isCode(target) || refusalOf(target) !== undefined
  );
}

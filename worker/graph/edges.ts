import { type Expression, type ExpressionId, type Facts, NONE, type ReferenceKind } from '../core/facts';
import { append } from './file-index';
import { LANGUAGE_RULES } from './languages';
import type { LanguageRules } from './languages/rules';
import { aliasesIn, finalName, indexedNames } from './names';
import { COST, spend } from './pace';
import { Lookups, Reader, SharedAnswers } from './reader';
import { callTarget, mentionTarget, type Target } from './resolve/calls';
import { Resolver } from './resolve/resolver';
import { HOLDER_KINDS, instanceOf } from './resolve/types';
import { type SymbolId, sameSymbol } from './resolve/values';
import type { Snapshot } from './snapshot';

/** One use of a name in a file, and where it leads. */
export interface Edge {
  kind: 'call' | 'inherits' | ReferenceKind;
  path: string;
  line: number;
  /** As written. */
  name: string;
  /** The definition that holds it. */
  owner: number;
  target: Target;
  /** The constant that a call names, where that only stands for the target. */
  through?: SymbolId;
  /** A call through `super`, which no override can take. */
  isStatic?: boolean;
  /** For `inherits`: the subtype. */
  subtype?: SymbolId;
  /** For a use of an address: its label. */
  address?: string;
}

/** A file's uses of one name, and the other names under which the file passes it on. */
export interface Uses {
  edges: Edge[];
  aliases: { alias: string; target: SymbolId }[];
  /** The family of the file's language. */
  family?: string;
}

interface Site extends Omit<Edge, 'path' | 'target' | 'subtype'> {
  value: ExpressionId;
  /** For a conformance: the type that conforms. */
  subject?: ExpressionId;
  /** It is listed under another name too, and counts here only if it has a target. */
  isOptional?: boolean;
}

interface FileEdges {
  byName: Map<string, Uses>;
  lookups: Lookups;
  weight: number;
}

/** Edges and lookups that may be cached. Each takes about 80 bytes. */
const MOST_CACHED = 250_000;
const WEIGHT_OF_ENTRY = 6;
const EVICTED_ONE_IN = 8;
/** Past this many changed files, comparing costs more than resolving again. */
const MOST_COMPARED = 1000;

interface SiteTable {
  sites: Map<string, Site[]>;
  aliases: Map<string, [alias: string, value: ExpressionId][]>;
}

/** A file's sites by the name that they end in. With `names`, it is whole only for those. */
function sitesOf(facts: Facts, names?: ReadonlySet<string>): SiteTable {
  const table: SiteTable = { sites: new Map(), aliases: new Map() };
  const isWanted = (name: string): boolean => !names || names.has(name);
  const inherit = (site: Pick<Site, 'line' | 'value' | 'owner' | 'subject'>): void => {
    const name = finalName(facts, site.value) ?? '';
    if (isWanted(name)) append(table.sites, name, { kind: 'inherits', name, ...site });
  };
  const callMethod = LANGUAGE_RULES[facts.language]?.callMethod;
  // Most sites are not wanted, and taking each tuple apart would cost more than all the rest.
  for (const call of facts.calls) {
    const final = finalName(facts, call[2]) ?? call[1];
    if (final !== callMethod && !isWanted(final)) continue;
    const [line, name, value, owner] = call;
    const site: Site = { kind: 'call', line, name, value, owner };
    // A call of a variable is one of its call operator, or of a function that the variable does not hide.
    if (final === callMethod && final !== name) append(table.sites, final, { ...site, isOptional: true });
    append(table.sites, final === callMethod ? name : final, site);
  }
  for (const use of facts.references) {
    const final = finalName(facts, use[2]) ?? use[1];
    if (!isWanted(final)) continue;
    const [line, name, value, owner, kind] = use;
    append(table.sites, final, { kind, line, name, value, owner });
  }
  facts.definitions.forEach(({ line, kind, bases }, owner) => {
    if (bases && kind !== 'module') for (const value of bases) inherit({ line, value, owner });
  });
  for (const [line, subject, value] of facts.conformances ?? [])
    inherit({ line, value, owner: NONE, subject });
  for (const [name, alias, value] of aliasesIn(facts)) append(table.aliases, name, [alias, value]);
  return table;
}

function plain(target: Target): Target {
  return typeof target === 'object' ? { path: target.path, index: target.index } : target;
}

function isThroughSuper(expressions: Expression[], id: ExpressionId): boolean {
  const expression = expressions[id];
  const callee = expression?.[0] === 'call' ? expressions[expression[1]] : expression;
  return callee?.[0] === 'member' && expressions[callee[1]]?.[0] === 'super';
}

function standIn(
  resolver: Resolver,
  path: string,
  callee: ExpressionId,
  target: Target,
): SymbolId | undefined {
  if (typeof target !== 'object' || resolver.rules.overloads) return undefined;
  const named = plain(mentionTarget(resolver, resolver.evaluate(path, callee), false));
  const isConstant = typeof named === 'object' && resolver.definition(named)?.kind === 'constant';
  return isConstant && !sameSymbol(named, target) ? named : undefined;
}

function resolveSite(
  resolver: Resolver,
  path: string,
  { value, subject, kind, line, name, owner, isOptional }: Site,
): Edge[] {
  if (kind === 'call') {
    const isStatic = isThroughSuper(resolver.reader.facts(path)?.expressions ?? [], value);
    const target = plain(callTarget(resolver, path, value));
    if (isOptional && typeof target !== 'object') return [];
    return [
      { kind, path, line, name, owner, target, isStatic, through: standIn(resolver, path, value, target) },
    ];
  }
  if (kind === 'inherits') {
    const typeAt = (id: ExpressionId): SymbolId | undefined => {
      const type = instanceOf(resolver, resolver.evaluate(path, id), []);
      return type?.kind === 'instance' ? { path: type.type.path, index: type.type.index } : undefined;
    };
    const [subtype, target] = [
      subject === undefined ? { path, index: owner } : typeAt(subject),
      typeAt(value),
    ];
    return subtype && target ? [{ kind, path, line, name, owner, target, subtype }] : [];
  }
  const named = kind === 'type' ? resolver.typeNamed(path, value) : resolver.evaluate(path, value);
  const target = plain(mentionTarget(resolver, named, kind === 'type'));
  if (typeof target !== 'object') return [];
  const isValue = kind === 'read' && !HOLDER_KINDS.has(resolver.definition(target)?.kind);
  return [{ kind: isValue ? 'value' : kind, path, line, name, owner, target }];
}

/** What an alias names, and what that in turn stands for. */
function aliasTargets(resolver: Resolver, path: string, id: ExpressionId): SymbolId[] {
  const value = resolver.evaluate(path, id);
  const direct = value?.kind === 'instance' ? value.type : mentionTarget(resolver, value, false);
  return [direct, callTarget(resolver, path, id)].map(plain).filter((target) => typeof target === 'object');
}

function intersects(few: Set<string>, many: Set<string>): boolean {
  if (few.size > many.size) return intersects(many, few);
  for (const item of few) if (many.has(item)) return true;
  return false;
}

/** Resolves edges one file and name at a time, and caches them with the lookups that they used. */
export class Edges {
  /** How many sites have been resolved rather than found in the cache. */
  resolvedSites = 0;
  readonly #snapshot: Snapshot;
  readonly #shared = new SharedAnswers();
  #files = new Map<string, FileEdges>();
  /** Of every file that has been read, so that asking need not read it again. */
  #languages = new Map<string, string>();
  #weight = 0;
  /** A table takes as much memory as its file's facts, so only the last is kept. */
  #lastTable: { facts: Facts; names?: ReadonlySet<string>; table: SiteTable } | undefined;

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  /** Moves the edges that the change does not affect to the next snapshot's cache. */
  next(snapshot: Snapshot, changed: Iterable<string>): Edges {
    const next = new Edges(snapshot);
    const files = this.#files;
    this.#files = new Map();
    this.#weight = 0;
    const paths = new Set(changed);
    [next.#languages, this.#languages] = [this.#languages, next.#languages];
    for (const path of paths) next.#languages.delete(path);
    if (paths.size > MOST_COMPARED || files.size === 0) return next;
    // A name that a file has lost needs no check, since whoever found it there has read the file.
    const names = new Set<string>();
    for (const path of paths) {
      const facts = snapshot.facts(path);
      for (const name of facts ? indexedNames(facts).defined : []) names.add(name);
    }
    for (const [path, file] of files) {
      if (intersects(paths, file.lookups.paths) || intersects(names, file.lookups.names)) continue;
      next.#files.set(path, file);
      next.#weight += file.weight;
    }
    return next;
  }

  /** A reader whose lookups are not kept. */
  reader(): Reader {
    return new Reader(this.#snapshot, this.#shared);
  }

  /** A resolver for questions asked from a file, if its language has rules. */
  resolver(path: string, reader = this.reader()): Resolver | undefined {
    reader.lookups.paths.add(path);
    const rules = this.rulesOf(path);
    return rules && new Resolver(reader, rules, path);
  }

  rulesOf(path: string): LanguageRules | undefined {
    const language = this.#languages.get(path) ?? this.#snapshot.facts(path)?.language ?? '';
    this.#languages.set(path, language);
    return LANGUAGE_RULES[language];
  }

  /** The edges of a file for which `isWanted` holds, in order of line. */
  inFile(path: string, isWanted: (site: Pick<Edge, 'kind' | 'line'>) => boolean): Edge[] {
    const facts = this.#snapshot.facts(path);
    return [...(facts ? this.#sitesOf(facts).sites : [])]
      .filter(([, sites]) => sites.some(isWanted))
      .flatMap(([name]) => this.uses(path, name).edges.filter(isWanted))
      .sort((left, right) => left.line - right.line);
  }

  /** `among` holds the name and the others that will be asked of this file next, where those are known. */
  uses(path: string, name: string, among?: ReadonlySet<string>): Uses {
    const file = this.#files.get(path) ?? { byName: new Map(), lookups: new Lookups(), weight: 0 };
    this.#files.set(path, file);
    const known = file.byName.get(name);
    if (known) return known;

    const before = file.lookups.size;
    const reader = new Reader(this.#snapshot, this.#shared, file.lookups);
    const facts = reader.facts(path);
    const resolver = this.resolver(path, reader);
    const table = facts && this.#sitesOf(facts, among);
    const sites = table?.sites.get(name) ?? [];
    const edges = resolver ? sites.flatMap((site) => resolveSite(resolver, path, site)) : [];
    const aliases = (table?.aliases.get(name) ?? []).flatMap(([alias, value]) =>
      resolver ? aliasTargets(resolver, path, value).map((target) => ({ alias, target })) : [],
    );
    const uses = { edges, aliases, family: resolver?.rules.family };
    this.resolvedSites += sites.length;
    spend(COST.site * (1 + sites.length));
    file.byName.set(name, uses);
    this.#grow(file, WEIGHT_OF_ENTRY + 2 * edges.length + file.lookups.size - before);
    return uses;
  }

  #grow(file: FileEdges, weight: number): void {
    file.weight += weight;
    this.#weight += weight;
    if (this.#weight <= MOST_CACHED) return;
    // A query scans its files in order. Dropping the least recently used would drop each just before its turn.
    let position = 0;
    for (const [path, { weight: freed }] of this.#files) {
      if (position++ % EVICTED_ONE_IN !== 0) continue;
      this.#files.delete(path);
      this.#weight -= freed;
    }
  }

  #sitesOf(facts: Facts, names?: ReadonlySet<string>): SiteTable {
    const last = this.#lastTable;
    if (last?.facts === facts && (!last.names || last.names === names)) return last.table;
    this.#lastTable = { facts, names, table: sitesOf(facts, names) };
    return this.#lastTable.table;
  }
}

import { type Definition, NONE, type ReferenceKind } from '../core/facts';
import { Addresses } from './addresses/addresses';
import { type CoveringTest, testsOf } from './coverage';
import { type Dependent, dependentsOf, type ImportEdge, importsOf } from './dependencies';
import { type Edge, Edges } from './edges';
import { Hierarchy } from './hierarchy';
import { Incoming } from './incoming';
import { Memo } from './memo';
import { receiverName } from './names';
import { COST, spend } from './pace';
import { keyOf, type SymbolId, sameSymbol } from './resolve/values';
import type { Snapshot } from './snapshot';

export type { CoveringTest, Dependent, ImportEdge, SymbolId };
export { sameSymbol };

/** A definition with its place. `qualifiedName` is `Class.name`. */
export interface CodeSymbol extends SymbolId, Definition {
  qualifiedName: string;
}

/** A call. `resolved` has a target, `outside` leaves the repo, and `unknown` could not be followed. */
export interface CallSite {
  path: string;
  line: number;
  /** As written. */
  name: string;
  /** Absent at the top of a file. */
  caller?: CodeSymbol;
  status: 'resolved' | 'outside' | 'unknown';
  target?: SymbolId;
  /** Among the callers of an implementation: the interface's or base's method that the call names. */
  via?: CodeSymbol;
  /** The route, job, event or template through which it reaches its target. */
  address?: string;
}

/** A mention that is not a call: a field read or written, a type named, a function passed as a value. */
export interface Reference {
  path: string;
  line: number;
  name: string;
  kind: ReferenceKind;
  /** Absent at the top of a file. */
  user?: CodeSymbol;
  address?: string;
  target: SymbolId;
}

/** Each takes about 300 bytes, far less than the facts of its file. */
const MOST_KEPT_SYMBOLS = 30_000;
const MOST_KEPT_DEPENDENTS = 30_000;

function byPlace(left: { path: string; line: number }, right: { path: string; line: number }): number {
  if (left.path === right.path) return left.line - right.line;
  return left.path < right.path ? -1 : 1;
}

/** Two calls of one function on one line are one edge, whatever their arguments. */
function distinct(edges: Edge[]): Edge[] {
  const keyed = edges.map((edge): [string, Edge] => {
    const { path, line, name, kind, target } = edge;
    return [`${path} ${line} ${name} ${kind} ${typeof target === 'object' ? keyOf(target) : target}`, edge];
  });
  return [...new Map(keyed).values()].sort(byPlace);
}

/** The edges of one snapshot, derived from its facts as they are asked for. */
export class Graph {
  readonly snapshot: Snapshot;
  readonly edges: Edges;
  readonly addresses: Addresses;
  readonly #incoming: Incoming;
  readonly #hierarchy: Hierarchy;
  readonly #dependents = new Memo<Dependent>(MOST_KEPT_DEPENDENTS);
  readonly #imports = new Memo<ImportEdge>(MOST_KEPT_DEPENDENTS);
  /** Paths and indexes of the symbols that were asked for. */
  readonly #symbols = new Map<string, Map<number, CodeSymbol>>();
  #keptSymbols = 0;

  constructor(snapshot: Snapshot, edges = new Edges(snapshot), whole?: Graph) {
    this.snapshot = snapshot;
    this.edges = edges;
    this.addresses = new Addresses(snapshot, edges, whole?.addresses);
    this.#incoming = new Incoming(snapshot, edges, {
      onEdge: ({ path, owner, target }) => target !== 'outside' && this.symbol({ path, index: owner }),
    });
    this.#hierarchy = new Hierarchy(this);
  }

  /** The graph of the next snapshot. `changed` has every path that was added, edited or removed. */
  next(snapshot: Snapshot, changed: Iterable<string>): Graph {
    return new Graph(snapshot, this.edges.next(snapshot, changed));
  }

  /** The same graph without the edges that leave other files than `isRead`'s, which it need not read. */
  from(isRead: (path: string) => boolean): Graph {
    const { snapshot } = this;
    const part: Snapshot = {
      paths: () => snapshot.paths(),
      has: (path) => snapshot.has(path),
      facts: (path) => snapshot.facts(path),
      defining: (name) => snapshot.defining(name),
      using: (name) => snapshot.using(name).filter(isRead),
      holding: (term) => snapshot.holding(term),
    };
    return new Graph(part, this.edges, this);
  }

  symbol({ path, index }: SymbolId): CodeSymbol | undefined {
    if (index === NONE) return undefined;
    spend(COST.symbol);
    const known = this.#symbols.get(path)?.get(index);
    if (known) return known;
    const symbol = this.#makeSymbol({ path, index });
    if (!symbol) return undefined;
    if (++this.#keptSymbols % MOST_KEPT_SYMBOLS === 0) this.#symbols.clear();
    this.#symbols.set(path, (this.#symbols.get(path) ?? new Map()).set(index, symbol));
    return symbol;
  }

  /** Finds the uses of many symbols in one pass over the files. `onFile` may use each while it is at hand. */
  prepare(symbols: CodeSymbol[], onFile?: (path: string) => void): void {
    this.#incoming.prepare(symbols, onFile);
  }

  #makeSymbol({ path, index }: SymbolId): CodeSymbol | undefined {
    const facts = this.snapshot.facts(path);
    const definition = facts?.definitions[index];
    if (!facts || !definition) return undefined;
    if (definition.role === 'route') {
      const name = this.addresses.nameOf({ path, index }) ?? definition.name;
      return { ...definition, path, index, name, qualifiedName: name, signature: name };
    }
    const owner =
      receiverName(facts, definition) || this.symbol({ path, index: definition.parent })?.qualifiedName;
    return {
      ...definition,
      path,
      index,
      qualifiedName: owner ? `${owner}.${definition.name}` : definition.name,
    };
  }

  symbolsIn(path: string): CodeSymbol[] {
    return (this.snapshot.facts(path)?.definitions ?? []).flatMap(
      (_, index) => this.symbol({ path, index }) ?? [],
    );
  }

  callsIn(path: string): CallSite[] {
    return this.#calls(this.#edgesIn(path, ({ kind }) => kind === 'call'));
  }

  /** The calls in a symbol's body, those of its inner functions included. */
  callees({ path, index, start, end }: CodeSymbol): CallSite[] {
    const definitions = this.snapshot.facts(path)?.definitions ?? [];
    const isInside = (owner: number): boolean =>
      owner === index || (owner > index && isInside(definitions[owner]?.parent ?? NONE));
    const inRange = this.#edgesIn(path, ({ kind, line }) => kind === 'call' && line >= start && line <= end);
    return this.#calls(inRange.filter(({ owner }) => isInside(owner)));
  }

  /** `possible` are the calls of the same name that could not be followed. They are not edges. */
  callers(symbol: CodeSymbol): { calls: CallSite[]; possible: CallSite[] } {
    const callsTo = (target: CodeSymbol): Edge[] =>
      this.edgesTo(target).filter(({ kind }) => kind === 'call');
    const direct = this.#calls(this.#hierarchy.calledAs(symbol).flatMap(callsTo));
    const indirect = this.overridden(symbol).flatMap((via) =>
      // `super.run()` names the base's method and can't reach an override.
      this.#calls(
        callsTo(via).filter(({ isStatic }) => !isStatic),
        via,
      ),
    );
    return { calls: [...direct, ...indirect], possible: this.#calls(this.#incoming.unresolved(symbol)) };
  }

  /** Every call, mention and derivation of a symbol. */
  edgesTo(symbol: CodeSymbol): Edge[] {
    return [...this.#incoming.to(symbol), ...this.addresses.edgesTo(symbol)];
  }

  referencesIn(path: string): Reference[] {
    return this.#references(this.#edgesIn(path, ({ kind }) => kind !== 'call' && kind !== 'inherits'));
  }

  references(symbol: CodeSymbol): Reference[] {
    return this.#references(this.edgesTo(symbol));
  }

  /** What a type extends or implements directly, within the repo. */
  supertypes(type: CodeSymbol): CodeSymbol[] {
    return this.#hierarchy.supertypes(type);
  }

  /** The types that extend or implement a type directly. */
  subtypes(type: CodeSymbol): CodeSymbol[] {
    return this.#hierarchy.subtypes(type);
  }

  /** The methods of supertypes that a method overrides or implements. */
  overridden(method: CodeSymbol): CodeSymbol[] {
    return this.#hierarchy.overridden(method);
  }

  /** For a type, its subtypes at any depth. For a method, the methods that override it. */
  implementations(symbol: CodeSymbol, onFile?: (path: string) => void): CodeSymbol[] {
    return this.#hierarchy.implementations(symbol, onFile);
  }

  /** The part that stands for a partial or reopened type. Any other type stands for itself. */
  wholeOf(type: SymbolId): SymbolId {
    return this.#hierarchy.wholeOf(type);
  }

  /** The type that a method or field belongs to, wherever the member is declared. */
  ownerOf(member: CodeSymbol): SymbolId | undefined {
    return this.#hierarchy.ownerOf(member);
  }

  /** What `owner.name` means in code, for a type or a variable. Inherited members count. */
  members(owner: SymbolId, name: string): CodeSymbol[] {
    return this.#hierarchy.members(owner, name);
  }

  /** The tests that reach a symbol within three calls, or fewer if asked, nearest first. */
  tests(symbol: CodeSymbol, farthest?: number): CoveringTest[] {
    return testsOf(this, symbol, farthest);
  }

  dependents(path: string): Dependent[] {
    return this.#dependents.get(path, () => dependentsOf(this, path));
  }

  importsOf(path: string, keys?: string[]): ImportEdge[] {
    return this.#imports.get(`${keys} ${path}`, () => importsOf(this, path, keys));
  }

  knowsImportsOf(path: string, keys?: string[]): boolean {
    return this.#imports.has(`${keys} ${path}`);
  }

  #edgesIn(path: string, isWanted: (site: Pick<Edge, 'kind' | 'line'>) => boolean): Edge[] {
    return [...this.edges.inFile(path, isWanted), ...this.addresses.edgesIn(path).filter(isWanted)];
  }

  #calls(edges: Edge[], via?: CodeSymbol): CallSite[] {
    const symbol = (id: SymbolId): CodeSymbol | undefined => this.symbol(id);
    return distinct(edges).map(({ path, line, name, owner, target, address }) => ({
      path,
      line,
      name,
      address,
      // Read on demand, so that counting thousands of callers loads none of their files.
      get caller(): CodeSymbol | undefined {
        return symbol({ path, index: owner });
      },
      status: typeof target === 'object' ? 'resolved' : (target ?? 'unknown'),
      target: typeof target === 'object' ? target : undefined,
      via,
    }));
  }

  #references(edges: Edge[]): Reference[] {
    return distinct(edges).flatMap(({ path, line, name, owner, kind, target, address }) => {
      if (kind === 'call' || kind === 'inherits' || typeof target !== 'object') return [];
      return { path, line, name, kind, target, address, user: this.symbol({ path, index: owner }) };
    });
  }
}

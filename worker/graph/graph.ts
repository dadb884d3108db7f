import { type Definition, NONE, type ReferenceKind } from '../core/facts';
import { Resolver, type SymbolId } from './resolver';
import type { Snapshot } from './snapshot';

export type { SymbolId };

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
}

/** A mention that is not a call: a field read or written, a type named, a function passed as a value. */
export interface Reference {
  path: string;
  line: number;
  name: string;
  kind: ReferenceKind;
  /** Absent at the top of a file. */
  user?: CodeSymbol;
  target: SymbolId;
}

/** A file that imports or uses another. `symbols` are the qualified names that it uses. */
export interface Dependent {
  path: string;
  line: number;
  symbols: string[];
}

/** `distance` is the number of calls from the test to the symbol, from 1 to 3. */
export interface CoveringTest {
  test: CodeSymbol;
  distance: number;
}

export interface ImportEdge {
  path: string;
  line: number;
  specifier: string;
  names: string[];
  /** The imported file. Absent for an outside package. */
  target?: string;
}

export function sameSymbol(left: SymbolId | undefined, right: SymbolId | undefined): boolean {
  return left !== undefined && left.path === right?.path && left.index === right.index;
}

/** The edges of one snapshot, derived from its facts as they are asked for. */
export class Graph {
  readonly snapshot: Snapshot;
  readonly #resolver: Resolver;

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
    this.#resolver = new Resolver(snapshot);
  }

  /** The graph of the next snapshot. `changed` has every path that was added, edited or removed. */
  next(snapshot: Snapshot, _changed: Iterable<string>): Graph {
    return new Graph(snapshot);
  }

  symbol({ path, index }: SymbolId): CodeSymbol | undefined {
    const definition = this.snapshot.facts(path)?.definitions[index];
    if (!definition) return undefined;
    const parent = definition.parent === NONE ? undefined : this.symbol({ path, index: definition.parent });
    const qualifiedName = parent ? `${parent.qualifiedName}.${definition.name}` : definition.name;
    return { ...definition, path, index, qualifiedName };
  }

  symbolsIn(path: string): CodeSymbol[] {
    return (this.snapshot.facts(path)?.definitions ?? []).flatMap(
      (_, index) => this.symbol({ path, index }) ?? [],
    );
  }

  callsIn(path: string): CallSite[] {
    return (this.snapshot.facts(path)?.calls ?? []).map(([line, name, callee, owner]) => {
      const site = { path, line, name, caller: this.symbol({ path, index: owner }) };
      const value = this.#resolver.evaluate(path, callee);
      if (value?.kind === 'definition') {
        return { ...site, status: 'resolved', target: { path: value.path, index: value.index } };
      }
      return { ...site, status: value?.kind === 'outside' ? 'outside' : 'unknown' };
    });
  }

  /** `possible` are the calls of the same name that could not be followed. They are not edges. */
  callers(symbol: CodeSymbol): { calls: CallSite[]; possible: CallSite[] } {
    // A default export is imported under any name.
    const exportedAs = (this.snapshot.facts(symbol.path)?.exports ?? [])
      .filter(([, value]) => {
        const exported = this.#resolver.evaluate(symbol.path, value);
        return exported?.kind === 'definition' && sameSymbol(exported, symbol);
      })
      .map(([name]) => name);
    const paths = new Set([symbol.name, ...exportedAs].flatMap((name) => this.snapshot.using(name)));
    const sites = [...paths].sort().flatMap((path) => this.callsIn(path));
    const indirect = this.overridden(symbol).flatMap((via) =>
      sites.filter((site) => sameSymbol(site.target, via)).map((site) => ({ ...site, via })),
    );
    return {
      calls: [...sites.filter((site) => sameSymbol(site.target, symbol)), ...indirect],
      possible: sites.filter((site) => site.status === 'unknown' && site.name === symbol.name),
    };
  }

  /** The calls in a symbol's body, those of its inner functions included. */
  callees(symbol: CodeSymbol): CallSite[] {
    return this.callsIn(symbol.path).filter(({ line }) => line >= symbol.start && line <= symbol.end);
  }

  referencesIn(path: string): Reference[] {
    return (this.snapshot.facts(path)?.references ?? []).flatMap(([line, name, id, owner, kind]) => {
      const target = this.#resolver.evaluate(path, id);
      const user = this.symbol({ path, index: owner });
      return target?.kind === 'definition' ? { path, line, name, kind, user, target } : [];
    });
  }

  references(symbol: CodeSymbol): Reference[] {
    return this.snapshot
      .using(symbol.name)
      .flatMap((path) => this.referencesIn(path))
      .filter(({ target }) => sameSymbol(target, symbol));
  }

  /** What a type extends or implements directly, within the repo. */
  supertypes(type: CodeSymbol): CodeSymbol[] {
    return (type.bases ?? []).flatMap((id) => {
      const base = this.#resolver.evaluate(type.path, id);
      return (base?.kind === 'definition' && this.symbol(base)) || [];
    });
  }

  /** The types that extend or implement a type directly. */
  subtypes(type: CodeSymbol): CodeSymbol[] {
    return [...new Set([type.path, ...this.snapshot.using(type.name)])]
      .flatMap((path) => this.symbolsIn(path))
      .filter((symbol) => this.supertypes(symbol).some((base) => sameSymbol(base, type)));
  }

  /** The methods of supertypes that a method overrides or implements. */
  overridden(method: CodeSymbol): CodeSymbol[] {
    const type = this.symbol({ path: method.path, index: method.parent });
    return (type ? this.supertypes(type) : []).flatMap((base) => this.#members(base, method.name));
  }

  /** For a type, its subtypes at any depth. For a method, the methods that override it. */
  implementations(symbol: CodeSymbol): CodeSymbol[] {
    if (symbol.kind !== 'method') return this.subtypes(symbol);
    const type = this.symbol({ path: symbol.path, index: symbol.parent });
    return (type ? this.subtypes(type) : []).flatMap((subtype) => this.#members(subtype, symbol.name));
  }

  #members({ path, index }: SymbolId, name: string): CodeSymbol[] {
    return this.symbolsIn(path).filter((member) => member.parent === index && member.name === name);
  }

  /** The tests that reach a symbol within three calls, nearest first. */
  tests(symbol: CodeSymbol): CoveringTest[] {
    const found = new Map<string, CoveringTest>();
    let reached = [symbol];
    for (let distance = 1; distance <= 3; distance++) {
      reached = reached.flatMap((callee) => this.callers(callee).calls.flatMap(({ caller }) => caller ?? []));
      for (const test of reached) {
        const key = `${test.path}:${test.index}`;
        if (test.kind === 'test' && !found.has(key)) found.set(key, { test, distance });
      }
    }
    return [...found.values()];
  }

  dependents(path: string): Dependent[] {
    return [...this.snapshot.paths()].flatMap((importer) =>
      this.importsOf(importer)
        .filter(({ target }) => target === path)
        .map(({ line, names }) => ({ path: importer, line, symbols: names })),
    );
  }

  importsOf(path: string): ImportEdge[] {
    const edges = new Map<string, ImportEdge>();
    for (const { from, name, line } of this.snapshot.facts(path)?.imports ?? []) {
      const edge = edges.get(from) ?? {
        path,
        line,
        specifier: from,
        names: [],
        target: this.#resolver.locate(path, from),
      };
      if (name !== '*') edge.names.push(name);
      edges.set(from, edge);
    }
    return [...edges.values()];
  }
}

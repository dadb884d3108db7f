import { type Definition, NONE } from '../core/facts';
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
    return {
      calls: sites.filter((site) => sameSymbol(site.target, symbol)),
      possible: sites.filter((site) => site.status === 'unknown' && site.name === symbol.name),
    };
  }

  /** The calls in a symbol's body, those of its inner functions included. */
  callees(symbol: CodeSymbol): CallSite[] {
    return this.callsIn(symbol.path).filter(({ line }) => line >= symbol.start && line <= symbol.end);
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

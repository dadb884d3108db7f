import type { Definition } from '../core/facts';
import type { Edge, Edges } from './edges';
import { append } from './file-index';
import type { CodeSymbol } from './graph';
import { implicitNamesOf } from './languages/components';
import { moduleKeysOf } from './names';
import { Scan, widenSlice } from './pace';
import { HOLDER_KINDS } from './resolve/types';
import { keyOf, type SymbolId } from './resolve/values';
import type { Snapshot } from './snapshot';

/** The uses of one name in the whole snapshot, by target. */
interface NameUses {
  edges: Map<string, Edge[]>;
  aliases: Map<string, string[]>;
  /** By family of language. */
  unresolved: Map<string | undefined, Edge[]>;
  /** What fills it. Names that were asked for together share one. */
  scan: Scan<[path: string, names: string[]]>;
}

interface Scope {
  /** Put before a name, to look up only some of the files that use it. */
  prefix?: string;
  /** Told of each edge while its file is at hand. */
  onEdge?(edge: Edge): void;
}

const MOST_KEPT_EDGES = 150_000;

/** Finds the edges that lead to a symbol. It resolves only the uses of that name and of its aliases. */
export class Incoming {
  readonly #snapshot: Snapshot;
  readonly #edges: Edges;
  readonly #byName = new Map<string, NameUses>();
  readonly #scope: Scope;
  #kept = 0;

  constructor(snapshot: Snapshot, edges: Edges, scope: Scope) {
    this.#snapshot = snapshot;
    this.#edges = edges;
    this.#scope = scope;
  }

  /** Reads each file once for all of these symbols, where asking for them in turn would read it for each. */
  prepare(symbols: CodeSymbol[], onFile?: (path: string) => void): void {
    this.#plan(
      symbols.map(({ name }) => name),
      onFile,
    );
    const aliases = symbols.flatMap((symbol) => this.#uses(symbol.name).aliases.get(keyOf(symbol)) ?? []);
    this.#plan(aliases);
  }

  to(symbol: CodeSymbol): Edge[] {
    const key = keyOf(symbol);
    const names = new Set([symbol.name]);
    if (symbol.role === 'constructor') names.add(symbol.qualifiedName.split('.').at(-2) ?? symbol.name);
    for (const name of this.#calledThrough(symbol)) names.add(name);
    // A set's iterator also visits what is added on the way.
    for (const name of names) for (const alias of this.#uses(name).aliases.get(key) ?? []) names.add(alias);
    return [...names].flatMap((name) => this.#uses(name).edges.get(key) ?? []);
  }

  /** Calls of the symbol's name, in its family of languages, that could not be followed. */
  unresolved({ name, path }: CodeSymbol): Edge[] {
    const family = this.#edges.rulesOf(path)?.family;
    return this.#uses(name).unresolved.get(family) ?? [];
  }

  /** For a call operator: its type and that type's subtypes, and the fields and constants that hold one. */
  #calledThrough({ name, path, parent }: CodeSymbol): string[] {
    const rules = this.#edges.rulesOf(path);
    if (!rules?.overloads || name !== rules.callMethod) return [];
    const definitionOf = (id: SymbolId): Definition | undefined =>
      this.#snapshot.facts(id.path)?.definitions[id.index];
    const types = new Map([
      [keyOf({ path, index: parent }), definitionOf({ path, index: parent })?.name ?? ''],
    ]);
    const holders: string[] = [];
    for (const [key, type] of types) {
      for (const edge of this.#uses(type).edges.get(key) ?? []) {
        const owner = definitionOf({ path: edge.path, index: edge.owner });
        if (owner && edge.subtype) types.set(keyOf(edge.subtype), owner.name);
        else if (owner && HOLDER_KINDS.has(owner.kind)) holders.push(owner.name);
      }
    }
    return [...types.values(), ...holders];
  }

  #uses(name: string): NameUses {
    if (!this.#byName.has(name)) this.#plan([name]);
    const uses = this.#byName.get(name) as NameUses;
    uses.scan.finish();
    return uses;
  }

  #plan(names: string[], onFile?: (path: string) => void): void {
    if (names.every((name) => this.#byName.has(name))) return;
    if (this.#kept > MOST_KEPT_EDGES) {
      this.#byName.clear();
      this.#kept = 0;
      widenSlice();
    }
    const fresh = new Set(names.filter((name) => !this.#byName.has(name)));
    const byPath = new Map<string, string[]>();
    const { prefix = '' } = this.#scope;
    for (const name of fresh)
      for (const path of this.#snapshot.using(prefix + name)) append(byPath, path, name);
    const planned = new Map<string, NameUses>();
    const files = [...byPath].sort(([left], [right]) => (left < right ? -1 : 1));
    const scan = new Scan(files, ([path, used]) => {
      for (const name of used) this.#read(path, name, fresh, planned.get(name) as NameUses);
      onFile?.(path);
    });
    for (const name of fresh)
      planned.set(name, { edges: new Map(), aliases: new Map(), unresolved: new Map(), scan });
    for (const [name, uses] of planned) this.#byName.set(name, uses);
    this.#kept += 10 * fresh.size;
  }

  #read(path: string, name: string, among: Set<string>, uses: NameUses): void {
    const { edges, aliases, family } = this.#edges.uses(path, name, among);
    for (const edge of edges) {
      if (edge.through) append(uses.edges, keyOf(edge.through), edge);
      if (typeof edge.target === 'object') append(uses.edges, keyOf(edge.target), edge);
      else if (edge.target === undefined) append(uses.unresolved, family, edge);
      this.#scope.onEdge?.(edge);
    }
    for (const { alias, target } of aliases) {
      for (const key of alias === 'default' ? [...moduleKeysOf(path), ...implicitNamesOf(path)] : [alias])
        append(uses.aliases, keyOf(target), key);
    }
    this.#kept += edges.length + aliases.length;
  }
}

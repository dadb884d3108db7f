import type { Definition } from '../core/facts';
import type { Edge, Edges } from './edges';
import { append } from './file-index';
import type { CodeSymbol } from './graph';
import { LANGUAGE_RULES } from './languages';
import { implicitNamesOf } from './languages/components';
import { moduleKeysOf } from './names';
import { HOLDER_KINDS } from './resolve/types';
import { keyOf, type SymbolId } from './resolve/values';
import type { Snapshot } from './snapshot';

/** The uses of one name in the whole snapshot, by target. */
interface NameUses {
  edges: Map<string, Edge[]>;
  aliases: Map<string, string[]>;
  /** By family of language. */
  unresolved: Map<string | undefined, Edge[]>;
}

const MOST_KEPT_EDGES = 100_000;

/** Finds the edges that lead to a symbol. It resolves only the uses of that name and of its aliases. */
export class Incoming {
  readonly #snapshot: Snapshot;
  readonly #edges: Edges;
  readonly #byName = new Map<string, NameUses>();
  #kept = 0;

  constructor(snapshot: Snapshot, edges: Edges) {
    this.#snapshot = snapshot;
    this.#edges = edges;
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
    const family = LANGUAGE_RULES[this.#snapshot.facts(path)?.language ?? '']?.family;
    return this.#uses(name).unresolved.get(family) ?? [];
  }

  /** For a call operator: its type and that type's subtypes, and the fields and constants that hold one. */
  #calledThrough({ name, path, parent }: CodeSymbol): string[] {
    const rules = LANGUAGE_RULES[this.#snapshot.facts(path)?.language ?? ''];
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
    const known = this.#byName.get(name);
    if (known) return known;
    if (this.#kept > MOST_KEPT_EDGES) {
      this.#byName.clear();
      this.#kept = 0;
    }
    const uses: NameUses = { edges: new Map(), aliases: new Map(), unresolved: new Map() };
    for (const path of this.#snapshot.using(name).toSorted()) {
      const { edges, aliases, family } = this.#edges.uses(path, name);
      for (const edge of edges) {
        if (edge.through) append(uses.edges, keyOf(edge.through), edge);
        if (typeof edge.target === 'object') append(uses.edges, keyOf(edge.target), edge);
        else if (edge.target === undefined) append(uses.unresolved, family, edge);
      }
      for (const { alias, target } of aliases) {
        for (const key of alias === 'default' ? [...moduleKeysOf(path), ...implicitNamesOf(path)] : [alias])
          append(uses.aliases, keyOf(target), key);
      }
      this.#kept += edges.length + aliases.length;
    }
    this.#kept += 10;
    this.#byName.set(name, uses);
    return uses;
  }
}

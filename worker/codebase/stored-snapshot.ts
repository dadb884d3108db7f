import type { Facts } from '../core/facts';
import type { Snapshot, TermHolder } from '../graph/snapshot';
import type { FactsStore } from './facts-store';

const MOST_KEPT_PATHS = 100_000;
const WEIGHT_OF_ENTRY = 20;

/** A map from path to facts key, read through the project's store. */
export class StoredSnapshot implements Snapshot {
  readonly #keys: Map<string, string>;
  readonly #store: FactsStore;
  /** Most keys have one path, and an array for each would double the room that this takes. */
  #paths?: Map<string, string | string[]>;
  #sorted?: string[];
  /** Work that runs in slices looks the same names up in each. */
  readonly #found = new Map<string, string[]>();
  #foundWeight = 0;

  constructor(keys: Map<string, string>, store: FactsStore) {
    this.#keys = keys;
    this.#store = store;
  }

  /** Every list of paths is sorted, so that no answer depends on the order in which files were synced. */
  paths(): Iterable<string> {
    this.#sorted ??= [...this.#keys.keys()].sort();
    return this.#sorted;
  }

  has(path: string): boolean {
    return this.#keys.has(path);
  }

  facts(path: string): Facts | undefined {
    const key = this.#keys.get(path);
    return key === undefined ? undefined : this.#store.get(key);
  }

  defining(name: string): string[] {
    return this.#filesWith('defined', name);
  }

  using(name: string): string[] {
    return this.#filesWith('used', name);
  }

  holding(term: string): TermHolder[] {
    return this.#store
      .holding(term)
      .flatMap(({ key, count, tokens }) => this.#pathsOf(key).map((path) => ({ path, count, tokens })))
      .sort((left, right) => (left.path < right.path ? -1 : 1));
  }

  #filesWith(column: 'defined' | 'used', name: string): string[] {
    const lookup = `${column} ${name}`;
    const known = this.#found.get(lookup);
    if (known) return [...known];
    const paths = this.#store
      .keysWith(column, name)
      .flatMap((key) => this.#pathsOf(key))
      .sort();
    if (this.#foundWeight > MOST_KEPT_PATHS) {
      this.#found.clear();
      this.#foundWeight = 0;
    }
    this.#found.set(lookup, paths);
    this.#foundWeight += WEIGHT_OF_ENTRY + paths.length;
    return [...paths];
  }

  #pathsOf(key: string): string[] {
    this.#paths ??= inverted(this.#keys);
    const paths = this.#paths.get(key) ?? [];
    return typeof paths === 'string' ? [paths] : paths;
  }
}

function inverted(keys: Map<string, string>): Map<string, string | string[]> {
  const paths = new Map<string, string | string[]>();
  for (const [path, key] of keys) {
    const known = paths.get(key);
    if (Array.isArray(known)) known.push(path);
    else paths.set(key, known === undefined ? path : [known, path]);
  }
  return paths;
}

import type { Facts } from '../core/facts';
import type { Snapshot, TermHolder } from '../graph/snapshot';
import type { FactsStore } from './facts-store';

/** A map from path to facts key, read through the project's store. */
export class StoredSnapshot implements Snapshot {
  readonly #keys: Map<string, string>;
  readonly #paths: Map<string, string[]>;
  readonly #store: FactsStore;

  constructor(keys: Map<string, string>, store: FactsStore) {
    this.#keys = keys;
    this.#paths = Map.groupBy(keys.keys(), (path) => keys.get(path) ?? '');
    this.#store = store;
  }

  paths(): Iterable<string> {
    return this.#keys.keys();
  }

  has(path: string): boolean {
    return this.#keys.has(path);
  }

  facts(path: string): Facts | undefined {
    const key = this.#keys.get(path);
    return key === undefined ? undefined : this.#store.get(key);
  }

  defining(name: string): string[] {
    return this.#store.keysWith('defined', name).flatMap((key) => this.#paths.get(key) ?? []);
  }

  holding(term: string): TermHolder[] {
    return this.#store
      .holding(term)
      .flatMap(({ key, count, tokens }) =>
        (this.#paths.get(key) ?? []).map((path) => ({ path, count, tokens })),
      );
  }

  using(name: string): string[] {
    return this.#store.keysWith('used', name).flatMap((key) => this.#paths.get(key) ?? []);
  }
}

import type { Facts, Manifest } from '../core/facts';
import { namespaceKey, packageKey } from './names';
import type { Snapshot } from './snapshot';

/** What an answer depended on: paths that it read or missed, and names whose definers it asked for. */
export class Lookups {
  readonly paths = new Set<string>();
  readonly names = new Set<string>();

  get size(): number {
    return this.paths.size + this.names.size;
  }

  include({ paths, names }: Lookups): void {
    for (const path of paths) this.paths.add(path);
    for (const name of names) this.names.add(name);
  }
}

/** How many paths and names the shared answers may hold. */
const MOST_REMEMBERED = 100_000;

/** Answers that the readers of one snapshot share. */
export class SharedAnswers {
  readonly #answers = new Map<string, { value: unknown; lookups: Lookups }>();
  #size = 0;

  get(key: string): { value: unknown; lookups: Lookups } | undefined {
    return this.#answers.get(key);
  }

  set(key: string, value: unknown, lookups: Lookups): void {
    if (this.#size > MOST_REMEMBERED) {
      this.#answers.clear();
      this.#size = 0;
    }
    this.#answers.set(key, { value, lookups });
    // An entry's own sets take about as much memory as ten names.
    this.#size += 10 + lookups.size + (Array.isArray(value) ? value.length : 0);
  }
}

/** The resolver's only view of a snapshot. It notes every lookup, misses included. */
export class Reader {
  readonly lookups: Lookups;
  readonly #snapshot: Snapshot;
  readonly #shared: SharedAnswers;
  readonly #included = new Set<Lookups>();

  constructor(snapshot: Snapshot, shared: SharedAnswers, lookups = new Lookups()) {
    this.#snapshot = snapshot;
    this.#shared = shared;
    this.lookups = lookups;
  }

  has(path: string): boolean {
    this.lookups.paths.add(path);
    return this.#snapshot.has(path);
  }

  facts(path: string): Facts | undefined {
    this.lookups.paths.add(path);
    return this.#snapshot.facts(path);
  }

  manifest(path: string): Manifest | undefined {
    return this.facts(path)?.manifest;
  }

  /** Files that may define a name or key, in order. Their facts must confirm it, since the index is loose. */
  defining(name: string, accept?: (path: string) => boolean): string[] {
    const all = this.#definers(name);
    const paths = accept ? all.filter(accept) : all;
    for (const path of paths) this.lookups.paths.add(path);
    return paths;
  }

  /** False when no file defines a name. */
  mayBeDefined(name: string): boolean {
    return this.#definers(name).length > 0;
  }

  /** A file that defines something in a namespace or below it. */
  namespaceMember(name: string): string | undefined {
    return this.#definers(namespaceKey(name)).find((path) =>
      this.facts(path)?.definitions.some(({ namespace }) => `${namespace}.`.startsWith(`${name}.`)),
    );
  }

  /** The manifests called `file` that declare a package of this name. */
  packages(file: string, name: string): string[] {
    const isManifest = (path: string): boolean => path === file || path.endsWith(`/${file}`);
    return this.defining(packageKey(name), isManifest).filter((path) => this.manifest(path)?.name === name);
  }

  /** Computes once for all readers. `compute` may depend only on `key` and on the reader that it is given. */
  remember<Result>(key: string, compute: (reader: Reader) => Result): Result {
    let answer = this.#shared.get(key);
    if (!answer) {
      const reader = new Reader(this.#snapshot, this.#shared);
      answer = { value: compute(reader), lookups: reader.lookups };
      this.#shared.set(key, answer.value, answer.lookups);
    }
    if (!this.#included.has(answer.lookups)) this.lookups.include(answer.lookups);
    this.#included.add(answer.lookups);
    return answer.value as Result;
  }

  #definers(name: string): string[] {
    return this.remember(`defining ${name}`, ({ lookups }) => {
      lookups.names.add(name);
      return this.#snapshot.defining(name).toSorted();
    });
  }
}

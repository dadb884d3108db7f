import type { Difference } from '../core/sync';
import { Graph } from '../graph/graph';
import type { FactsStore } from './facts-store';
import { type FileChanges, withChanges } from './snapshot-files';
import { StoredSnapshot } from './stored-snapshot';

// An object has 128 MB, and each graph has its map of files and a cache of edges.
const MOST_GRAPHS = 3;
const MOST_FILES = 100_000;

interface Held {
  graph: Graph;
  files: Map<string, string>;
  /** What has been synced since `graph` was made. */
  pending: FileChanges;
}

/** The graphs of recently queried checkouts and commits. After a sync, a graph keeps the edges that are still valid. */
export class Graphs {
  readonly #filesOf: (id: string) => Map<string, string>;
  readonly #facts: FactsStore;
  /** The least recently used first. */
  readonly #held = new Map<string, Held>();

  constructor(filesOf: (id: string) => Map<string, string>, facts: FactsStore) {
    this.#filesOf = filesOf;
    this.#facts = facts;
  }

  of(id: string): Graph {
    return this.#current(id).graph;
  }

  /** The graph of a commit, given how it differs from the checkout. */
  at(id: string, { files }: Difference): Graph {
    return new Graph(new StoredSnapshot(withChanges(new Map(this.#current(id).files), files), this.#facts));
  }

  note(id: string, changes: FileChanges): void {
    const pending = this.#held.get(id)?.pending;
    if (!pending) return;
    for (const [path, key] of changes) pending.set(path, key);
    if (pending.size > MOST_FILES) this.drop(id);
  }

  drop(id: string): void {
    this.#held.delete(id);
  }

  dropAll(): void {
    this.#held.clear();
  }

  #current(id: string): Held {
    let held = this.#held.get(id);
    if (!held || held.pending.size > 0) {
      // A copy, because a query that waits on the link may still hold the old graph.
      const files = held ? withChanges(new Map(held.files), held.pending) : this.#load(id);
      const snapshot = new StoredSnapshot(files, this.#facts);
      const graph = held?.graph.next(snapshot, [...held.pending.keys()]) ?? new Graph(snapshot);
      held = { graph, files, pending: new Map() };
    }
    this.#held.delete(id);
    this.#makeRoom(held.files.size);
    this.#held.set(id, held);
    return held;
  }

  /** Worktrees have most of their paths and keys in common, so it shares those strings with one that is held. */
  #load(id: string): Map<string, string> {
    const own = this.#filesOf(id);
    const files = new Map<string, string>();
    for (const [path, key] of [...this.#held.values()].at(-1)?.files ?? []) {
      if (own.get(path) === key && own.delete(path)) files.set(path, key);
    }
    return files.size > 0 ? withChanges(files, own) : own;
  }

  #makeRoom(wanted: number): void {
    let total = [...this.#held.values()].reduce((sum, { files }) => sum + files.size, wanted);
    for (const [id, { files }] of this.#held) {
      if (this.#held.size < MOST_GRAPHS && total <= MOST_FILES) return;
      this.#held.delete(id);
      total -= files.size;
    }
  }
}

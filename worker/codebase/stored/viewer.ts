import { BRANCH_HINT } from '../../core/stored-source';
import { listOf } from '../../queries/describe';
import type { Baseline } from '../../queries/view';
import type { Asker } from '../choice';
import type { Graphs } from '../graphs';
import { editOverLink } from '../link-source';
import { pathsThatDiffer } from '../snapshot-files';
import type { Opened } from '../viewer';
import { type StoredCommit, snapshotOf } from './commits';
import type { StoredReaders } from './reader';
import { endsOfRange, findMeeting, resolveRevision } from './revisions';
import type { SourceStore } from './store';

/** A stored commit, and the branch that it was found by. */
export interface Found {
  commit: StoredCommit;
  branch?: string | null;
}

/** Gives a query a commit that the project keeps. */
export class StoredViewer {
  readonly #store: SourceStore;
  readonly #graphs: Graphs;
  readonly #readers: StoredReaders;

  constructor(store: SourceStore, graphs: Graphs, readers: StoredReaders) {
    this.#store = store;
    this.#graphs = graphs;
    this.#readers = readers;
  }

  /** A branch, if its source is stored. */
  findBranch(branch: string | null | undefined): Found | undefined {
    const commit = this.#store.commitAt(branch);
    return commit?.rules ? { commit, branch } : undefined;
  }

  /** A commit, if its source is stored. */
  findCommit(hash: string | null): Found | undefined {
    const commit = hash ? this.#store.commits.get(hash) : undefined;
    return commit?.rules ? { commit } : undefined;
  }

  open({ commit: { hash, rules }, branch }: Found, asker: Asker, opening = 'From'): Opened {
    const place = `${branch ? `branch ${branch} at` : 'commit'} ${hash.slice(0, 8)}`;
    const hasOthers = !asker.branch && this.#store.commits.branches().some(({ name }) => name !== branch);
    const hint = hasOthers ? BRANCH_HINT : '';
    const notice = rules
      ? `(${opening} stored source, ${place}.${hint})`
      : `(No link: from a snapshot of ${place}.)`;
    const submodules = this.#store.commits.submodules(hash);
    const lack = `(Submodules are not stored, so nothing in ${listOf(submodules, 3)} was searched.)`;
    return {
      notices: submodules.length > 0 ? [notice, lack] : [notice],
      view: {
        graph: this.#graphs.of(snapshotOf(hash)),
        snapshotId: `${hash.slice(0, 24)}${rules?.slice(0, 8) ?? ''}`,
        reader: rules ? this.#readers.of(hash, asker.person) : undefined,
        edit: (edits) => editOverLink(undefined, edits),
        baseline: async (base = 'HEAD') => this.#compare(base, hash),
      },
    };
  }

  #compare(base: string, head: string): Baseline {
    const store = this.#store;
    const range = endsOfRange(base);
    const end = range ? resolveRevision(store, range[1], head) : head;
    const start = findMeeting(store, resolveRevision(store, range?.[0] ?? base, head), end);
    // Facts keys alone would differ in every file between two commits that other versions of Sheaf parsed.
    const contentsOf = (hash: string): Map<string, string> =>
      new Map([...store.commits.files(hash, 'facts'), ...store.commits.files(hash, 'text')]);

    return {
      commit: start,
      graph: this.#graphs.of(snapshotOf(start)),
      changed: pathsThatDiffer(contentsOf(start), contentsOf(end)),
      end: range && { commit: end, graph: this.#graphs.of(snapshotOf(end)) },
    };
  }
}

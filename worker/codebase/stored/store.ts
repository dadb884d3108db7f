import { DAY_MS } from '../../core/days';
import { SheafError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import type { ProjectSettings } from '../../core/project-settings';
import type { BranchMove, CommitUpload, SourceStatus, TextSizes, Texts } from '../../core/stored-source';
import type { SnapshotChange } from '../../core/sync';
import { branchOf, type Checkout, type Checkouts } from '../checkouts';
import { withChanges } from '../snapshot-files';
import { COMMITS_SCHEMA, Commits, type StoredCommit } from './commits';
import { TEXTS_SCHEMA, TextStore } from './texts';

export const STORED_SCHEMA = `${COMMITS_SCHEMA}; ${TEXTS_SCHEMA}`;

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];
/** Nothing tells the server that a branch was deleted. */
const BRANCH_KEPT_MS = 30 * DAY_MS;
/** A commit that its branch has left still serves as the base of a review. */
const SPARE_KEPT_MS = 7 * DAY_MS;
const MOST_SPARE_COMMITS = 20;
/** A sync uploads texts before the commit that names them. */
const UPLOAD_MS = 15 * 60_000;

export type SourceSettings = Pick<ProjectSettings, 'storeSource' | 'defaultBranch'>;

/** What a project keeps of its branches apart from any checkout. Call what writes inside a transaction. */
export class SourceStore {
  readonly commits: Commits;
  readonly texts: TextStore;
  readonly #kv: SyncKvStorage;
  readonly #checkouts: Checkouts;

  constructor(storage: DurableObjectStorage, checkouts: Checkouts) {
    this.commits = new Commits(storage.sql);
    this.texts = new TextStore(storage);
    this.#kv = storage.kv;
    this.#checkouts = checkouts;
  }

  get isOn(): boolean {
    return this.#kv.get<SourceSettings>('settings')?.storeSource ?? false;
  }

  /** The object has its own copy, so that no upload can slip in between a check and the deletion. */
  configure({ storeSource, defaultBranch }: SourceSettings): void {
    const wasOn = this.isOn;
    this.#kv.put('settings', { storeSource, defaultBranch });
    if (storeSource || !wasOn) return;
    const name = this.defaultBranch();
    const trunk = this.commitAt(name);
    const facts = trunk && this.commits.files(trunk.hash, 'facts');
    this.texts.clear();
    for (const branch of this.commits.branches()) this.commits.removeBranch(branch.name);
    for (const { hash } of this.commits.all()) this.commits.remove(hash);
    if (name && trunk && facts) this.#keepFacts(name, trunk.hash, facts);
  }

  /** The admin's choice, else the remote's, else a usual name, else the first branch that was synced. */
  defaultBranch(): string | undefined {
    const stated = this.#kv.get<SourceSettings>('settings')?.defaultBranch ?? this.#kv.get<string>('trunk');
    if (stated) return stated;
    const known = this.branchNames();
    return USUAL_DEFAULTS.find((name) => known.includes(name)) ?? this.#kv.get<string>('firstBranch');
  }

  /** Every branch that can be asked for. */
  branchNames(): string[] {
    const stored = this.commits.branches().map(({ name }) => name);
    return [...new Set([...stored, ...this.#checkouts.all().flatMap((one) => branchOf(one) ?? [])])];
  }

  commitAt(branch: string | null | undefined): StoredCommit | undefined {
    const hash = this.commits.branches().find(({ name }) => name === branch)?.hash;
    return hash ? this.commits.get(hash) : undefined;
  }

  /** Called before a checkout moves to a new snapshot. */
  noteChange(before: Checkout | undefined, { branch, standsFor, trunk }: SnapshotChange): void {
    const [name, told] = [branch ?? standsFor, this.#kv.get<string>('trunk')];
    // A clone goes on naming the default branch that its remote had when it was made.
    if (trunk && trunk.name !== told && (trunk.isFresh || !told)) this.#kv.put('trunk', trunk.name);
    if (name && !this.defaultBranch() && !USUAL_DEFAULTS.includes(name)) this.#kv.put('firstBranch', name);
    if (before && branchOf(before) !== name) this.noteLeaving(before);
  }

  /** Keeps the default branch's graph when a checkout leaves that branch, or goes. */
  noteLeaving(checkout: Checkout): void {
    const { id, head } = checkout;
    const name = branchOf(checkout);
    if (!head || !name || name !== this.defaultBranch() || this.commitAt(name)?.rules) return;
    const isNewer = (other: Checkout): boolean =>
      branchOf(other) === name && other.syncedAt > checkout.syncedAt;
    if (this.commitAt(name)?.hash === head || this.#checkouts.all().some(isNewer)) return;
    this.#keepFacts(
      name,
      head,
      withChanges(this.#checkouts.files(id), this.#checkouts.difference(id)?.files ?? []),
    );
    this.#dropSpareCommits(0);
  }

  status(): SourceStatus {
    const commits = this.commits
      .all()
      .flatMap(({ storedAt: _, rules, ...commit }) => (rules ? { ...commit, rules } : []));
    const branches = this.commits
      .branches()
      .filter((branch) => commits.some(({ hash }) => hash === branch.hash));
    return {
      isOn: this.isOn,
      defaultBranch: this.defaultBranch() ?? null,
      branches: branches.map(({ name, hash }) => ({ name, commit: hash })),
      commits,
      ...this.texts.totals(),
    };
  }

  missingTexts(sizes: TextSizes): string[] {
    this.#requireOn();
    const wanted = new Map(sizes);
    const needed = [...this.texts.missing([...wanted.keys()])].reduce(
      (sum, key) => sum + (wanted.get(key) ?? 0),
      0,
    );
    if (this.texts.totals().bytes + needed > LIMITS.storedBytes) {
      this.#dropSpareCommits(0);
      this.texts.sweep(this.commits.keysInUse('text', new Set(wanted.keys())), Date.now());
    }
    return [...this.texts.requireRoom(sizes)];
  }

  addTexts(texts: Texts): void {
    this.#requireOn();
    this.texts.add(texts);
  }

  addCommit(commit: CommitUpload): void {
    this.#requireOn();
    if (this.texts.missing(commit.files.flatMap(([, , text]) => text ?? [])).size > 0) {
      throw new SheafError(
        'conflict',
        'The commit names texts that were not uploaded. Run `sheaf sync` again.',
      );
    }
    this.commits.put(commit);
  }

  /** Says whether the branch moved. It doesn't for a clone that is behind. */
  moveBranch({ name, commit, fork, knows, replaces, seenAt: stated }: BranchMove): boolean {
    this.#requireOn();
    const branch = this.commits.branches().find((one) => one.name === name);
    const [held, next] = [this.commitAt(name), this.commits.get(commit)];
    if (!next?.rules) throw new SheafError('conflict', 'That commit is not stored. Run `sheaf sync` again.');
    // A clock that is ahead must not lock the others out.
    const seenAt = Math.min(stated ?? Infinity, Math.floor(Date.now() / 1000));
    let rewrittenAt = branch?.rewrittenAt ?? 0;
    if (branch && held?.rules && held.hash !== commit) {
      // A clone that has not fetched since a force push would bring back what that dropped.
      if (seenAt < rewrittenAt) return false;
      const follows = this.commits.lineage(commit).ancestors.includes(held.hash);
      const precedes = this.commits.lineage(held.hash).ancestors.includes(commit);
      if (!follows && replaces === held.hash && seenAt >= branch.seenAt) rewrittenAt = seenAt;
      // A clone can have the held commit through another branch, and still be behind on this one.
      else if (precedes) return false;
      else if (!follows && held.hash !== knows && next.committedAt < held.committedAt) return false;
    }
    this.commits.moveBranch({ name, hash: commit, fork, seenAt: stated === null ? 0 : seenAt, rewrittenAt });
    this.#dropOldBranches();
    this.#dropSpareCommits(MOST_SPARE_COMMITS);
    return true;
  }

  /** Drops what has had its time. Says whether a later sweep has anything left to drop. */
  sweep(): boolean {
    this.#dropOldBranches();
    this.#dropSpareCommits(MOST_SPARE_COMMITS);
    const hasStrays = this.texts.sweep(this.commits.keysInUse('text'), Date.now() - UPLOAD_MS);
    return hasStrays || this.commits.all().length > 1;
  }

  #keepFacts(name: string, hash: string, facts: Map<string, string>): void {
    const files = Array.from(facts, ([path, key]): [string, string, null] => [path, key, null]);
    if (!this.commits.get(hash)) {
      const unknown = { committedAt: 0, storedBy: '', submodules: [], ancestors: [], firstParents: [] };
      this.commits.put({ hash, rules: null, files, ...unknown });
    }
    this.commits.moveBranch({ name, hash, fork: null, seenAt: 0, rewrittenAt: 0 });
  }

  #dropOldBranches(): void {
    const trunk = this.defaultBranch();
    const others = this.commits.branches().filter(({ name }) => name !== trunk);
    for (const [rank, { name, movedAt }] of others.entries()) {
      if (rank >= LIMITS.storedBranches - 1 || Date.now() - movedAt > BRANCH_KEPT_MS)
        this.commits.removeBranch(name);
    }
  }

  #dropSpareCommits(most: number): void {
    const named = new Set(this.commits.branches().flatMap(({ hash, fork }) => [hash, fork]));
    const spare = this.commits.all().filter(({ hash }) => !named.has(hash));
    for (const [rank, { hash, storedAt }] of spare.entries()) {
      if (rank >= most || Date.now() - storedAt > SPARE_KEPT_MS) this.commits.remove(hash);
    }
  }

  #requireOn(): void {
    if (this.isOn) return;
    throw new SheafError(
      'forbidden',
      'This project does not store source. An admin can run `sheaf project settings --store-source`.',
    );
  }
}

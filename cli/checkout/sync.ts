import { existsSync } from 'node:fs';
import { asSheafError } from '../../worker/core/errors';
import { LIMITS } from '../../worker/core/limits';
import type { Difference, SnapshotChange, SnapshotReceipt } from '../../worker/core/sync';
import type { ProjectClient } from '../client/project';
import { ParsePool } from '../parse/pool';
import { shortHash } from '../system/short-hash';
import { type Checkout, checkoutId } from './checkout';
import type { Skipped } from './scan';
import { deleteState, type FileState, findSyncTime, loadState, type SyncState, saveState } from './state';
import type { StoredReport } from './stored';
import { type Survey, Surveyor } from './survey';
import { type Progress, type Supply, supplyFacts } from './upload';

/** How long after a write a link syncs it, unless a query comes first. */
export const DEBOUNCE_MS = 100;

export interface SyncReport {
  project: string;
  files: number;
  changed: string[];
  removed: string[];
  skipped: Skipped[];
  /** Files whose facts the project lacked. */
  parsed: number;
  /** Only where the project stores source. */
  stored?: StoredReport;
}

export interface SyncOptions {
  /** Trust nothing that is stored: read, parse and send every file. */
  rebuild?: boolean;
  onProgress?: Progress;
}

/** Brings the server's snapshot of one checkout up to date. Its caller runs one method at a time. */
export class Syncer {
  /** A link replaces it when the server moves. */
  project: ProjectClient;
  readonly #pool: ParsePool;
  readonly #checkout: Checkout;
  readonly #surveyor: Surveyor;
  readonly #state: SyncState;
  #receipt?: SnapshotReceipt;
  #isSaved = true;

  constructor(checkout: Checkout, project: ProjectClient, pool = new ParsePool()) {
    this.project = project;
    this.#pool = pool;
    this.#checkout = checkout;
    this.#surveyor = new Surveyor(checkout);
    this.#state = loadState(checkout.id);
  }

  get state(): Readonly<SyncState> {
    return this.#state;
  }

  has(path: string): boolean {
    return this.#state.files.has(path);
  }

  paths(): Iterable<string> {
    return this.#state.files.keys();
  }

  /** Looks at every file, and leaves nothing for later. */
  async sync(options: SyncOptions = {}): Promise<SyncReport> {
    const hadState = this.#state.snapshot !== null;
    const report = await this.update('everything', options);
    // A link writes its state a moment after it syncs, so what looks new here may have gone up already.
    const isOldNews = hadState && this.#receipt?.wasCurrent;
    const storesSource = this.#receipt?.storesSource;
    await this.settle();
    if (storesSource) report.stored = await this.storeSource(options);
    return isOldNews ? { ...report, changed: [], removed: [] } : report;
  }

  /** Does what a query has to wait for. `touched` holds every path written since the last call. */
  async update(touched: Set<string> | 'everything', options: SyncOptions = {}): Promise<SyncReport> {
    const { files, snapshot } = this.#state;
    if (snapshot === null || options.rebuild) this.#pool.prepare();
    const survey = await this.#surveyor.survey(touched, options.rebuild ? new Map() : files);
    const before = new Map(Array.from(survey.files.keys(), (path) => [path, files.get(path)?.key]));
    const { parsed, removed } = await this.#publish(survey, options, touched !== 'everything');
    const changed = [...before].filter(([path, key]) => files.has(path) && files.get(path)?.key !== key);
    const skipped = [...survey.left];
    for (const [path, file] of files) if (file.skipped) skipped.push({ path, reason: file.skipped });
    return {
      project: this.project.name,
      files: files.size,
      changed: changed.map(([path]) => path).sort(),
      removed: removed.sort(),
      skipped: skipped.sort((left, right) => (left.path < right.path ? -1 : 1)),
      parsed,
    };
  }

  /** Does what can wait: the state on disk, the difference from HEAD, and checkouts that were deleted. */
  async settle(): Promise<void> {
    this.save();
    const { others = [], wantsDifference } = this.#receipt ?? {};
    this.#receipt = undefined;
    for (const { id, root } of others) {
      const isOurs = id === checkoutId(this.project.name, root) || findSyncTime(id) !== undefined;
      if (isOurs && !existsSync(root)) await this.remove(id);
    }
    // In a partial clone git may be unable to compare, and that is no failure of the sync.
    const difference =
      wantsDifference && this.#checkout.isRepo && (await this.baseline().catch(() => false as const));
    if (difference && Buffer.byteLength(JSON.stringify(difference)) <= LIMITS.jsonBytes) {
      await this.project.setDifference(this.#checkout.id, difference);
    }
  }

  save(): void {
    if (!this.#isSaved) saveState(this.#checkout.id, this.#state);
    this.#isSaved = true;
  }

  /** Forgets a checkout of this machine, here and on the server. */
  async remove(id: string): Promise<void> {
    await this.project.removeCheckout(id);
    deleteState(id);
    if (id === this.#checkout.id) this.#isSaved = true;
  }

  async baseline(base = 'HEAD'): Promise<Difference> {
    const { compareWithBase } = await import('./baseline');
    return compareWithBase(this.#checkout, base, this.#state, this.#supply({}));
  }

  async range(ends: { from: string; to: string }): Promise<[Difference, Difference]> {
    const { compareWithRange } = await import('./baseline');
    return compareWithRange(this.#checkout, ends, this.#state, this.#supply({}));
  }

  /** It uses none of the snapshot, so it may run beside any other method. */
  async storeSource({ rebuild }: SyncOptions = {}): Promise<StoredReport | undefined> {
    return (await import('./stored')).storeSource(this.#checkout, this.#supply({ rebuild }));
  }

  #supply({ rebuild, onProgress }: SyncOptions): Supply {
    return { root: this.#checkout.root, project: this.project, pool: this.#pool, rebuild, onProgress };
  }

  /** Sends what differs from the last sync, or everything if the server holds something else. */
  async #publish(
    survey: Survey,
    options: SyncOptions,
    trustServer: boolean,
  ): Promise<{ parsed: number; removed: string[] }> {
    const { files, snapshot } = this.#state;
    const removed = new Set(survey.removed);
    const found = new Map(survey.files);
    let parsed = 0;
    const send = async (base: string | null, sent: Map<string, FileState>): Promise<void> => {
      const paths = [...sent.keys()];
      parsed += await supplyFacts(sent, this.#supply(options));
      for (const path of paths) {
        const file = sent.get(path);
        if (file) found.set(path, file);
        else found.delete(path);
        if (!file && files.has(path)) removed.add(path);
      }
      const change = this.#change(survey, base, sent, base === null ? [] : [...removed]);
      if (trustServer && change.snapshot === base && !survey.moved) return;
      this.#receipt = await this.project.changeSnapshot(this.#checkout.id, change);
      this.#state.snapshot = change.snapshot;
    };
    const whole = (): Map<string, FileState> =>
      new Map([...files, ...found].filter(([path]) => !removed.has(path)));

    if (snapshot === null || options.rebuild) {
      for (const path of options.rebuild ? files.keys() : []) if (!found.has(path)) removed.add(path);
      await send(null, whole());
    } else {
      const differing = new Map([...found].filter(([path, { key }]) => files.get(path)?.key !== key));
      await send(snapshot, differing).catch((error: unknown) => {
        if (asSheafError(error)?.code !== 'conflict') throw error;
        return send(null, whole());
      });
    }
    for (const path of removed) files.delete(path);
    for (const [path, file] of found) files.set(path, file);
    this.#isSaved &&= found.size === 0 && this.#state.snapshot === snapshot;
    return { parsed, removed: [...removed] };
  }

  /** A snapshot's id is a hash of the change that made it, so two syncs that make the same change agree. */
  #change(
    { head }: Survey,
    base: string | null,
    sent: Map<string, FileState>,
    remove: string[],
  ): SnapshotChange {
    const set = Array.from(sent, ([path, { key }]): [string, string] => [path, key]);
    const snapshot =
      base !== null && set.length + remove.length === 0
        ? base
        : shortHash(JSON.stringify([base, set, remove]));
    return { root: this.#checkout.root, ...head, base, snapshot, set, remove };
  }
}

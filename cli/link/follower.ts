import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inTurn, type Queue } from '../../worker/core/in-turn';
import type { Checkout } from '../checkout/checkout';
import { findTop } from '../checkout/git';
import type { Syncer, SyncReport } from '../checkout/sync';
import { Watcher } from './watcher';

/** How long after the last sync the work that can wait is done. */
const SETTLE_MS = 1000;
/** A file that is written without pause must not put the sync off for ever. */
const LONGEST_DELAY_MS = 5000;

interface FollowOptions {
  debounceMs: number;
  onSync(report: SyncReport): void;
  onError(error: unknown): void;
  /** Called when there is nothing more to follow: the folder is gone, or the server wants no more of it. */
  onEnd(): void;
}

/** Keeps the server's snapshot of a checkout in step with its files. */
export class Follower {
  /** Runs work when no sync is under way. */
  readonly inTurn: Queue = inTurn();
  readonly #checkout: Checkout;
  readonly #syncer: Syncer;
  readonly #options: FollowOptions;
  readonly #watcher: Watcher;
  #debounce?: NodeJS.Timeout;
  #dueSince = 0;
  #settling?: NodeJS.Timeout;
  #isInDoubt = true;
  #isClosed = false;

  constructor(checkout: Checkout, syncer: Syncer, options: FollowOptions) {
    this.#checkout = checkout;
    this.#syncer = syncer;
    this.#options = options;
    this.#watcher = new Watcher(checkout, () => this.#schedule());
  }

  start(): Promise<void> {
    return this.#watcher.start();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#debounce);
    clearTimeout(this.#settling);
    this.#watcher.close();
  }

  /** Has the next catch-up look at every file, and check what the server holds. */
  doubt(): void {
    this.#isInDoubt = true;
  }

  /** Returns once every write from before the call is in the snapshot. */
  catchUp(): Promise<void> {
    return this.inTurn(() => this.#catchUp());
  }

  async #catchUp(): Promise<void> {
    const { id, root } = this.#checkout;
    clearTimeout(this.#debounce);
    this.#debounce = undefined;
    if (this.#isClosed) return;
    if (!existsSync(root)) return this.#syncer.remove(id).then(this.#options.onEnd);
    await this.#noticeGitInit();
    const written = await this.#watcher.takeChanges();
    const touched = this.#isInDoubt ? 'everything' : written;
    this.#isInDoubt = false;
    if (touched !== 'everything' && touched.size === 0) return;
    let report: SyncReport;
    try {
      report = await this.#syncer.update(touched);
    } catch (error) {
      this.doubt();
      if (existsSync(root)) throw error;
      return this.#catchUp();
    }
    if (this.#isClosed) return;
    this.#options.onSync(report);
    clearTimeout(this.#settling);
    const settle = (): unknown => this.inTurn(() => this.#syncer.settle()).catch(this.#options.onError);
    this.#settling = setTimeout(settle, SETTLE_MS);
    if (!this.#watcher.cover(this.#syncer.paths(), report.changed)) return;
    this.doubt();
    await this.#catchUp();
  }

  /** A link outlasts `git init`, and the removal of `.git`. */
  async #noticeGitInit(): Promise<void> {
    const checkout = this.#checkout;
    if (checkout.isRepo === existsSync(join(checkout.root, '.git'))) return;
    const isRepo = (await findTop(checkout.root)) !== undefined;
    if (isRepo === checkout.isRepo) return;
    checkout.isRepo = isRepo;
    this.doubt();
    await this.#watcher.watchGit();
  }

  #schedule(): void {
    const { debounceMs, onError } = this.#options;
    if (!this.#debounce) {
      this.#dueSince = Date.now();
      this.#debounce = setTimeout(() => this.catchUp().catch(onError), debounceMs);
    } else if (Date.now() - this.#dueSince < LONGEST_DELAY_MS) {
      this.#debounce.refresh();
    }
  }
}

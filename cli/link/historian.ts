import { existsSync, type FSWatcher, readdirSync, watch } from 'node:fs';
import { join, resolve } from 'node:path';
import { asSheafError } from '../../worker/core/errors';
import { inTurn } from '../../worker/core/in-turn';
import type { Checkout } from '../checkout/checkout';
import { git, readHead } from '../checkout/git';
import { syncCommits } from '../checkout/past/commits';
import { followDocuments } from '../checkout/past/documents';
import { findExtent } from '../checkout/past/log';
import type { Syncer } from '../checkout/sync';
import { hasTeammates } from '../client/commits';
import { fetchSourceStatus } from '../client/source';

/** Lets the first answer, or the rest of a rebase, go first. */
const DELAY_MS = 1000;
const RETRY_MS = 30_000;
/** Trying again can't mend these: the token may not write memory, or the server is too old to keep commits. */
const REFUSALS = new Set<string | undefined>(['unauthorized', 'forbidden', 'not_found']);

/** Keeps memory and stored source in step with what a checkout has committed. No query waits for it. */
export class Historian {
  readonly #checkout: Checkout;
  readonly #syncer: Syncer;
  readonly #isRemote: boolean;
  readonly #onError: (error: unknown) => void;
  readonly #inTurn = inTurn();
  readonly #settledDocuments = new Set<string>();
  #watches: FSWatcher[] = [];
  #timer?: NodeJS.Timeout;
  #isDue = false;
  #isClosed = false;
  /** The refs and settings that memory is in step with. */
  #followed = '';

  constructor(checkout: Checkout, syncer: Syncer, isRemote: boolean, onError: (error: unknown) => void) {
    this.#isRemote = isRemote;
    this.#checkout = checkout;
    this.#syncer = syncer;
    this.#onError = onError;
  }

  /** Has the next look check what the server holds, though nothing has moved here. */
  doubt(): void {
    this.#followed = '';
    this.lookSoon();
  }

  lookSoon(delay = DELAY_MS): void {
    if (!this.#checkout.isRepo || this.#isDue || this.#isClosed) return;
    this.#isDue = delay === DELAY_MS;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => this.#inTurn(() => this.#look()).catch((error) => this.#fail(error)),
      delay,
    );
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    for (const watcher of this.#watches) watcher.close();
  }

  #fail(error: unknown): void {
    if (REFUSALS.has(asSheafError(error)?.code)) return;
    this.#followed = '';
    this.#onError(error);
    this.lookSoon(RETRY_MS);
  }

  async #look(): Promise<void> {
    this.#isDue = false;
    const checkout = this.#checkout;
    const { root, settings } = checkout;
    await this.#watchRefs();
    const [{ commit }, refs] = await Promise.all([readHead(checkout), git(root, 'show-ref')]);
    const state = JSON.stringify([commit, refs, settings]);
    if (!commit || state === this.#followed) return;
    this.#followed = state;
    const { project } = this.#syncer;
    await this.#storeSource();
    const extent = await findExtent(root, commit, this.#isRemote || (await hasTeammates(project)));
    await syncCommits(checkout, project, extent);
    if (extent.trunk) await followDocuments(checkout, project, extent.trunk, this.#settledDocuments);
  }

  /** Memory doesn't depend on it, so a failure here holds nothing up. */
  async #storeSource(): Promise<void> {
    try {
      // Asked first, so that the usual link loads none of it.
      if (!(await fetchSourceStatus(this.#syncer.project)).isOn) return;
      const stored = await this.#syncer.storeSource();
      if (stored?.refusal) this.#onError(new Error(stored.refusal));
    } catch (error) {
      this.#fail(error);
    }
  }

  /** A push, or the deletion of a branch, touches nothing that the checkout's own watcher sees. */
  async #watchRefs(): Promise<void> {
    const { root } = this.#checkout;
    const shared = await git(root, 'rev-parse', '--git-common-dir');
    if (!shared || this.#isClosed) return;
    const old = this.#watches;
    this.#watches = [];
    const visit = (folder: string): void => {
      this.#watches.push(watch(folder, () => this.lookSoon()).on('error', () => this.lookSoon()));
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (entry.isDirectory()) visit(join(folder, entry.name));
      }
    };
    try {
      for (const folder of ['refs', 'reftable'].map((name) => resolve(root, shared, name))) {
        if (existsSync(folder)) visit(folder);
      }
    } catch {
      // A folder went meanwhile, or the system has no watch to spare.
      this.lookSoon(RETRY_MS);
    }
    for (const watcher of old) watcher.close();
  }
}

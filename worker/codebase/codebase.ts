import { DurableObject } from 'cloudflare:workers';
import { DAY_MS } from '../core/days';
import { SheafError } from '../core/errors';
import type { Identity } from '../core/identity';
import { inTurn } from '../core/in-turn';
import type { Source } from '../core/ledger';
import { LIMITS } from '../core/limits';
import { CHECKOUT_REMOVED, PROJECT_MOVED, TOKEN_ENDED } from '../core/link';
import type { BranchMove, CommitUpload, SourceStatus, TextSizes, Texts } from '../core/stored-source';
import type { CheckoutStatus, Difference, Holdings, SnapshotChange, SnapshotReceipt } from '../core/sync';
import { Pace } from '../graph/pace';
import type { Env } from '../platform/env';
import { eraseObject, measureObject, migrateObject } from '../platform/object-schema';
import { projectObject } from '../project/object';
import { QUERIES, type QueryName } from '../queries';
import type { CodeView } from '../queries/view';
import type { StoppedWork } from './ask';
import { CHECKOUTS_SCHEMA, type Checkout, Checkouts, DETACHED_SCHEMA } from './checkouts';
import { type Asker, chooseCheckout } from './choice';
import { FACTS_SCHEMA, FactsStore } from './facts-store';
import { Graphs } from './graphs';
import { Links } from './links';
import { filesNamedIn } from './named-files';
import { commitOf, snapshotOf } from './stored/commits';
import { StoredReaders } from './stored/reader';
import { type SourceSettings, SourceStore, STORED_SCHEMA } from './stored/store';
import { StoredViewer } from './stored/viewer';
import { sweepUnusedFacts, UNUSED_FACTS_SCHEMA } from './unused-facts';
import { Viewer } from './viewer';

const SCHEMA = [
  `${FACTS_SCHEMA}; ${CHECKOUTS_SCHEMA}; ${UNUSED_FACTS_SCHEMA}`,
  `${DETACHED_SCHEMA}; ${STORED_SCHEMA}`,
];

/** One project's code: its facts, its checkouts' snapshots and their links. Code queries run here. */
export class Codebase extends DurableObject<Env> {
  readonly #facts = new FactsStore(this.ctx.storage.sql);
  readonly #checkouts = new Checkouts(this.ctx.storage.sql);
  readonly #links = new Links(this.ctx);
  readonly #store = new SourceStore(this.ctx.storage, this.#checkouts);
  readonly #readers = new StoredReaders(this.#store, this.#facts);
  readonly #graphs = new Graphs((id) => {
    const commit = commitOf(id);
    return commit ? this.#store.commits.files(commit, 'facts') : this.#checkouts.files(id);
  }, this.#facts);
  readonly #viewer = new Viewer(
    this.#checkouts,
    this.#links,
    this.#graphs,
    this.#store,
    new StoredViewer(this.#store, this.#graphs, this.#readers),
  );
  /** Long queries rest in turn, so that other requests get in after each slice, however many are running. */
  readonly #resting = inTurn();

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  holdings(keys: string[]): Holdings {
    return this.#facts.holdings(keys);
  }

  async addFacts(upload: string): Promise<void> {
    if (this.ctx.storage.transactionSync(() => this.#facts.add(upload))) this.#graphs.dropAll();
    await this.#planSweep();
  }

  /** `isFromCi` says that the person's checkouts are on machines that will never come back to remove them. */
  async changeSnapshot(
    id: string,
    person: string,
    change: SnapshotChange,
    isFromCi = false,
  ): Promise<SnapshotReceipt> {
    this.#requireFacts(change.set);
    const changes = this.ctx.storage.transactionSync(() => {
      this.#store.noteChange(this.#checkouts.own(id, person), change);
      return this.#checkouts.apply(id, person, change);
    });
    this.#graphs.note(id, changes);
    if (changes.size > 0) await this.#planSweep();
    const others = this.#checkouts.of(person).filter((other) => other.id !== id);
    for (const old of isFromCi ? others.splice(LIMITS.ciCheckouts - 1) : []) this.#forget(old);
    return {
      others: others.map((other) => ({ id: other.id, root: other.root })),
      wantsDifference: !this.#checkouts.difference(id),
      wasCurrent: changes.size === 0,
      storesSource: this.#store.isOn,
    };
  }

  /** Keeps how a snapshot differs from HEAD, for when there is no link to ask. */
  setDifference(id: string, person: string, difference: Difference): void {
    this.#requireFacts(difference.files);
    if (this.#checkouts.own(id, person)?.snapshot !== difference.snapshot) return;
    this.#checkouts.setDifference(id, difference);
  }

  /** Forgets a checkout and ends its link. Returns its root, if there was one. */
  async removeCheckout(id: string, person: string): Promise<string | undefined> {
    const checkout = this.#checkouts.own(id, person);
    if (!checkout) return undefined;
    this.#forget(checkout);
    await this.#planSweep();
    return checkout.root;
  }

  /** Takes the project's settings. Turning `storeSource` off deletes the text. */
  configure(settings: SourceSettings): void {
    const wasOn = this.#store.isOn;
    this.ctx.storage.transactionSync(() => this.#store.configure(settings));
    if (wasOn === settings.storeSource) return;
    this.#readers.dropAll();
    this.#graphs.dropAll();
    for (const { id } of wasOn ? [] : this.#checkouts.all()) {
      // A link that misses this learns it when it connects again.
      this.#links
        .of(id)
        ?.call('storeSource', {})
        .catch(() => {});
    }
  }

  source(): SourceStatus {
    return this.#store.status();
  }

  /** It reads every row, which Cloudflare bills. */
  size(): { rows: number; bytes: number } {
    return measureObject(this.ctx.storage);
  }

  missingTexts(sizes: TextSizes): string[] {
    return this.ctx.storage.transactionSync(() => this.#store.missingTexts(sizes));
  }

  async addTexts(texts: Texts): Promise<void> {
    this.ctx.storage.transactionSync(() => this.#store.addTexts(texts));
    await this.#planSweep();
  }

  async addCommit(commit: CommitUpload): Promise<void> {
    this.#requireFacts(commit.files.map(([path, key]) => [path, key]));
    this.ctx.storage.transactionSync(() => this.#store.addCommit(commit));
    this.#graphs.drop(snapshotOf(commit.hash));
    this.#readers.dropAll();
    await this.#planSweep();
  }

  async moveBranch(move: BranchMove): Promise<{ moved: boolean }> {
    const moved = this.ctx.storage.transactionSync(() => this.#store.moveBranch(move));
    await this.#planSweep();
    return { moved };
  }

  /** Forgets everything. The links are told to end, or they would upload it again. */
  async erase(): Promise<void> {
    for (const { id } of this.#checkouts.all())
      this.#links.close(id, CHECKOUT_REMOVED, 'The project was deleted.');
    await eraseObject(this.ctx.storage, SCHEMA);
    this.#graphs.dropAll();
    this.#readers.dropAll();
  }

  /** Who has a checkout where. */
  places(): { person: string; root: string }[] {
    return this.#checkouts.all().map(({ person, root }) => ({ person, root }));
  }

  /** Forgets everything, and sends the links to the project that took this one's name, unless it has their folder. */
  async handOver(taken: { person: string; root: string }[]): Promise<void> {
    for (const { id, person, root } of this.#checkouts.all()) {
      const isTaken = taken.some((place) => place.person === person && place.root === root);
      this.#links.close(id, isTaken ? CHECKOUT_REMOVED : PROJECT_MOVED, 'The project has moved.');
    }
    await this.erase();
  }

  checkouts(): CheckoutStatus[] {
    return this.#checkouts.all().map(({ id, person, root, branch, head, files, syncedAt }) => ({
      id,
      person,
      root,
      branch,
      commit: head,
      files,
      syncedAt,
      linked: this.#links.isLive(id),
      editable: Boolean(this.#links.of(id)?.editable),
    }));
  }

  /** Runs a query on the code that the asker means. `notices` are what the reply must say about its source. */
  async ask(
    asker: Asker,
    name: QueryName,
    args: unknown,
  ): Promise<{ json: string; notices: string[]; files: Source[]; stopped?: StoppedWork }> {
    const { view, notices } = await this.#viewer.open(asker, name, args);
    const pace = new Pace(() => this.#resting(() => scheduler.wait(1)));
    const query = QUERIES[name] as (view: CodeView, args: unknown) => unknown;
    const project = projectObject(this.env, asker.space, asker.project);
    const tiesNear: CodeView['tiesNear'] = (paths, anchors) => project.tiesNear(asker, paths, anchors);
    const result = await query({ ...view, pace, tiesNear, person: asker.person }, args);
    const files = filesNamedIn(result, view.graph.snapshot);
    const stopped = view.reader?.isPartial ? 'text' : pace.isStopped ? 'graph' : undefined;
    return { json: JSON.stringify(result), notices, files, stopped };
  }

  /**
   * The branch of the asker's checkout when it was last synced. It opens no graph and waits on no link.
   * Null if they have no checkout: a teammate's may answer their queries, but its branch is not theirs.
   */
  branch(asker: Identity): string | null {
    const own = this.#checkouts.of(asker.person);
    if (own.length === 0) return null;
    return chooseCheckout(own, asker, ({ id }) => this.#links.isLive(id)).checkout.branch;
  }

  /** A person's open links, and whether each has `--allow-edit`. */
  linksOf(person: string): { editable: boolean }[] {
    const own = this.#checkouts.of(person);
    return own.flatMap(({ id }) => this.#links.of(id) ?? []).map(({ editable }) => ({ editable }));
  }

  /** Opens a link. The Worker has checked the token, and names the person and the checkout. */
  override fetch(request: Request): Response {
    const { person = '', checkout = '', edit } = Object.fromEntries(new URL(request.url).searchParams);
    if (this.#checkouts.get(checkout)?.person !== person) {
      throw new SheafError('not_found', 'You have no such checkout. Run `sheaf sync` in it first.');
    }
    return this.#links.accept(checkout, edit === 'true');
  }

  /** Called when one of a person's tokens ends. */
  closeLinksOf(person: string): void {
    for (const { id } of this.#checkouts.of(person)) {
      this.#links.close(id, TOKEN_ENDED, 'A token has ended.');
    }
  }

  override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): void {
    if (typeof message === 'string') this.#links.receive(socket, message);
  }

  override webSocketClose(socket: WebSocket): void {
    this.#links.closed(socket);
  }

  override async alarm(): Promise<void> {
    const { storage } = this.ctx;
    for (const { id, person } of this.#checkouts.abandoned()) {
      if (!this.#links.of(id)) await this.removeCheckout(id, person);
    }
    const next = storage.transactionSync(() => {
      const tomorrow = this.#store.sweep() ? Date.now() + DAY_MS : undefined;
      const inUse = this.#store.commits.keysInUse('facts', this.#checkouts.keysInUse());
      return sweepUnusedFacts(storage.sql, this.#facts, inUse) ?? tomorrow;
    });
    if (next !== undefined) await storage.setAlarm(next);
  }

  #forget(checkout: Checkout): void {
    this.ctx.storage.transactionSync(() => {
      this.#store.noteLeaving(checkout);
      this.#checkouts.remove(checkout.id);
    });
    this.#graphs.drop(checkout.id);
    this.#links.close(checkout.id, CHECKOUT_REMOVED, 'The checkout was removed.');
  }

  async #planSweep(): Promise<void> {
    if ((await this.ctx.storage.getAlarm()) === null) await this.ctx.storage.setAlarm(Date.now() + DAY_MS);
  }

  #requireFacts(files: Difference['files']): void {
    if (this.#facts.holdings(files.flatMap(([, key]) => key ?? [])).missing.length === 0) return;
    throw new SheafError(
      'conflict',
      'The snapshot names facts that were not uploaded. Run `sheaf sync` again.',
    );
  }
}

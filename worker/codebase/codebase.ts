import { DurableObject } from 'cloudflare:workers';
import { SheafError } from '../core/errors';
import type { CheckoutStatus, SnapshotChange } from '../core/sync';
import type { Env } from '../env';
import { Graph } from '../graph/graph';
import { migrateObject } from '../object-schema';
import { CHECKOUTS_SCHEMA, Checkouts } from './checkouts';
import { type Choice, chooseCheckout, describeCheckout } from './choice';
import { FACTS_SCHEMA, FactsStore } from './facts-store';
import { type Link, Links } from './links';
import { QUERIES, type QueryName } from './queries';
import { StoredSnapshot } from './stored-snapshot';
import type { Asker, Baseline, CodeView } from './view';

const SCHEMA = [`${FACTS_SCHEMA}; ${CHECKOUTS_SCHEMA}`];

function ageOf(time: number): string {
  const minutes = Math.round((Date.now() - time) / 60_000);
  if (minutes < 120) return `${minutes} min`;
  return minutes < 2880 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
}

/** One project's code: its facts, its checkouts' snapshots and their links. Code queries run here. */
export class Codebase extends DurableObject<Env> {
  readonly #facts = new FactsStore(this.ctx.storage.sql);
  readonly #checkouts = new Checkouts(this.ctx.storage.sql);
  readonly #links = new Links(this.ctx);
  readonly #graphs = new Map<string, Graph>();

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  missingFacts(keys: string[]): string[] {
    return this.#facts.missing(keys);
  }

  addFacts(upload: string): void {
    this.ctx.storage.transactionSync(() => {
      for (const line of upload.split('\n').filter(Boolean)) this.#facts.add(line);
    });
  }

  changeSnapshot(id: string, person: string, change: SnapshotChange): void {
    if (this.#facts.missing(change.set.map(([, key]) => key)).length > 0) {
      throw new SheafError(
        'conflict',
        'The snapshot names facts that were not uploaded. Run `sheaf sync` again.',
      );
    }
    this.ctx.storage.transactionSync(() => this.#checkouts.apply(id, person, change));
    this.#graphs.delete(id);
  }

  checkouts(): CheckoutStatus[] {
    return this.#checkouts.all().map(({ id, root, branch, syncedAt }) => {
      return {
        id,
        root,
        branch,
        syncedAt,
        files: this.#checkouts.files(id).size,
        linked: Boolean(this.#links.of(id)),
        editable: Boolean(this.#links.of(id)?.editable),
      };
    });
  }

  /** Runs a query on the asker's checkout. `notices` are what the reply must say about its source. */
  async ask(asker: Asker, name: QueryName, args: unknown): Promise<{ json: string; notices: string[] }> {
    const choice = chooseCheckout(this.#checkouts.all(), asker, ({ id }) => Boolean(this.#links.of(id)));
    const view = await this.#view(asker, choice);
    const query = QUERIES[name] as (view: CodeView, args: unknown) => unknown;
    const notices = view.link ? [] : [`(No link: from a snapshot ${ageOf(view.checkout.syncedAt)} old.)`];
    if (choice.picked) notices.push(`(From ${describeCheckout(view.checkout)}.)`);
    return { json: JSON.stringify(await query(view, args)), notices };
  }

  /** Opens a link. The Worker has checked the token, and names the person and the checkout. */
  override fetch(request: Request): Response {
    const { person, checkout, edit } = Object.fromEntries(new URL(request.url).searchParams);
    const own = this.#checkouts.all().find((known) => known.id === checkout && known.person === person);
    if (!own) throw new SheafError('not_found', 'You have no such checkout. Run `sheaf sync` in it first.');
    return this.#links.accept(own.id, edit === 'true');
  }

  /** Called when one of a person's tokens ends. */
  closeLinksOf(person: string): void {
    for (const { id } of this.#checkouts.all().filter((checkout) => checkout.person === person)) {
      for (const socket of this.ctx.getWebSockets(id)) socket.close(4001, 'A token has ended.');
    }
  }

  override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): void {
    if (typeof message === 'string') this.#links.receive(socket, message);
  }

  async #view(asker: Asker, { checkout, candidates }: Choice): Promise<CodeView> {
    let link = checkout.person === asker.person ? this.#links.of(checkout.id) : undefined;
    try {
      // The CLI may upload to this object while we wait, so nothing may be locked here.
      await link?.call('barrier', {});
    } catch {
      link = undefined;
    }
    const graph =
      this.#graphs.get(checkout.id) ??
      new Graph(new StoredSnapshot(this.#checkouts.files(checkout.id), this.#facts));
    this.#graphs.set(checkout.id, graph);
    return { graph, checkout, candidates, link, baseline: (base) => this.#baseline(checkout.id, link, base) };
  }

  async #baseline(id: string, link: Link | undefined, base?: string): Promise<Baseline> {
    if (!link) {
      throw new SheafError(
        'unavailable',
        'Comparing with a commit needs a link. Run `sheaf up` in the checkout.',
      );
    }
    const { commit, files } = await link.call('baseline', { base });
    const keys = this.#checkouts.files(id);
    for (const [path, key] of files) {
      if (key === null) keys.delete(path);
      else keys.set(path, key);
    }
    const graph = new Graph(new StoredSnapshot(keys, this.#facts));
    return { commit, graph, changed: files.map(([path]) => path).sort() };
  }
}

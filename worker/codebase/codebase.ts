import { DurableObject } from 'cloudflare:workers';
import { SheafError } from '../core/errors';
import { innermostAt } from '../core/folders';
import type { CheckoutStatus, SnapshotChange } from '../core/sync';
import type { Env } from '../env';
import { Graph } from '../graph/graph';
import { migrateObject } from '../object-schema';
import { CHECKOUTS_SCHEMA, type Checkout, Checkouts } from './checkouts';
import { FACTS_SCHEMA, FactsStore } from './facts-store';
import { Links } from './links';
import { QUERIES, type QueryName } from './queries';
import { StoredSnapshot } from './stored-snapshot';
import type { Asker, CodeView } from './view';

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
      };
    });
  }

  /** Runs a query on the asker's checkout. `notices` are what the reply must say about its source. */
  async ask(asker: Asker, name: QueryName, args: unknown): Promise<{ json: string; notices: string[] }> {
    const view = await this.#view(asker);
    const query = QUERIES[name] as (view: CodeView, args: unknown) => unknown;
    const notices = view.link ? [] : [`(No link: from a snapshot ${ageOf(view.checkout.syncedAt)} old.)`];
    return { json: JSON.stringify(await query(view, args)), notices };
  }

  /** Opens a link. The Worker has checked the token, and names the person and the checkout. */
  override fetch(request: Request): Response {
    const { person, checkout } = Object.fromEntries(new URL(request.url).searchParams);
    const own = this.#checkouts.all().find((known) => known.id === checkout && known.person === person);
    if (!own) throw new SheafError('not_found', 'You have no such checkout. Run `sheaf sync` in it first.');
    return this.#links.accept(own.id);
  }

  override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): void {
    if (typeof message === 'string') this.#links.receive(socket, message);
  }

  #choose({ person, project, cwd }: Asker): Checkout {
    const all = this.#checkouts.all();
    const own = all.filter((checkout) => checkout.person === person);
    const chosen =
      (cwd ? innermostAt(own, cwd) : undefined) ??
      own.find(({ id }) => this.#links.of(id)) ??
      own[0] ??
      all[0];
    if (chosen) return chosen;
    throw new SheafError(
      'not_found',
      `Project "${project}" has no code yet. Run \`sheaf up\` in its folder, and use the URL it prints.`,
    );
  }

  async #view(asker: Asker): Promise<CodeView> {
    const checkout = this.#choose(asker);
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
    return { graph, checkout, link };
  }
}

import { SheafError } from '../core/errors';
import type { Identity } from '../core/identity';
import type { LineEdit } from '../core/source';
import type { Baseline, CodeView } from '../queries/view';
import type { Checkout, Checkouts } from './checkouts';
import { chooseCheckout, describeCheckout, requireOneCheckout } from './choice';
import type { Graphs } from './graphs';
import { editOverLink, linkReader } from './link-source';
import type { Link, Links } from './links';

function ageOf(time: number): string {
  const minutes = Math.round((Date.now() - time) / 60_000);
  if (minutes < 120) return `${minutes} min`;
  return minutes < 2880 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
}

/** Gives each query the checkout that its asker means, as fresh as its link allows. */
export class Viewer {
  readonly #checkouts: Checkouts;
  readonly #links: Links;
  readonly #graphs: Graphs;

  constructor(checkouts: Checkouts, links: Links, graphs: Graphs) {
    this.#checkouts = checkouts;
    this.#links = links;
    this.#graphs = graphs;
  }

  /** `notices` are what the reply must say about its source. With `asSynced` the link is left alone. */
  async open(
    asker: Identity,
    { asSynced = false } = {},
  ): Promise<{ view: Omit<CodeView, 'person' | 'tiesNear'>; notices: string[] }> {
    const choice = chooseCheckout(this.#checkouts.all(), asker, ({ id }) => this.#links.isLive(id));
    const usesLink = choice.checkout.person === asker.person && !asSynced;
    const link = usesLink ? await this.#catchUp(choice.checkout) : undefined;
    const checkout = this.#checkouts.get(choice.checkout.id);
    // The barrier may have found that the folder is gone.
    if (!checkout) return this.open(asker);
    if (link) this.#checkouts.confirm(checkout);

    const notices = link ? [] : [`(No link: from a snapshot ${ageOf(checkout.syncedAt)} old.)`];
    if (choice.picked) notices.push(`(From ${describeCheckout(checkout)}.)`);
    const view = {
      graph: this.#graphs.of(checkout.id),
      snapshotId: checkout.snapshot,
      reader: link && linkReader(link),
      edit: (edits: LineEdit[]) => {
        requireOneCheckout(choice);
        return editOverLink(link, edits);
      },
      baseline: (base?: string) => this.#loadBaseline(checkout, link, base),
    };
    return { view, notices };
  }

  /** The checkout's link, once every write so far is in the snapshot. */
  async #catchUp({ id, snapshot }: Checkout): Promise<Link | undefined> {
    const link = this.#links.of(id);
    try {
      // The CLI may upload to this object while we wait, so nothing may be locked here.
      await link?.call('barrier', { snapshot });
      return link;
    } catch {
      return undefined;
    }
  }

  async #loadBaseline({ id }: Checkout, link: Link | undefined, base = 'HEAD'): Promise<Baseline> {
    const [, from, to] = /^(.*?)\.{2,3}(.*)$/.exec(base) ?? [];
    if (link && from !== undefined) return this.#loadRange(id, link, from || 'HEAD', to || 'HEAD');
    const stored = base === 'HEAD' && !link ? this.#checkouts.difference(id) : undefined;
    const difference = stored ?? (await link?.call('baseline', { base }));
    if (!difference) {
      throw new SheafError(
        'unavailable',
        'Comparing with that commit needs a link. Run `sheaf up` in the checkout.',
      );
    }
    const changed = difference.files.map(([path]) => path).sort();
    return { commit: difference.commit, graph: this.#graphs.at(id, difference), changed };
  }

  async #loadRange(id: string, link: Link, from: string, to: string): Promise<Baseline> {
    const [start, end] = await link.call('range', { from, to });
    const [before, after] = [new Map(start.files), new Map(end.files)];
    const paths = new Set([...before.keys(), ...after.keys()]);
    return {
      commit: start.commit,
      graph: this.#graphs.at(id, start),
      changed: [...paths].filter((path) => before.get(path) !== after.get(path)).sort(),
      end: { commit: end.commit ?? to, graph: this.#graphs.at(id, end) },
    };
  }
}

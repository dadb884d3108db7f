import { SheafError } from '../core/errors';
import { innermostAt } from '../core/folders';
import type { LineEdit } from '../core/source';
import type { QueryName } from '../queries';
import type { Baseline, CodeView } from '../queries/view';
import { branchOf, type Checkout, type Checkouts } from './checkouts';
import { type Asker, type Choice, chooseCheckout, describeCheckout, requireOneCheckout } from './choice';
import type { Graphs } from './graphs';
import { editOverLink, linkReader } from './link-source';
import type { Link, Links } from './links';
import { pathsThatDiffer } from './snapshot-files';
import { endsOfRange, plainBranch } from './stored/revisions';
import type { SourceStore } from './stored/store';
import type { Found, StoredViewer } from './stored/viewer';

function ageOf(time: number): string {
  const minutes = Math.round((Date.now() - time) / 60_000);
  if (minutes < 120) return `${minutes} min`;
  return minutes < 2880 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
}

export interface Opened {
  view: Omit<CodeView, 'person' | 'tiesNear'>;
  /** What the reply must say about its source. */
  notices: string[];
}

/**
 * Whether stored source may answer for an asker's own checkout that has no link: whatever is stored, only the
 * commit that the checkout is at, or never.
 */
export type StandIn = 'any' | 'same commit' | 'none';

/** Stored source never answers these: they show no source, and are about the asker's own files. */
const OF_OWN_FILES: QueryName[] = [
  'census',
  'graphPage',
  'edit',
  'findFormerNames',
  'tiesOfText',
  'whereabouts',
];

function standInFor(name: QueryName, args: unknown): StandIn {
  if (name === 'review') return (args as { base?: string }).base ? 'same commit' : 'none';
  return OF_OWN_FILES.includes(name) ? 'none' : 'any';
}

/** Recall and the proxy ask these, so they read the snapshot as last synced and wait for no link. */
const AS_SYNCED = new Set<QueryName>(['whereabouts']);

/** Gives each query the code that its asker means: their own, as fresh as its link allows, else a branch. */
export class Viewer {
  readonly #checkouts: Checkouts;
  readonly #links: Links;
  readonly #graphs: Graphs;
  readonly #store: SourceStore;
  readonly #stored: StoredViewer;

  constructor(checkouts: Checkouts, links: Links, graphs: Graphs, store: SourceStore, stored: StoredViewer) {
    this.#checkouts = checkouts;
    this.#links = links;
    this.#graphs = graphs;
    this.#store = store;
    this.#stored = stored;
  }

  async open(asker: Asker, query: QueryName, args: unknown): Promise<Opened> {
    const asSynced = AS_SYNCED.has(query);
    const branch = asker.branch && plainBranch(asker.branch, this.#store.branchNames());
    const isMeant = (checkout: Checkout): boolean =>
      checkout.person === asker.person && (!branch || branchOf(checkout) === branch);
    const own = this.#checkouts.all().filter(isMeant);
    if (own.length === 0) return this.#openShared(asker, branch);

    const cwd = asSynced ? asker.cwd : await this.#followLinks(own, asker);
    const choice = chooseCheckout(own, { ...asker, cwd }, ({ id }) => this.#links.isLive(id));
    const link = asSynced ? undefined : await this.#catchUp(choice.checkout);
    const checkout = this.#checkouts.get(choice.checkout.id);
    // The barrier may have found that the folder is gone, or on another branch.
    if (!checkout || !isMeant(checkout)) return this.open(asker, query, args);
    if (link) this.#checkouts.confirm(checkout);
    const stored = link ? undefined : this.#findStandIn(checkout, standInFor(query, args), branch);
    return stored
      ? this.#stored.open(stored, asker, 'No link: from')
      : this.#openCheckout({ ...choice, checkout }, link);
  }

  /** The asker's folder as a checkout knows it. A host may name it through a symbolic link, which only the CLI can follow. */
  async #followLinks(own: Checkout[], { cwd, checkout }: Asker): Promise<string | undefined> {
    if (!cwd || own.some(({ id }) => id === checkout) || innermostAt(own, cwd)) return cwd;
    const asked = own
      .filter(({ id }) => this.#links.isLive(id))
      .map(async ({ id, root }) => {
        // The link of an older CLI doesn't know the question.
        const holds = this.#links.of(id)?.call('holds', { folder: cwd });
        return (await holds?.catch(() => false)) ? [root] : [];
      });
    return (await Promise.all(asked)).flat().sort((left, right) => right.length - left.length)[0] ?? cwd;
  }

  #findStandIn(checkout: Checkout, standIn: StandIn, branch?: string): Found | undefined {
    if (standIn === 'none' || !this.#store.isOn) return undefined;
    if (standIn === 'same commit') return this.#stored.findCommit(checkout.head);
    const ofBranch = this.#stored.findBranch(branchOf(checkout));
    if (branch) return ofBranch;
    return (
      ofBranch ??
      this.#stored.findCommit(checkout.head) ??
      this.#stored.findBranch(this.#store.defaultBranch())
    );
  }

  /** For someone with no checkout of the branch. What has source comes first, and then what is newest. */
  #openShared(asker: Asker, named?: string): Opened {
    const branch = named || this.#store.defaultBranch();
    const stored = this.#stored.findBranch(branch);
    if (stored) return this.#stored.open(stored, asker);

    const all = this.#checkouts.all();
    const checkout = all.find((one) => branchOf(one) === branch);
    const kept = this.#store.commitAt(branch);
    if (kept && !checkout) return this.#stored.open({ commit: kept, branch }, asker);
    if (checkout) return this.#openCheckout({ checkout, picked: all.length > 1, candidates: [] });

    const names = this.#store.branchNames();
    if (named && names.length > 0) {
      throw new SheafError(
        'not_found',
        `Branch "${named}" has not been synced. Run \`sheaf sync\` on it, or ask for one of: ${names.join(', ')}.`,
      );
    }
    const other = this.#stored.findBranch(names[0]);
    if (other) return this.#stored.open(other, asker);
    const choice = chooseCheckout(all, asker, () => false);
    // The reply must not pass for the default branch.
    return this.#openCheckout({ ...choice, picked: choice.picked || branch !== undefined });
  }

  #openCheckout(choice: Choice, link?: Link): Opened {
    const { checkout } = choice;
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
    const range = endsOfRange(base);
    if (link && range) return this.#loadRange(id, link, ...range);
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

    return {
      commit: start.commit,
      graph: this.#graphs.at(id, start),
      changed: pathsThatDiffer(new Map(start.files), new Map(end.files)),
      end: { commit: end.commit ?? to, graph: this.#graphs.at(id, end) },
    };
  }
}

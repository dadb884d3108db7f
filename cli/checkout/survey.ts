import { tooManyFiles } from '../../worker/core/crowding';
import { LIMITS } from '../../worker/core/limits';
import { folderOf } from '../../worker/core/repo-paths';
import type { Checkout } from './checkout';
import { readHead } from './git';
import { type PlacedHead, placeHead, readRemoteRefs } from './remote-refs';
import { type Skipped, scan, statEntry } from './scan';
import { loadSettings } from './settings';
import type { FileState } from './state';
import { decidesListing, listFiles } from './walk';

/** How a working tree differs from what was last synced. */
export interface Survey {
  head: PlacedHead;
  /** Whether git was asked for `head` anew. */
  moved: boolean;
  /** The files that were read: they are new, or their stamp has changed. */
  files: Map<string, FileState>;
  removed: string[];
  /** The files that are left out of the snapshot and reported as skipped. */
  left: Skipped[];
}

/** Finds what changed in a checkout, with as little work as the touched paths allow. */
export class Surveyor {
  readonly #checkout: Checkout;
  #last: Pick<Survey, 'head' | 'left'> = { head: { branch: null, commit: null }, left: [] };

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
  }

  async survey(touched: Set<string> | 'everything', known: Map<string, FileState>): Promise<Survey> {
    if (touched === 'everything' || [...touched].some(decidesListing)) {
      return this.#relist(known, () => true);
    }
    if ([...touched].some((path) => this.#needsListing(path, known))) {
      const isTouched = (path: string): boolean =>
        path !== '' && (touched.has(path) || isTouched(folderOf(path)));
      return this.#relist(known, isTouched);
    }
    const paths = [...touched].filter((path) => known.has(path));
    const { files, unreadable } = await scan(this.#checkout.root, paths, known);
    this.#last.left = [...this.#last.left.filter(({ path }) => !touched.has(path)), ...unreadable];
    return { ...this.#last, moved: false, files, removed: paths.filter((path) => !files.has(path)) };
  }

  /** Whether git must list the files again. Saving a known file, even through a temporary one, needs no listing. */
  #needsListing(path: string, known: Map<string, FileState>): boolean {
    const entry = statEntry(`${this.#checkout.root}/${path}`);
    if (entry?.isDirectory()) return true;
    if (known.has(path)) return false;
    if (entry) return true;
    // It is gone, and may have been a folder.
    const prefix = `${path}/`;
    for (const file of known.keys()) if (file.startsWith(prefix)) return true;
    return false;
  }

  async #relist(known: Map<string, FileState>, mayHaveChanged: (path: string) => boolean): Promise<Survey> {
    const checkout = this.#checkout;
    checkout.settings = await loadSettings(checkout.root);
    const [listing, head, refs] = await Promise.all([
      listFiles(checkout),
      readHead(checkout),
      readRemoteRefs(checkout),
    ]);
    if (listing.files.size > LIMITS.filesPerCheckout) throw tooManyFiles(checkout.root);

    const doubtful = (path: string): boolean => !known.has(path) || mayHaveChanged(path);
    const { files, unreadable } = await scan(checkout.root, [...listing.files].filter(doubtful), known);
    const isGone = (path: string): boolean =>
      !listing.files.has(path) || (doubtful(path) && !files.has(path));
    const removed = [...known.keys()].filter(isGone);
    for (const [path, file] of files) if (known.get(path) === file) files.delete(path);
    this.#last = { head: placeHead(head, refs), left: [...listing.left, ...unreadable] };
    return { ...this.#last, moved: true, files, removed };
  }
}

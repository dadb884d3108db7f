import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { folderOf } from '../../worker/core/repo-paths';
import type { Checkout } from '../checkout/checkout';
import { git } from '../checkout/git';
import { statEntry } from '../checkout/scan';
import { decidesListing, walkFolder } from '../checkout/walk';
import { CookieJar } from './cookie';

/** inotify drops events in silence once 16,384 are queued, so a burst is not trusted. */
const MOST_EVENTS = 8000;
/** In git's own folders, the files whose change can move HEAD or alter what is listed. */
const GIT_STATE = /^(HEAD|HEAD\.lock|index|exclude)$/;
/** Anything else that fails a watch, such as the system's limit on them, leaves a blind spot. */
const NOTHING_TO_WATCH = new Set(['ENOENT', 'ENOTDIR', 'EACCES']);

/** All of a process's checkouts share that queue, so a burst in one can cost another its events. */
let eventsInProcess = 0;

/** Knows which paths of a checkout may have changed. */
export class Watcher {
  readonly #checkout: Checkout;
  readonly #onChange: () => void;
  /** By folder, without a final slash. */
  readonly #watches = new Map<string, FSWatcher>();
  /** Absent where events can't be trusted to be complete. Every barrier then looks at every file. */
  #cookies?: CookieJar;
  #isCovered = false;
  /** Ignored folders that hold tracked files. A walk misses them, so they are watched again after it. */
  readonly #covered = new Set<string>();
  #touched = new Set<string>();
  /** `eventsInProcess` when the changes were last taken. */
  #takenAt = Number.NEGATIVE_INFINITY;
  /** Every open watch, of git's folders too. Absent once closed. */
  #open? = new Set<FSWatcher>();

  constructor(checkout: Checkout, onChange: () => void) {
    this.#checkout = checkout;
    this.#onChange = onChange;
  }

  async start(): Promise<void> {
    const { root } = this.#checkout;
    if (process.platform !== 'linux') {
      this.#listen(root, (name) => /(^|[\\/])\.git[\\/]/.test(name) || this.#onChange(), true);
    } else {
      try {
        this.#cookies = CookieJar.open();
      } catch {
        // The system refused a watch, so every barrier looks at every file.
      }
    }
    // A folder's own watch misses its removal while a shell stands in it.
    this.#listen(dirname(root), (name) => name === basename(root) && this.doubtEverything());
    await this.watchGit();
  }

  /** Called again when a plain folder becomes a repo. */
  async watchGit(): Promise<void> {
    const { root, isRepo } = this.#checkout;
    const folders = isRepo ? await git(root, 'rev-parse', '--git-dir', '--git-path', 'info') : undefined;
    for (const folder of folders?.split('\n') ?? []) {
      this.#listen(resolve(root, folder), (name) => GIT_STATE.test(name) && this.#note('.git'));
    }
  }

  close(): void {
    for (const watcher of this.#open ?? []) watcher.close();
    this.#open = undefined;
  }

  doubtEverything(): void {
    this.#takenAt = Number.NEGATIVE_INFINITY;
    this.#onChange();
  }

  /** The paths written between the last call and this one. A folder stands for all that is in it. */
  async takeChanges(): Promise<Set<string> | 'everything'> {
    const isComplete = (await this.#cookies?.flush()) && eventsInProcess - this.#takenAt < MOST_EVENTS;
    const touched = this.#touched;
    this.#touched = new Set();
    this.#takenAt = eventsInProcess;
    if (process.platform === 'linux') this.#rewatch(isComplete ? touched : new Set(['']));
    return isComplete ? touched : 'everything';
  }

  /**
   * Watches the folders of files that git tracks in spite of an ignore rule, given all files and those just
   * synced. Says whether it found one, in which case writes there may have been missed.
   */
  cover(all: Iterable<string>, synced: string[]): boolean {
    const before = this.#watches.size;
    const paths = this.#isCovered ? synced : all;
    this.#isCovered = true;
    for (const path of this.#cookies ? paths : []) {
      for (let folder = folderOf(path); folder && !this.#watches.has(folder); folder = folderOf(folder)) {
        this.#covered.add(folder);
        this.#watchFolder(folder);
      }
    }
    return this.#watches.size > before;
  }

  /** A watch follows its folder when that is moved, and ends when it is deleted, so a touched one starts anew. */
  #rewatch(touched: Set<string>): void {
    const { root } = this.#checkout;
    const isFolder = (path: string): boolean =>
      this.#watches.has(path) || statEntry(join(root, path))?.isDirectory() === true;
    if (![...touched].some((path) => path !== '.git' && (decidesListing(path) || isFolder(path)))) return;

    const isStale = (folder: string): boolean =>
      touched.has(folder) || (folder !== '' && isStale(folderOf(folder)));
    for (const [folder, watcher] of this.#watches) {
      if (!isStale(folder)) continue;
      watcher.close();
      this.#open?.delete(watcher);
      this.#watches.delete(folder);
    }
    this.#isCovered = false;
    walkFolder(this.#checkout, { folder: (path) => this.#watchFolder(path.slice(0, -1)) });
    for (const folder of this.#covered) {
      this.#watchFolder(folder);
      if (!this.#watches.has(folder)) this.#covered.delete(folder);
    }
  }

  #watchFolder(folder: string): void {
    if (this.#watches.has(folder)) return;
    const prefix = folder && `${folder}/`;
    const watcher = this.#listen(join(this.#checkout.root, folder), (name) => this.#note(prefix + name));
    if (watcher) this.#watches.set(folder, watcher);
  }

  #note(path: string): void {
    if (eventsInProcess - this.#takenAt < MOST_EVENTS) this.#touched.add(path);
    this.#onChange();
  }

  #listen(folder: string, onEvent: (name: string) => unknown, recursive = false): FSWatcher | undefined {
    if (!this.#open) return undefined;
    try {
      const watcher = watch(folder, { recursive }, (_, name) => {
        eventsInProcess += 1;
        onEvent(name ?? '');
      });
      this.#open.add(watcher);
      return watcher.on('error', () => this.doubtEverything());
    } catch (error) {
      if (!NOTHING_TO_WATCH.has((error as NodeJS.ErrnoException).code ?? '')) this.#cookies = undefined;
      return undefined;
    }
  }
}

import { type FSWatcher, mkdirSync, mkdtempSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { homePath } from '../local/home';
import { walkFolder } from './walk';

const COOKIE_TIMEOUT_MS = 500;

/** Knows whether a checkout may have changed. */
export class Watcher {
  readonly #root: string;
  readonly #onChange: () => void;
  readonly #cookieFolder: string;
  readonly #cookies = new Map<string, () => void>();
  #folders: FSWatcher[] = [];
  #changed = true;
  #nextCookie = 0;

  constructor(root: string, onChange: () => void) {
    this.#root = root;
    this.#onChange = onChange;
    mkdirSync(homePath('run'), { recursive: true });
    this.#cookieFolder = mkdtempSync(homePath('run', 'cookies-'));
    watch(this.#cookieFolder, (_, name) => this.#cookies.get(name ?? '')?.());
    process.once('exit', () => rmSync(this.#cookieFolder, { recursive: true, force: true }));
  }

  /** Whether anything was written between the last call and this one. */
  async takeChanges(): Promise<boolean> {
    // Only inotify delivers the events of different folders in order.
    const caughtUp = process.platform === 'linux' && (await this.#awaitCookie());
    if (caughtUp && !this.#changed) return false;
    this.#changed = false;
    this.#watchFolders();
    return true;
  }

  markChanged(): void {
    this.#changed = true;
  }

  /** Once the event of a file that we write arrives, so have those of every earlier write. */
  #awaitCookie(): Promise<boolean> {
    const name = String(this.#nextCookie++);
    const path = join(this.#cookieFolder, name);
    return new Promise<boolean>((resolve) => {
      this.#cookies.set(name, () => resolve(true));
      setTimeout(resolve, COOKIE_TIMEOUT_MS, false).unref();
      writeFileSync(path, '');
    }).finally(() => {
      this.#cookies.delete(name);
      rmSync(path, { force: true });
    });
  }

  #watchFolders(): void {
    const previous = this.#folders;
    this.#folders = walkFolder(this.#root).folders.map((folder) =>
      watch(join(this.#root, folder), () => {
        this.#changed = true;
        this.#onChange();
      }),
    );
    for (const watcher of previous) watcher.close();
  }
}

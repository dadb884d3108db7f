import { mkdirSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { homePath } from '../home/home';

const COOKIE_TIMEOUT_MS = 500;

/**
 * Tells when a process has heard of every write so far. inotify delivers a process's events in order, so
 * once the event of a file that we write arrives, so have those of every earlier write.
 */
export class CookieJar {
  static #shared?: CookieJar;
  readonly #folder = homePath('run', `cookies-${process.pid}`);
  readonly #awaited = new Map<string, () => void>();
  #next = 0;

  /** The process has one queue of events, and so one jar for all its checkouts. */
  static open(): CookieJar {
    CookieJar.#shared ??= new CookieJar();
    return CookieJar.#shared;
  }

  private constructor() {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    watch(this.#folder, (_, name) => this.#awaited.get(name ?? '')?.()).unref();
    process.once('exit', () => rmSync(this.#folder, { recursive: true, force: true }));
  }

  /** Writes a marker file (a cookie) and waits for its event. False if none came, so others may be lost too. */
  async flush(): Promise<boolean> {
    const name = String(this.#next++);
    const path = join(this.#folder, name);
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise<boolean>((resolve) => {
        this.#awaited.set(name, () => resolve(true));
        timer = setTimeout(resolve, COOKIE_TIMEOUT_MS, false);
        writeFileSync(path, '');
        rmSync(path);
      });
    } catch {
      return false;
    } finally {
      clearTimeout(timer);
      this.#awaited.delete(name);
    }
  }
}

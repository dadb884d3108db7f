import { once, setMaxListeners } from 'node:events';
import { type Stats, unwatchFile, watch, watchFile } from 'node:fs';
import { join } from 'node:path';
import WebSocket from 'ws';
import { asSheafError, messageOf, SheafError } from '../../worker/core/errors';
import { CHECKOUT_REMOVED, LINK_SILENCE_MS, type LinkReply, type LinkRequest } from '../../worker/core/link';
import { type Checkout, findCheckout } from '../checkout/checkout';
import type { Syncer, SyncReport } from '../checkout/sync';
import { headersFor } from '../client/connection';
import { ProjectClient } from '../client/project';
import { withDiskExplained } from '../home/disk';
import { homePath } from '../home/home';
import { takeLock } from '../home/lock';
import { identifyRepo } from '../home/places';
import { findRunningServer } from '../servers/background';
import { collectWhenQuiet } from '../system/garbage';
import { placeCheckout } from '../workspace';
import { linkLockOf } from '../workspace/linking';
import { Follower } from './follower';
import { HANDLERS, type LinkContext } from './handlers';
import { Historian } from './historian';

/** workerd may leave the connection open after a close frame, and ws would wait 30 s to report the close. */
const CLOSE_MS = 200;
const CONFIG_POLL_MS = 1000;
const FIRST_RETRY_MS = 200;
const SLOWEST_RETRY_MS = 15_000;
/** Keeps routers from dropping an idle socket, and finds one that died in the night. It wakes no object. */
const PING_MS = 30_000;

/** Trying again can't mend these: the token was revoked, or has lost its rights. */
const REFUSALS = new Set<string | undefined>(['unauthorized', 'forbidden']);

/** Once after a pause, and again when the parsers and the text that was kept for searches have gone. */
const noteWork = collectWhenQuiet(10_000, 65_000);

interface LinkOptions {
  debounceMs: number;
  allowEdit: boolean;
  /** Whether the server is another than the local one, which may come back on another port. */
  isRemote: boolean;
  /** Whether it is held for one call, and so leaves the repo's history alone. */
  isBrief?: boolean;
  onSync(report: SyncReport): void;
  /** An error that comes again and again, as while the server is away, is told once. */
  onError(message: string): void;
  /** Called when an open link ends: it was stopped, its folder is gone, or the server wants no more of it. */
  onEnd(): void;
}

/** Keeps a checkout synced, and answers the Worker's questions about its source. It holds the checkout's lock. */
export class CheckoutLink {
  readonly #checkout: Checkout;
  readonly #syncer: Syncer;
  readonly #options: LinkOptions;
  readonly #follower: Follower;
  readonly #historian: Historian;
  readonly #context: LinkContext;
  readonly #lifetime = new AbortController();
  #socket?: WebSocket;
  #isOpen = false;
  #lastError = '';

  constructor(checkout: Checkout, syncer: Syncer, options: LinkOptions) {
    const onError = (error: unknown): void => this.#report(error);
    this.#historian = new Historian(checkout, syncer, options.isRemote, onError);
    if (options.isBrief) this.#historian.close();
    const follower = new Follower(checkout, syncer, {
      debounceMs: options.debounceMs,
      onError,
      onEnd: () => this.close(),
      onSync: (report) => {
        noteWork();
        this.#lastError = '';
        options.onSync(report);
        this.#historian.lookSoon();
      },
    });
    this.#checkout = checkout;
    this.#syncer = syncer;
    this.#options = options;
    this.#follower = follower;
    this.#context = { checkout, syncer, follower, historian: this.#historian, allowEdit: options.allowEdit };
  }

  /** Returns once linked. From then on it reconnects by itself. If it fails, nothing of it stays. */
  async open(): Promise<void> {
    const { root } = this.#checkout;
    const { signal } = this.#lifetime;
    // Each link listens for the exit, and each call in flight for the link's end.
    setMaxListeners(0, signal, process);
    const self = { pid: process.pid, root, editable: this.#options.allowEdit };
    const other = await takeLock(linkLockOf(this.#checkout), self, { signal, onStop: () => this.close() });
    if (other) {
      throw new SheafError(
        'conflict',
        `${root} is already linked (pid ${other.pid}). Run \`sheaf stop\` first.`,
      );
    }
    this.#useServer(this.#syncer.project.server.url);
    process.once('exit', this.#save);
    try {
      await this.#follower.start();
      await this.#connect();
    } catch (error) {
      const wasStopped = signal.aborted;
      this.close();
      throw wasStopped
        ? new SheafError('unavailable', `The link of ${root} was stopped as it opened.`)
        : error;
    }
    this.#isOpen = true;
    this.#save();
    this.#followRemote();
  }

  close(): void {
    if (this.#lifetime.signal.aborted) return;
    process.off('exit', this.#save);
    this.#save();
    this.#follower.close();
    this.#historian.close();
    this.#socket?.terminate();
    this.#lifetime.abort();
    if (this.#isOpen) this.#options.onEnd();
  }

  readonly #save = (): void => {
    try {
      this.#syncer.save();
    } catch (error) {
      this.#report(error);
    }
  };

  #report(error: unknown): void {
    const message = messageOf(error);
    if (message !== this.#lastError && !this.#lifetime.signal.aborted) this.#options.onError(message);
    this.#lastError = message;
  }

  /** Calls end with the link, so that a sync under way can't bring back a checkout that was then removed. */
  #useServer(url: string): void {
    const { server, name } = this.#syncer.project;
    this.#syncer.project = new ProjectClient({ ...server, url, signal: this.#lifetime.signal }, name);
  }

  /** Tells the server of a new remote at once, since a teammate may clone it before any command is run here. */
  #followRemote(): void {
    const { root, project } = this.#checkout;
    const repo = identifyRepo(root);
    const config = join(repo === root ? join(root, '.git') : repo, 'config');
    const onChange = ({ size }: Stats): void => {
      if (size === 0) return;
      findCheckout(root, project)
        .then((checkout) => placeCheckout(checkout, this.#syncer.project.server))
        .catch((error) => this.#report(error));
    };
    watchFile(config, { interval: CONFIG_POLL_MS, persistent: false }, onChange);
    this.#lifetime.signal.addEventListener('abort', () => unwatchFile(config, onChange));
  }

  async #connect(): Promise<void> {
    this.#follower.doubt();
    await this.#follower.catchUp();
    this.#lifetime.signal.throwIfAborted();
    const { project } = this.#syncer;
    const options = {
      headers: headersFor(project.server),
      handshakeTimeout: PING_MS,
      closeTimeout: CLOSE_MS,
    };
    const socket = new WebSocket(
      `${project.linkUrl(this.#checkout.id)}?edit=${this.#options.allowEdit}`,
      options,
    );
    this.#socket = socket;
    socket.on('message', (message) => this.#answer(socket, JSON.parse(String(message))));
    await once(socket, 'open').catch((error: unknown) => {
      throw new SheafError(
        'unavailable',
        `Can't open a link to ${project.server.url} (${messageOf(error)}). Check that WebSockets reach it.`,
      );
    });
    this.#keepAlive(socket);
    this.#historian.doubt();
    socket.on('error', (error) => this.#report(error));
    socket.once('close', (code) => {
      if (code === CHECKOUT_REMOVED) this.close();
      else if (!this.#lifetime.signal.aborted) this.#reconnect();
    });
  }

  #keepAlive(socket: WebSocket): void {
    let answered = true;
    const timer = setInterval(() => {
      if (!answered) return socket.terminate();
      answered = false;
      socket.ping();
    }, PING_MS);
    socket.on('pong', () => {
      answered = true;
    });
    socket.once('close', () => clearInterval(timer));
  }

  async #reconnect(): Promise<void> {
    for (let delay = FIRST_RETRY_MS; ; delay = Math.min(delay * 2, SLOWEST_RETRY_MS)) {
      if (await this.#pause(delay)) delay = FIRST_RETRY_MS / 2;
      if (this.#lifetime.signal.aborted) return;
      try {
        const url = this.#options.isRemote ? this.#syncer.project.server.url : await findRunningServer();
        if (!url) continue;
        this.#useServer(url);
        // A small request first, so that a server that is away costs no scan of the files.
        await this.#syncer.project.checkouts();
        return await this.#connect();
      } catch (error) {
        this.#report(error);
        if (REFUSALS.has(asSheafError(error)?.code)) return this.close();
      }
    }
  }

  /** Waits, and is cut short when a local server takes its lock. Says whether it was. */
  #pause(delay: number): Promise<boolean> {
    return new Promise((resolve) => {
      let watcher: ReturnType<typeof watch> | undefined;
      const finish = (early: boolean): void => {
        clearTimeout(timer);
        watcher?.close();
        resolve(early);
      };
      const timer = setTimeout(finish, delay, false);
      try {
        watcher = watch(homePath('run'), (_, name) => name?.startsWith('server') && finish(true));
        watcher.on('error', () => {});
      } catch {
        // The timer is enough.
      }
    });
  }

  async #answer(socket: WebSocket, { id, method, params }: LinkRequest): Promise<void> {
    const send = (reply: LinkReply): void => socket.send(JSON.stringify(reply));
    noteWork();
    send({ id, working: true });
    const heartbeat = setInterval(() => send({ id, working: true }), LINK_SILENCE_MS / 4);
    try {
      if (!Object.hasOwn(HANDLERS, method)) {
        throw new SheafError(
          'unavailable',
          'The link runs an older Sheaf. Run `sheaf stop`, then `sheaf up`.',
        );
      }
      send({ id, result: await HANDLERS[method](params as never, this.#context) });
    } catch (error) {
      const failure = withDiskExplained(error);
      send({ id, error: messageOf(failure), code: asSheafError(failure)?.code });
    } finally {
      clearInterval(heartbeat);
    }
  }
}

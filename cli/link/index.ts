import { once } from 'node:events';
import { watch, watchFile } from 'node:fs';
import { join } from 'node:path';
import WebSocket from 'ws';
import { asSheafError, messageOf, SheafError } from '../../worker/core/errors';
import { CHECKOUT_REMOVED, LINK_SILENCE_MS, type LinkReply, type LinkRequest } from '../../worker/core/link';
import { type Checkout, findCheckout } from '../checkout/checkout';
import type { Syncer } from '../checkout/sync';
import { headersFor } from '../client/connection';
import { ProjectClient } from '../client/project';
import { homePath } from '../home/home';
import { identifyRepo } from '../home/places';
import { findRunningServer } from '../servers/background';
import { placeCheckout } from '../workspace';
import { Follower, type FollowOptions } from './follower';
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

export interface LinkOptions extends FollowOptions {
  allowEdit: boolean;
}

/** Keeps a checkout synced, and answers the Worker's questions about its source. */
export class CheckoutLink {
  readonly #checkout: Checkout;
  readonly #syncer: Syncer;
  readonly #options: LinkOptions;
  readonly #follower: Follower;
  readonly #historian: Historian;
  readonly #context: LinkContext;
  /** The local server may come back on another port. */
  #followsLocalServer = false;

  constructor(checkout: Checkout, syncer: Syncer, options: LinkOptions) {
    this.#historian = new Historian(checkout, syncer, options.onError);
    const follower = new Follower(checkout, syncer, {
      ...options,
      onSync: (report) => {
        options.onSync(report);
        this.#historian.lookSoon();
      },
    });
    this.#checkout = checkout;
    this.#syncer = syncer;
    this.#options = options;
    this.#follower = follower;
    this.#context = { checkout, syncer, follower, allowEdit: options.allowEdit };
  }

  /** Returns once linked. From then on it reconnects by itself. */
  async open(): Promise<void> {
    const [local] = await Promise.all([
      process.env.SHEAF_URL ? undefined : findRunningServer(),
      this.#follower.start(),
    ]);
    this.#followsLocalServer = local === this.#syncer.project.server.url;
    await this.#connect();
    this.#followRemote();
  }

  /** Tells the server of a new remote at once, since a teammate may clone it before any command is run here. */
  #followRemote(): void {
    const { root, project } = this.#checkout;
    const repo = identifyRepo(root);
    const config = join(repo === root ? join(root, '.git') : repo, 'config');
    watchFile(config, { interval: CONFIG_POLL_MS, persistent: false }, ({ size }) => {
      if (size === 0) return;
      findCheckout(root, project)
        .then((checkout) => placeCheckout(checkout, this.#syncer.project.server))
        .catch(this.#options.onError);
    });
  }

  async #connect(): Promise<void> {
    this.#follower.doubt();
    await this.#follower.catchUp();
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
    socket.on('message', (message) => this.#answer(socket, JSON.parse(String(message))));
    await once(socket, 'open').catch((error: unknown) => {
      throw new SheafError(
        'unavailable',
        `Can't open a link to ${project.server.url} (${messageOf(error)}). Check that WebSockets reach it.`,
      );
    });
    this.#keepAlive(socket);
    this.#historian.doubt();
    socket.on('error', this.#options.onError);
    socket.once('close', (code) => (code === CHECKOUT_REMOVED ? this.#options.onEnd() : this.#reconnect()));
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
      const { server, name } = this.#syncer.project;
      const url = this.#followsLocalServer ? await findRunningServer() : server.url;
      if (!url) continue;
      this.#syncer.project = new ProjectClient({ ...server, url }, name);
      try {
        // A small request first, so that a server that is away costs no scan of the files.
        await this.#syncer.project.checkouts();
        return await this.#connect();
      } catch (error) {
        this.#options.onError(error);
        if (REFUSALS.has(asSheafError(error)?.code)) return this.#options.onEnd();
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
      send({ id, error: messageOf(error), code: asSheafError(error)?.code });
    } finally {
      clearInterval(heartbeat);
    }
  }
}

import { once } from 'node:events';
import WebSocket from 'ws';
import { messageOf } from '../../worker/core/errors';
import { LINK_SILENCE_MS, type LinkReply, type LinkRequest } from '../../worker/core/link';
import { headersFor } from '../client/connection';
import type { ProjectClient } from '../client/project';
import type { Checkout } from './checkout';
import { HANDLERS, type LinkContext } from './handlers';
import type { Syncer, SyncReport } from './sync';
import { Watcher } from './watcher';

const RECONNECT_MS = 500;

export interface LinkOptions {
  debounceMs: number;
  allowEdit: boolean;
  onSync(report: SyncReport): void;
  onError(error: unknown): void;
}

/** Keeps a checkout synced, and answers the Worker's questions about its source. */
export class CheckoutLink {
  readonly #checkout: Checkout;
  readonly #project: ProjectClient;
  readonly #syncer: Syncer;
  readonly #options: LinkOptions;
  readonly #watcher: Watcher;
  #syncing: Promise<unknown> = Promise.resolve();
  #debounce?: NodeJS.Timeout;

  constructor(checkout: Checkout, project: ProjectClient, syncer: Syncer, options: LinkOptions) {
    this.#checkout = checkout;
    this.#project = project;
    this.#syncer = syncer;
    this.#options = options;
    this.#watcher = new Watcher(checkout.root, () => {
      clearTimeout(this.#debounce);
      this.#debounce = setTimeout(() => this.#catchUp().catch(options.onError), options.debounceMs);
    });
  }

  /** Returns once linked. From then on it reconnects by itself. */
  async open(): Promise<void> {
    this.#watcher.markChanged();
    await this.#catchUp();
    const headers = headersFor(this.#project.server);
    const socket = new WebSocket(
      `${this.#project.linkUrl(this.#checkout.id)}?edit=${this.#options.allowEdit}`,
      { headers },
    );
    socket.on('message', (message) => this.#answer(socket, JSON.parse(String(message))));
    await once(socket, 'open');
    socket.on('error', this.#options.onError).on('close', () => this.#reopen());
  }

  #reopen(): void {
    setTimeout(() => this.open().catch(() => this.#reopen()), RECONNECT_MS);
  }

  /** Syncs run one after another, so each sees every write from before its call. */
  #catchUp(): Promise<void> {
    const next = this.#syncing.then(async () => {
      if (await this.#watcher.takeChanges()) this.#options.onSync(await this.#syncer.sync());
    });
    this.#syncing = next.catch(() => this.#watcher.markChanged());
    return next;
  }

  async #answer(socket: WebSocket, { id, method, params }: LinkRequest): Promise<void> {
    const send = (reply: LinkReply): void => socket.send(JSON.stringify(reply));
    const heartbeat = setInterval(() => send({ id, working: true }), LINK_SILENCE_MS / 4);
    const context: LinkContext = {
      checkout: this.#checkout,
      syncer: this.#syncer,
      allowEdit: this.#options.allowEdit,
      catchUp: () => this.#catchUp(),
    };
    try {
      send({ id, result: await HANDLERS[method](params as never, context) });
    } catch (error) {
      send({ id, error: messageOf(error) });
    } finally {
      clearInterval(heartbeat);
    }
  }
}

import { SheafError } from '../core/errors';
import {
  LINK_BUSY_MS,
  LINK_SILENCE_MS,
  type LinkMethod,
  type LinkParams,
  type LinkReply,
  type LinkResult,
} from '../core/link';

const EDITABLE = 'editable';
const SILENT = 'silent';

/** The CLI at the other end of one checkout's WebSocket. */
export interface Link {
  /** Whether it was opened with `--allow-edit`. */
  editable: boolean;
  /** Whether it left the last call unanswered, as when its laptop sleeps. */
  silent: boolean;
  call<Method extends LinkMethod>(method: Method, params: LinkParams<Method>): Promise<LinkResult<Method>>;
}

interface Waiting {
  socket: WebSocket;
  receive(reply: LinkReply): void;
  giveUp(): void;
}

/** The open links of a project. Their sockets outlive the object's hibernation. */
export class Links {
  readonly #state: DurableObjectState;
  readonly #waiting = new Map<number, Waiting>();
  /** Starts from the clock, so that a late reply from before a hibernation fits no call. */
  #nextId = Date.now();

  constructor(state: DurableObjectState) {
    this.#state = state;
  }

  accept(checkout: string, editable: boolean): Response {
    this.close(checkout, 4000, 'Replaced by a newer link.');
    const { 0: client, 1: server } = new WebSocketPair();
    this.#state.acceptWebSocket(server, editable ? [checkout, EDITABLE] : [checkout]);
    return new Response(null, { status: 101, webSocket: client });
  }

  of(checkout: string): Link | undefined {
    const socket = this.#state
      .getWebSockets(checkout)
      .find(({ readyState }) => readyState === WebSocket.OPEN);
    return (
      socket && {
        editable: this.#state.getTags(socket).includes(EDITABLE),
        silent: socket.deserializeAttachment() === SILENT,
        call: (method, params) => this.#call(socket, method, params),
      }
    );
  }

  /** Whether the checkout has a link that answers. */
  isLive(checkout: string): boolean {
    return this.of(checkout)?.silent === false;
  }

  receive(socket: WebSocket, message: string): void {
    if (socket.deserializeAttachment() === SILENT) socket.serializeAttachment(null);
    const reply: LinkReply = JSON.parse(message);
    const waiting = this.#waiting.get(reply.id);
    if (waiting?.socket === socket) waiting.receive(reply);
  }

  close(checkout: string, code: number, reason: string): void {
    for (const socket of this.#state.getWebSockets(checkout)) {
      this.closed(socket);
      if (socket.readyState === WebSocket.OPEN) socket.close(code, reason);
    }
  }

  /** Fails the calls that wait on a socket which has gone. */
  closed(socket: WebSocket): void {
    for (const waiting of this.#waiting.values()) if (waiting.socket === socket) waiting.giveUp();
  }

  #call<Result>(socket: WebSocket, method: LinkMethod, params: unknown): Promise<Result> {
    const id = this.#nextId++;
    let timer: ReturnType<typeof setTimeout> | undefined;
    return new Promise<Result>((resolve, reject) => {
      const giveUp = (): void =>
        reject(
          new SheafError('unavailable', 'The link to the checkout did not answer. Run `sheaf up` there.'),
        );
      const listen = (patienceMs: number): void => {
        if (timer) clearTimeout(timer);
        timer = setTimeout(() => {
          giveUp();
          if (socket.readyState === WebSocket.OPEN) socket.serializeAttachment(SILENT);
        }, patienceMs);
      };
      const receive = (reply: LinkReply): void => {
        if ('working' in reply) listen(LINK_BUSY_MS);
        else if ('error' in reply) reject(new SheafError(reply.code ?? 'invalid', reply.error));
        else resolve(reply.result as Result);
      };
      if (socket.readyState !== WebSocket.OPEN) return giveUp();
      this.#waiting.set(id, { socket, receive, giveUp });
      listen(LINK_SILENCE_MS);
      socket.send(JSON.stringify({ id, method, params }));
    }).finally(() => {
      if (timer) clearTimeout(timer);
      this.#waiting.delete(id);
    });
  }
}

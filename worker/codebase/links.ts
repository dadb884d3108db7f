import { SheafError } from '../core/errors';
import {
  LINK_SILENCE_MS,
  type LinkMethod,
  type LinkParams,
  type LinkReply,
  type LinkResult,
} from '../core/link';

const EDITABLE = 'editable';

/** The CLI at the other end of one checkout's WebSocket. */
export interface Link {
  /** Whether it was opened with `--allow-edit`. */
  editable: boolean;
  call<Method extends LinkMethod>(method: Method, params: LinkParams<Method>): Promise<LinkResult<Method>>;
}

/** The open links of a project. Their sockets outlive the object's hibernation. */
export class Links {
  readonly #state: DurableObjectState;
  readonly #waiting = new Map<number, { socket: WebSocket; receive: (reply: LinkReply) => void }>();
  #nextId = 0;

  constructor(state: DurableObjectState) {
    this.#state = state;
  }

  accept(checkout: string, editable: boolean): Response {
    for (const older of this.#state.getWebSockets(checkout)) older.close(4000, 'Replaced by a newer link.');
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
        call: (method, params) => this.#call(socket, method, params),
      }
    );
  }

  receive(socket: WebSocket, message: string): void {
    const reply: LinkReply = JSON.parse(message);
    const waiting = this.#waiting.get(reply.id);
    if (waiting?.socket === socket) waiting.receive(reply);
  }

  #call<Result>(socket: WebSocket, method: LinkMethod, params: unknown): Promise<Result> {
    const id = this.#nextId++;
    return new Promise<Result>((resolve, reject) => {
      const giveUp = (): void =>
        reject(
          new SheafError('unavailable', 'The link to the checkout did not answer. Run `sheaf up` there.'),
        );
      let timer = setTimeout(giveUp, LINK_SILENCE_MS);
      const receive = (reply: LinkReply): void => {
        clearTimeout(timer);
        if ('working' in reply) timer = setTimeout(giveUp, LINK_SILENCE_MS);
        else if ('error' in reply) reject(new SheafError('invalid', reply.error));
        else resolve(reply.result as Result);
      };
      this.#waiting.set(id, { socket, receive });
      socket.send(JSON.stringify({ id, method, params }));
    }).finally(() => this.#waiting.delete(id));
  }
}

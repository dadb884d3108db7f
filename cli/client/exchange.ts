import { type IncomingMessage, request as requestHttp } from 'node:http';
import { text } from 'node:stream/consumers';

/** As long as fetch waits. */
const SILENCE_MS = 300_000;

export interface Outgoing {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  type: string;
  body: string;
}

/** One HTTP request and its whole reply. Loading `fetch` takes longer than a sync with nothing to do. */
export async function exchange(url: string, outgoing: Outgoing): Promise<Reply> {
  const response = await send(url, outgoing);
  return {
    status: response.statusCode ?? 0,
    type: response.headers['content-type'] ?? '',
    body: await text(response),
  };
}

async function send(url: string, outgoing: Outgoing): Promise<IncomingMessage> {
  const { method, headers, body, signal } = outgoing;
  const request = /^https:/i.test(url) ? (await import('node:https')).request : requestHttp;
  const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) };
  return new Promise((resolve, reject) => {
    const sent = request(url, { method, signal, headers: { ...headers, ...length } });
    let isAnswered = false;
    sent.setTimeout(SILENCE_MS, () => sent.destroy(new Error('it did not answer')));
    sent.once('response', (response) => {
      isAnswered = true;
      resolve(response);
    });
    sent.on('error', (error: NodeJS.ErrnoException) => {
      // The server may close an idle connection just as it is used again.
      const wasStale = sent.reusedSocket && !isAnswered && error.code === 'ECONNRESET';
      if (wasStale) resolve(send(url, outgoing));
      else reject(error);
    });
    sent.end(body);
  });
}

import type { Outgoing, Reply } from './exchange';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** `exchange` through a `fetch`. In the library's Workers bundle, this file replaces exchange.ts. */
export async function exchange(url: string, outgoing: Outgoing, send: Fetch = fetch): Promise<Reply> {
  const response = await send(url, outgoing);
  return {
    status: response.status,
    type: response.headers.get('content-type') ?? '',
    body: await response.text(),
  };
}

import { messageOf, SheafError } from '../core/errors';

const NOT_FORWARDED =
  /^(x-sheaf-|x-tokensense-|cf-(?!aig-)|mf-|x-forwarded-|proxy-|(host|connection|keep-alive|transfer-encoding|te|upgrade|content-length|cookie|expect|x-real-ip)$)/;

const KEY_HEADERS = ['authorization', 'x-api-key'];

/** What the runtime has already undone when it hands over a response. */
const DECODED = /^(gzip|br|identity)$/i;

/** Anthropic's and OpenAI's terms allow a subscription's credentials only in their own clients. */
export function refuseSubscription(headers: Headers): void {
  const keys = KEY_HEADERS.map((name) => headers.get(name) ?? '');
  const isClaude = keys.some((key) => /\bsk-ant-(oat|ort|sid)/.test(key));
  if (!isClaude && !headers.has('chatgpt-account-id')) return;
  throw new SheafError(
    'forbidden',
    `The proxy takes API keys only, and this is a ${isClaude ? 'Claude' : 'ChatGPT'} subscription's login. Use an API key, or unset the base URL: Sheaf's hooks and tools work without the proxy.`,
  );
}

/** A base that already ends in a version, as some compatible servers give theirs, stands for `/v1`. */
function urlAt(base: string, request: Request): string {
  const { pathname, search } = new URL(request.url);
  const root = base.replace(/\/+$/, '');
  const hasVersion = /[^/]\/v\d+[a-z]*(\/openai)?$/.test(root);
  return root + (hasVersion ? pathname.slice('/v1'.length) : pathname) + search;
}

function headersFor(request: Request): Headers {
  const token = request.headers.get('x-sheaf-token');
  const isOurToken = (name: string, value: string): boolean =>
    KEY_HEADERS.includes(name) && value.replace(/^Bearer +/i, '') === token;
  const kept = [...request.headers].filter(
    ([name, value]) => !NOT_FORWARDED.test(name) && !isOurToken(name, value),
  );
  const headers = new Headers(kept);
  // A compressor would hold a stream's events back.
  headers.set('accept-encoding', 'identity');
  return headers;
}

/**
 * Sends a request on to `base` with the caller's own key, and none of Sheaf's headers. A `body` given here is
 * plain, and takes the place of the request's own.
 */
export async function forward(
  request: Request,
  base: string,
  body?: Uint8Array | Blob | string,
): Promise<Response> {
  const { method, signal } = request;
  const headers = headersFor(request);
  if (body !== undefined) headers.delete('content-encoding');
  try {
    const init = { method, headers, body: body ?? request.body, signal, redirect: 'manual' };
    return await fetch(urlAt(base, request), init);
  } catch (error) {
    // Only the host, because the rest of the owner's URL may hold a secret.
    const where = /\/\/(?:[^/]*@)?([^/?]+)/.exec(base)?.[1] ?? 'an address that is no URL';
    const cause = messageOf(error).replaceAll(urlAt(base, request), where);
    throw new SheafError(
      'unavailable',
      `The model provider at ${where} can't be reached (${cause}). Check the server's SHEAF_ANTHROPIC_URL or SHEAF_OPENAI_URL.`,
    );
  }
}

/** The provider's response for the client, with `body` in place of its own. */
export function relayed(upstream: Response, body: ReadableStream | null = upstream.body): Response {
  const response = new Response(body, upstream);
  if (DECODED.test(upstream.headers.get('content-encoding') ?? 'identity')) {
    // Without this the runtime gathers a body to compress it, whenever its type is JSON or text.
    response.headers.set('content-encoding', 'identity');
    response.headers.delete('content-length');
  }
  return response;
}

import { type ErrorCode, messageOf, SheafError } from '../../worker/core/errors';
import { headerSafe } from '../../worker/core/header-safe';
import { VERSION_HEADERS } from '../../worker/core/version';
import { exchange, type Reply } from './exchange';
import { exchange as exchangeByFetch, type Fetch } from './fetch-exchange';

export interface Server {
  url: string;
  token: string;
  /** A library user's own way to the server. */
  fetch?: Fetch;
  /** Sent with every call. */
  headers?: Record<string, string>;
  /** Ends every call that has no signal of its own. */
  signal?: AbortSignal;
}

export interface RequestOptions {
  json?: unknown;
  text?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** What every request to a server carries. */
export function headersFor({ token }: Server): Record<string, string> {
  return { authorization: `Bearer ${headerSafe(token)}`, ...VERSION_HEADERS };
}

function jsonOf({ type, body }: Reply): unknown {
  try {
    return type.includes('json') ? JSON.parse(body) : undefined;
  } catch {
    return undefined;
  }
}

function errorOf(response: Reply, url: string): SheafError {
  const body = jsonOf(response) as { error?: { type: ErrorCode; message?: string } } | undefined;
  if (body?.error?.message) return new SheafError(body.error.type, body.error.message);
  return new SheafError(
    'unavailable',
    `${url} answered ${response.status}, and not as Sheaf does. Check SHEAF_URL.`,
  );
}

export function unreachable(url: string, error: Error & { code?: string }): SheafError {
  return new SheafError(
    'unavailable',
    `Can't reach the Sheaf server at ${url} (${messageOf(error.cause ?? error) || error.code}). Start it with \`sheaf up\`, or check SHEAF_URL.`,
  );
}

/** Calls a route under `/api`, and returns its JSON or throws its error. */
export async function request<Result>(
  { url, token, fetch, headers, signal }: Server,
  method: string,
  path: string,
  options: RequestOptions = {},
): Promise<Result> {
  const send: typeof exchange = fetch ? (...sent) => exchangeByFetch(...sent, fetch) : exchange;
  const response = await send(`${url}/api${path}`, {
    method,
    signal: options.signal ?? signal,
    headers: { ...headersFor({ url, token }), ...headers, ...options.headers },
    body: options.json === undefined ? options.text : JSON.stringify(options.json),
  }).catch((error: Error) => {
    throw unreachable(url, error);
  });
  const json = response.status < 300 ? jsonOf(response) : undefined;
  if (json === undefined) throw errorOf(response, url);
  return json as Result;
}

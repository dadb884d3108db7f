import { type ErrorCode, messageOf, SheafError } from '../../worker/core/errors';
import { headerSafe } from '../../worker/core/header-safe';
import { VERSION_HEADERS } from '../../worker/core/version';
import { hasAudience, tellWaiting } from '../system/terminal/waiting';
import { exchange, type Outgoing, type Reply } from './exchange';
import { exchange as exchangeByFetch, type Fetch } from './fetch-exchange';

const SLOW_MS = 2000;
const LONG_MS = 30_000;
/** Time for the local server to notice that its Worker is gone. */
const NOTICE_MS = 100;
const ATTEMPTS = 3;

export interface Server {
  url: string;
  token: string;
  /** A library user's own way to the server. */
  fetch?: Fetch;
  /** Sent with every call. */
  headers?: Record<string, string>;
  /** Ends every call that has no signal of its own. */
  signal?: AbortSignal;
  /** Waits for a local server that is restarting its Worker, and says whether it is back. */
  comesBack?(): Promise<boolean>;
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

/** Tells a server that is silent from one that is working on a long request. */
async function explainWait(url: string, isOver: () => boolean): Promise<void> {
  const signal = AbortSignal.timeout(SLOW_MS);
  const isSilent = await exchange(`${url}/healthz`, { method: 'GET', headers: {}, signal }).then(
    () => false,
    () => true,
  );
  if (!isSilent) await new Promise((resolve) => setTimeout(resolve, LONG_MS).unref());
  if (!isOver())
    tellWaiting(`the server at ${url}, which ${isSilent ? 'does not answer' : 'is still working'}`);
}

/** Sends again after a restart of the local server's Worker, if that can't do anything twice. */
async function sendPatiently(
  { url, comesBack }: Server,
  send: typeof exchange,
  path: string,
  outgoing: Outgoing,
): Promise<Reply> {
  let isOver = false;
  const timer = hasAudience() ? setTimeout(() => explainWait(url, () => isOver), SLOW_MS) : undefined;
  try {
    for (let attempt = 1; ; attempt += 1) {
      try {
        return await send(`${url}/api${path}`, outgoing);
      } catch (error) {
        const { code } = error as { code?: string };
        const isSafe = code === 'ECONNREFUSED' || (code === 'ECONNRESET' && outgoing.method === 'GET');
        if (!isSafe || !comesBack || attempt === ATTEMPTS) throw error;
        await new Promise((resolve) => setTimeout(resolve, NOTICE_MS));
        if (!(await comesBack())) throw error;
      }
    }
  } finally {
    isOver = true;
    clearTimeout(timer);
  }
}

/** Calls a route under `/api`, and returns its JSON or throws its error. */
export async function request<Result>(
  server: Server,
  method: string,
  path: string,
  options: RequestOptions = {},
): Promise<Result> {
  const { url, token, fetch, headers, signal } = server;
  const send: typeof exchange = fetch ? (...sent) => exchangeByFetch(...sent, fetch) : exchange;
  const response = await sendPatiently(server, send, path, {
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

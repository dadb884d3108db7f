import { type ErrorCode, messageOf, SheafError } from '../../worker/core/errors';
import { headerSafe } from '../../worker/core/header-safe';
import { VERSION_HEADERS } from '../../worker/core/version';

export interface Server {
  url: string;
  token: string;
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

async function errorOf(response: Response, url: string): Promise<SheafError> {
  const body = (await response.json().catch(() => undefined)) as
    | { error?: { type: ErrorCode; message?: string } }
    | undefined;
  if (body?.error?.message) return new SheafError(body.error.type, body.error.message);
  return new SheafError(
    'unavailable',
    `${url} answered ${response.status}, and not as Sheaf does. Check SHEAF_URL.`,
  );
}

/** Calls a route under `/api`, and returns its JSON or throws its error. */
export async function request<Result>(
  { url, token }: Server,
  method: string,
  path: string,
  options: RequestOptions = {},
): Promise<Result> {
  const response = await fetch(`${url}/api${path}`, {
    method,
    signal: options.signal,
    headers: { ...headersFor({ url, token }), ...options.headers },
    body: options.json === undefined ? options.text : JSON.stringify(options.json),
  }).catch((error: Error) => {
    throw new SheafError(
      'unavailable',
      `Can't reach the Sheaf server at ${url} (${messageOf(error.cause ?? error)}). Start it with \`sheaf up\`, or check SHEAF_URL.`,
    );
  });
  if (response.ok && response.headers.get('content-type')?.includes('json'))
    return (await response.json()) as Result;
  throw await errorOf(response, url);
}

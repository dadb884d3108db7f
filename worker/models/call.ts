import { messageOf, SheafError } from '../core/errors';
import { redact } from '../core/redact';
import type { Env } from '../platform/env';
import type { ModelSetting } from './settings';

export interface CallOptions {
  /** For each try. */
  timeoutMs?: number;
  tries?: number;
}

const FIRST_PAUSE_MS = 500;
/** A provider that asks for a longer pause is tried again by the caller's alarm. */
const LONGEST_PAUSE_MS = 20_000;

/** Workers AI throws with no status, but its message starts with a code for which Cloudflare documents one. */
const WORKERS_AI_CODES: [status: number, codes: number[]][] = [
  [400, [5004]],
  [403, [3023, 3041, 5016, 5018]],
  [404, [3042, 5007]],
  [408, [3007, 3008]],
  [413, [3006]],
  [429, [3036, 3040]],
];

/** A failed call to a model. `status` is the provider's, or 0 when it gave none. */
export class ModelError extends SheafError {
  readonly status: number;
  readonly retryAfterMs: number;

  constructor({ name, role }: ModelSetting, cause: string, status = 0, retryAfterMs = 0) {
    super('unavailable', `The model ${name} failed (${cause}). Check SHEAF_${role}_MODEL, _URL and _KEY.`);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }

  /** The failures that the providers' own SDKs retry. */
  get isPassing(): boolean {
    return [0, 408, 409, 429].includes(this.status) || this.status >= 500;
  }
}

function headersOf({ api, key }: ModelSetting): Record<string, string> {
  const headers: Record<string, string> = { 'content-type': 'application/json' };
  if (api === 'anthropic') return { ...headers, 'anthropic-version': '2023-06-01', 'x-api-key': key ?? '' };
  return key ? { ...headers, authorization: `Bearer ${key}` } : headers;
}

function retryAfterMs({ headers }: Response): number {
  const after = headers.get('retry-after') ?? '';
  return Number(headers.get('retry-after-ms')) || Number(after) * 1000 || Date.parse(after) - Date.now() || 0;
}

async function readAnswer(setting: ModelSetting, response: Response): Promise<unknown> {
  const body = await response.json<{ error?: string | { message?: string } } | null>().catch(() => null);
  if (response.ok && body) return body;
  const said = typeof body?.error === 'string' ? body.error : body?.error?.message;
  const shown = setting.key ? String(said).replaceAll(setting.key, '[redacted]') : String(said);
  const cause = `${response.status}: ${said ? redact(shown).slice(0, 200) : 'no JSON answer'}`;
  throw new ModelError(setting, cause, response.status, retryAfterMs(response));
}

/** An unknown failure counts as the server's, so that the text behind it is set aside and tried again. */
function workersAiError(setting: ModelSetting, thrown: unknown): ModelError {
  const message = messageOf(thrown);
  const code = Number(/\b(\d{4}):/.exec(message)?.[1]);
  const status = WORKERS_AI_CODES.find(([, codes]) => codes.includes(code))?.[0] ?? 500;
  return new ModelError(setting, redact(message).slice(0, 200), status);
}

async function send(
  env: Env,
  setting: ModelSetting,
  path: string,
  body: object,
  signal: AbortSignal,
): Promise<unknown> {
  if (setting.api === 'workers-ai') {
    if (!env.AI) throw new ModelError(setting, 'this server has no Workers AI binding', 404);
    return env.AI.run(setting.model, body, { signal }).catch((thrown: unknown) => {
      throw workersAiError(setting, thrown);
    });
  }
  const request = { method: 'POST', headers: headersOf(setting), body: JSON.stringify(body), signal };
  if (setting.api !== 'local') return readAnswer(setting, await fetch(setting.url + path, request));
  if (!env.EMBEDDER) throw new ModelError(setting, 'only `sheaf serve` runs local models', 404);
  return readAnswer(setting, await env.EMBEDDER.fetch(`http://embedder${path}`, request));
}

/** A binding may not heed the signal, so the time limit does not depend on it. */
async function within<Result>(
  timeoutMs: number,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      reject(new Error(`no answer in ${timeoutMs / 1000} s`));
      controller.abort();
    }, timeoutMs);
  });
  try {
    return await Promise.race([work(controller.signal), late]);
  } finally {
    if (timer) clearTimeout(timer);
  }
}

/**
 * Sends `body` to a model and returns its JSON, unchecked, or throws a ModelError. `path` comes after the
 * version, as in `/embeddings`. Workers AI takes `body` as its input and has no path.
 */
export async function callModel(
  env: Env,
  setting: ModelSetting,
  path: string,
  body: object,
  { timeoutMs = 60_000, tries = 3 }: CallOptions = {},
): Promise<unknown> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await within(timeoutMs, (signal) => send(env, setting, path, body, signal));
    } catch (thrown) {
      const error = thrown instanceof ModelError ? thrown : new ModelError(setting, messageOf(thrown));
      const backoff = FIRST_PAUSE_MS * 2 ** (attempt - 1) * (1 - Math.random() / 4);
      const pause = Math.max(error.retryAfterMs, backoff);
      if (attempt >= tries || !error.isPassing || pause > LONGEST_PAUSE_MS) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
}

import type { Context } from 'hono';
import { secondsToNextWindow } from '../access/rate';
import { asSheafError, messageOf, SheafError, STATUS } from '../core/errors';
import type { Env } from '../platform/env';
import { currentRequest, logFailure } from '../platform/log';
import { challengeFor } from './oauth/addresses';
import type { App } from './request';

const LONGEST_DRAIN_MS = 10_000;
const LONGEST_SILENCE_MS = 1000;

/** How the runtime reports a failure of an object's storage. */
const STORAGE_FAILURE = /internal error|SQLITE_|Durable Object|database (or )?disk/i;

async function findStorageFault({ EXAMINER }: Env, error: unknown): Promise<string | undefined> {
  if (!EXAMINER || !STORAGE_FAILURE.test(messageOf(error))) return undefined;
  const asked = EXAMINER.fetch('http://examiner/').then((response) => response.json<{ fault?: string }>());
  return (await asked.catch(() => undefined))?.fault;
}

/** An error as the caller may see it. An unexpected one goes to the log instead. */
export async function failureOf(error: unknown, env: Env): Promise<SheafError> {
  const known = asSheafError(error);
  if (known?.code === 'unavailable') logFailure('unavailable', error);
  if (known) return known;
  logFailure('unexpected', error);
  const fault = await findStorageFault(env, error);
  if (fault) return new SheafError('unavailable', fault);
  return new SheafError(
    'internal',
    `Sheaf failed unexpectedly. Try again; the server's log has the cause under request ${currentRequest.getStore()}.`,
  );
}

/** Reads and drops the rest of a body, for as long as it keeps coming. */
async function drain(body: ReadableStream): Promise<void> {
  const reader = body.getReader();
  const deadline = Date.now() + LONGEST_DRAIN_MS;
  while (Date.now() < deadline) {
    const timer = setTimeout(() => reader.cancel().catch(() => {}), LONGEST_SILENCE_MS);
    const { done } = await reader.read().finally(() => clearTimeout(timer));
    if (done) return;
  }
}

/**
 * `text` at once, and its end when the request's body is over. Ending sooner closes the connection under a
 * client that is still sending, which then sees a broken pipe in place of the refusal.
 */
function endingAfter(body: ReadableStream, text: string): ReadableStream {
  return new ReadableStream({
    start: (controller) => controller.enqueue(new TextEncoder().encode(text)),
    async pull(controller) {
      await drain(body).catch(() => {});
      controller.close();
    },
  });
}

export async function failureResponse(error: unknown, context: Context<App>): Promise<Response> {
  const { code, message } = await failureOf(error, context.env);
  const request = context.req.raw;
  // The providers' SDKs show `error.message`, so one shape serves every route.
  const text = JSON.stringify({ type: 'error', error: { type: code, message } });
  const headers = new Headers({ 'content-type': 'application/json' });
  if (code === 'rate_limited') headers.set('retry-after', String(secondsToNextWindow()));
  if (code === 'unauthorized') headers.set('www-authenticate', challengeFor(request));
  const unread = request.body?.locked === false ? request.body : undefined;
  // Compression would hold the text back until the end.
  if (unread) headers.set('content-encoding', 'identity');
  return new Response(unread ? endingAfter(unread, text) : text, { status: STATUS[code], headers });
}

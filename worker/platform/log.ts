import { AsyncLocalStorage } from 'node:async_hooks';
import { messageOf } from '../core/errors';
import { redact } from '../core/redact';

type Fields = Record<string, string | number | undefined>;

const LONGEST_MESSAGE = 300;
/** Parsers, Postgres and providers quote the input that they refuse. Names of tables and models are short. */
const QUOTED_INPUT = /"[^"]*"?/g;
const QUOTED_NAME = /^"[\w./:@-]{1,60}"$/;

/** The id of the request being served, for every line logged on its behalf. */
export const currentRequest = new AsyncLocalStorage<string>();

function write(level: 'info' | 'error', event: string, fields: Fields): void {
  const time = new Date().toISOString();
  console[level](JSON.stringify({ time, level, event, requestId: currentRequest.getStore(), ...fields }));
}

function causeOf(error: unknown): string {
  if (error instanceof SyntaxError) return 'a text could not be parsed';
  return redact(messageOf(error))
    .replace(QUOTED_INPUT, (quoted) => (QUOTED_NAME.test(quoted) ? quoted : '"…"'))
    .slice(0, LONGEST_MESSAGE);
}

/** One line of JSON. Never pass a key, a token, a prompt or source. */
export function logEvent(event: string, fields: Fields): void {
  write('info', event, fields);
}

/** Like `logEvent`, with the error's message less the secrets and quoted input in it. */
export function logFailure(event: string, error: unknown, fields: Fields = {}): void {
  write('error', event, { error: causeOf(error), ...fields });
}

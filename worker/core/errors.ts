import type { z } from 'zod';
import { nestsDeeperThan } from './json-depth';
import { LIMITS } from './limits';

/** The HTTP status of each kind of error. Those below 500 are the caller's to fix. */
export const STATUS = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  upgrade_required: 426,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} as const;

/** The SQLSTATE of the local server's own errors about its database, which are fit to show as they are. */
export const STORE_FAULT = 'SH503';

export type ErrorCode = keyof typeof STATUS;

/** An error fit to show: its message names the cause and then the next step. */
export class SheafError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.name = 'SheafError';
    this.code = code;
  }
}

/**
 * The SheafError behind `error`, if there is one. An error that crosses a Durable Object call loses its
 * class and keeps its own properties.
 */
export function asSheafError(error: unknown): SheafError | undefined {
  if (error instanceof SheafError) return error;
  if (!(error instanceof Error) || !('code' in error) || !Object.hasOwn(STATUS, String(error.code))) return;
  return new SheafError(error.code as ErrorCode, error.message.replace(/^SheafError: /, ''));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Checks `value` against `schema`, or throws an error that names each wrong field of `what`. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  what: string,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  throw new SheafError('invalid', `Invalid ${what} (${problems.join('; ')}). Correct it and try again.`);
}

export function parseJson(text: string, what: string): unknown {
  if (nestsDeeperThan(text, LIMITS.jsonDepth)) {
    throw new SheafError(
      'too_large',
      `The ${what} is over the limit of ${LIMITS.jsonDepth} levels of JSON depth. Send something flatter.`,
    );
  }
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may be a prompt or a secret.
    throw new SheafError(
      'invalid',
      `The ${what} is not valid JSON. Check its quotes and commas, and send it again.`,
    );
  }
}

import { messageOf } from './core/errors';

/** One line of JSON. Never pass a key, a token, a prompt or source. */
export function logFailure(
  event: string,
  error: unknown,
  fields: Record<string, string | number> = {},
): void {
  console.error(JSON.stringify({ level: 'error', event, error: messageOf(error), ...fields }));
}

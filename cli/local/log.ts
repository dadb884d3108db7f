import { messageOf } from '../../worker/core/errors';

/** One line of JSON, as the Worker writes them. */
export function logFault(event: string, error: unknown): void {
  const time = new Date().toISOString();
  console.error(JSON.stringify({ time, level: 'error', event, error: messageOf(error) }));
}

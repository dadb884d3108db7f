import { createHash } from 'node:crypto';

/** The `hash` in the facts of a file with this text. */
export function fileHashOf(text: string): string {
  return createHash('sha1').update(text).digest('base64url').slice(0, 12);
}

import { SheafError } from '../../worker/core/errors';

export function parsedUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

/** A server's URL in the one spelling that tokens are filed under. `what` names it in the error. */
export function serverUrl(given: string, what: string): string {
  const url = /^https?:\/\/\S+$/i.test(given.trim()) ? parsedUrl(given) : undefined;
  if (url && !url.username && !url.password) return url.origin + url.pathname.replace(/(\/mcp)?\/*$/, '');
  throw new SheafError(
    'invalid',
    `${what} is not a server's URL. Give one that starts with http:// or https:// and holds no password.`,
  );
}

import { SheafError } from '../../worker/core/errors';

export function parsedUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

/** A server's URL in the one spelling that tokens and waiting captures are filed under. */
export function plainUrl(given: string): string | undefined {
  const url = /^https?:\/\/\S+$/i.test(given.trim()) ? parsedUrl(given) : undefined;
  if (!url || url.username || url.password) return undefined;
  return url.origin + url.pathname.replace(/(\/mcp)?\/*$/, '');
}

/** Like `plainUrl`, but throws for a bad URL. `what` names the setting in the error. */
export function serverUrl(given: string, what: string): string {
  const url = plainUrl(given);
  if (url) return url;
  throw new SheafError(
    'invalid',
    `${what} is not a server's URL. Give one that starts with http:// or https:// and holds no password.`,
  );
}

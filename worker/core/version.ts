import { version } from '../../package.json';

export const VERSION: string = version;

/** The oldest CLI that this server works with, and the oldest server that this CLI works with. */
export const OLDEST_CLIENT = '0.1.0';
const OLDEST_SERVER = '0.1.0';

/** Sent with every request of the CLI's. The server judges both ways, so an old CLI needs no foresight. */
export const VERSION_HEADERS = { 'x-sheaf-version': VERSION, 'x-sheaf-oldest-server': OLDEST_SERVER };

/** Compares release numbers. What follows them, such as `-beta.1`, is ignored. */
export function isOlder(one: string, other: string): boolean {
  const release = (text: string): string => /^[\d.]*/.exec(text)?.[0] ?? '';
  return release(one).localeCompare(release(other), 'en', { numeric: true }) < 0;
}

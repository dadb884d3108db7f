import { readFileSync } from 'node:fs';
import { formatBytes, LIMITS } from '../../worker/core/limits';
import { page, table } from './markdown';

const source = readFileSync(new URL('../../worker/core/limits.ts', import.meta.url), 'utf8');

function rowOf([name, value]: [string, number]): string[] {
  const comment = new RegExp(`/\\*\\*((?:(?!\\*/)[^])*)\\*/\\s*${name}:`).exec(source)?.[1] ?? '';
  const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const shown = name.endsWith('Bytes') ? formatBytes(value) : value.toLocaleString('en');
  return [words, shown, comment.replace(/\s*\n\s*\*?/g, ' ').trim()];
}

export function limitsPage(): string {
  return page('Limits', 'worker/core/limits.ts', [
    'A body that is too large or too deep gets a 413, and too many requests get a 429 with `Retry-After`. Both name the limit. A value in a request that is too long gets a 400 that names its field. A body may be compressed with gzip, deflate, br or zstd, and its limit holds both before and after.',
    table(['Limit', 'Value', 'Note'], Object.entries(LIMITS).map(rowOf)),
    '## The request rate',
    "Requests are counted by person, over all their tokens, in windows of a minute. A stream counts once, however long it stays open. OAuth's own routes are counted by address. Set `SHEAF_RATE_LIMIT` on the server to another number, or to 0 for no limit.",
    'The count is kept in memory, because a shared one would cost every request a call and a row write. It is exact under `sheaf serve`. On Cloudflare each isolate counts for itself, so it stops a runaway client and is no quota.',
    "[Deploying](../deploy.md#cloudflares-and-neons-limits) says how Sheaf stays within Cloudflare's and Neon's own limits.",
  ]);
}

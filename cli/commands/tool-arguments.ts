import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { parseJson, SheafError } from '../../worker/core/errors';
import { decode } from '../system/text';

/** `file#name` or `file:10` with its file from the root, if that file is there as seen from the current folder. */
function fromRoot(written: string, root: string): string {
  if (isAbsolute(written)) return written;
  const here = realpathSync.native('.');
  const cuts = [written.length, ...[...written.matchAll(/[#:]/g)].map(({ index }) => index)];
  const cut = cuts.find((at) => at > 0 && existsSync(resolve(here, written.slice(0, at))));
  if (cut === undefined || here === root) return written;
  const path = relative(root, resolve(here, written.slice(0, cut))).replaceAll(sep, '/');
  return `${path || '.'}${written.slice(cut)}`;
}

/** An input that names files, with each taken from the current folder first. */
export function withPathsFromRoot(value: unknown, root: string): unknown {
  if (typeof value === 'string') return fromRoot(value, root);
  if (Array.isArray(value)) return value.map((item) => withPathsFromRoot(item, root));
  if (typeof value !== 'object' || value === null || !('path' in value)) return value;
  return { ...value, path: withPathsFromRoot(value.path, root) };
}

/** A list of objects, from a word of JSON or else standard input. One object stands for a list of one. */
export async function readJsonList(name: string, word: string | undefined): Promise<unknown> {
  const isPiped = word === undefined || word === '-';
  if (isPiped && process.stdin.isTTY) {
    throw new SheafError('invalid', `No ${name} were given. Pass them as JSON, or pipe them in.`);
  }
  const value = parseJson(
    isPiped ? decode(await buffer(process.stdin)) : word.replace(/^\ufeff/, ''),
    `list of ${name}`,
  );
  if (Array.isArray(value)) return value;
  return typeof value === 'object' && value !== null && name in value ? Reflect.get(value, name) : [value];
}

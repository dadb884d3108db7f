import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { isCode } from '../../../worker/core/file-roles';
import { formatBytes, LIMITS } from '../../../worker/core/limits';
import { splitLines } from '../../../worker/core/lines';
import { refusalOf } from '../../../worker/core/served-paths';
import { decodeText } from '../../system/text';
import type { SourceContext } from './context';

/** A PEM block, also with its line breaks escaped in a string. A header alone is no key. */
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)((?:[^-]|-(?!----)){0,20000}?)(?=-----END)/g;
const KEY_DIGITS = /[A-Za-z0-9+/=]{16,}/g;

/** A text file that the link may serve. */
export interface ServedFile {
  absolutePath: string;
  bytes: Buffer;
  /** Without their ends, and with any private key hidden. */
  lines: string[];
}

/** For a part of a file, which may hold a key's digits without its header. */
export function hideKeyDigits(text: string): string {
  return /^.?\s*["']?[A-Za-z0-9+/]{60,}|PRIVATE KEY-----/m.test(text)
    ? text.replace(/[A-Za-z0-9][A-Za-z0-9+/=]{15,}/g, '[hidden]')
    : text;
}

export function hidePrivateKeys(text: string): string {
  return text.replace(PRIVATE_KEY, (block, header: string, body: string) =>
    /[A-Za-z0-9+/]{60}/.test(body) ? header + body.replace(KEY_DIGITS, '[hidden]') : block,
  );
}

/** Whether a file is itself a private key, under whatever name. `shown` is its text with such keys hidden. */
export function isKeyFile(path: string, text: string, shown = hidePrivateKeys(text)): boolean {
  return shown !== text && !isCode(path) && /^\s*(-----BEGIN|\{)/.test(text);
}

/** The one way to a checkout's source: reading, searching and editing all pass these checks. */
export function openServedFile(path: string, { checkout, syncer }: SourceContext): ServedFile {
  const refusal = refusalOf(path);
  if (refusal) throw new Error(refusal);
  const absolutePath = join(checkout.root, path);
  const stats = syncer.has(path) ? lstatSync(absolutePath, { throwIfNoEntry: false }) : undefined;
  if (!stats) {
    throw new Error(`${path} is not in the checkout, or git ignores it. Find the file with search.`);
  }
  if (!stats.isFile() || realpathSync.native(absolutePath).normalize() !== absolutePath.normalize()) {
    throw new Error(`${path} is refused: it is reached by a symbolic link. Give the file that it points to.`);
  }
  if (stats.size > LIMITS.servedBytes) {
    throw new Error(
      `${path} is over the limit of ${formatBytes(LIMITS.servedBytes)}. Open it with another tool.`,
    );
  }
  const bytes = readFileSync(absolutePath);
  const text = decodeText(bytes);
  if (text === undefined) throw new Error(`${path} is a binary file. Open it with another tool.`);
  const shown = hidePrivateKeys(text);
  if (isKeyFile(path, text, shown)) {
    throw new Error(`${path} is refused: it holds a private key. Open it yourself.`);
  }
  return { absolutePath, bytes, lines: splitLines(shown) };
}

/** A file's lines for a search. One that is binary, too large or secret has none. */
export function readServedLines(path: string, context: SourceContext): string[] {
  try {
    return openServedFile(path, context).lines;
  } catch {
    return [];
  }
}

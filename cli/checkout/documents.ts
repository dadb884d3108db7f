import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { messageOf, SheafError } from '../../worker/core/errors';
import { LIMITS } from '../../worker/core/limits';
import { redact } from '../../worker/core/redact';
import { refuseIfOff } from '../home/off';
import { fileHashOf } from '../parse/file-hash';
import { isWithin, realPath } from '../system/paths';
import { decodeText } from '../system/text';

/**
 * A file's name as a document: its path in the checkout, so that it is the same for every clone. Outside,
 * its whole path, so that two files called notes.md don't replace each other.
 */
export function documentName(root: string, file: string): string {
  const path = join(realPath(dirname(resolve(file))), basename(file));
  const home = realPath(homedir());
  if (isWithin(path, root)) return relative(root, path).replaceAll(sep, '/');
  return (isWithin(path, home) ? join('~', relative(home, path)) : path).replaceAll(sep, '/');
}

function readBytes(file: string): Buffer | undefined {
  try {
    // No character takes more than four bytes.
    return statSync(file).size > LIMITS.documentCharacters * 4 ? undefined : readFileSync(file);
  } catch (error) {
    throw new SheafError('not_found', `Can't read ${file} (${messageOf(error)}). Give the path of a file.`);
  }
}

/** A file as it is uploaded, with its secrets redacted. One among the `synced` paths is tied to its file. */
export function readDocument(
  root: string,
  file: string,
  synced?: Set<string>,
): { name: string; text: string; fileHash?: string } {
  refuseIfOff(dirname(realPath(file)));
  const bytes = readBytes(file);
  const text = bytes && decodeText(bytes);
  if (bytes && (text === undefined || text.startsWith('%PDF-'))) {
    throw new SheafError('invalid', `${file} is not text. Convert it to text or Markdown, and add that.`);
  }
  if (text === undefined || text.length > LIMITS.documentCharacters) {
    throw new SheafError(
      'too_large',
      `${file} is over the limit of ${LIMITS.documentCharacters.toLocaleString('en')} characters. Split it, and add the parts.`,
    );
  }
  if (!text.trim()) throw new SheafError('invalid', `${file} is empty. Add a file that has text.`);
  const name = documentName(root, file);
  return { name, text: redact(text), ...(synced?.has(name) && { fileHash: fileHashOf(text) }) };
}

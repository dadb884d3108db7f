import { editableText } from '../../system/text';

/** Replaces `count` lines from index `at`. */
export interface Splice {
  at: number;
  count: number;
  lines: string[];
}

/**
 * A file's bytes after `splices`, which are in order and don't overlap. Its encoding, its BOM, the end of
 * every other line and the lack of a final newline are kept.
 */
export function spliceBytes(path: string, bytes: Buffer, splices: Splice[]): Buffer {
  const { text, encoding, bytesOf, isLossless } = editableText(bytes);
  if (!isLossless) {
    throw new Error(
      `${path} has bytes that are not valid ${encoding.toUpperCase()}, which an edit would lose. Save it as UTF-8, and read it again.`,
    );
  }
  const isOpenEnded = text !== '' && !text.endsWith('\n');
  const usualEnd = /\r?\n/.exec(text)?.[0] ?? '\n';
  const lines: string[] = (isOpenEnded ? text + usualEnd : text).match(/[^\n]*\n/g) ?? [];

  const parts: string[] = [];
  let next = 0;
  for (const { at, count, lines: added } of splices) {
    const end = /\r?\n$/.exec(lines[at] ?? '')?.[0] ?? usualEnd;
    parts.push(lines.slice(next, at).join(''), added.map((line) => line + end).join(''));
    next = at + count;
  }
  const joined = parts.join('') + lines.slice(next).join('');
  const lastEnd = next < lines.length ? usualEnd : /\r?\n$/.exec(joined)?.[0];
  const edited = bytesOf(isOpenEnded && lastEnd ? joined.slice(0, -lastEnd.length) : joined);
  if (!edited) {
    const name = encoding === 'windows-1252' ? 'Latin-1 (Windows-1252)' : encoding.toUpperCase();
    throw new Error(
      `${path} is in ${name}, which can't hold the new text. Escape it, or convert the file to UTF-8.`,
    );
  }
  return edited;
}

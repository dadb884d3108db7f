import { isUtf8 } from 'node:buffer';

type Encoding = 'utf8' | 'utf16le' | 'utf16be' | 'latin1';

/** Replaces `count` lines from index `at`. */
export interface Splice {
  at: number;
  count: number;
  lines: string[];
}

function encodingOf(bytes: Buffer): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf16be';
  return isUtf8(bytes) ? 'utf8' : 'latin1';
}

function decode(bytes: Buffer, encoding: Encoding): string {
  return encoding === 'utf16be' ? Buffer.from(bytes).swap16().toString('utf16le') : bytes.toString(encoding);
}

function encode(text: string, encoding: Encoding): Buffer {
  return encoding === 'utf16be' ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, encoding);
}

/**
 * A file's bytes after `splices`, which are in order and don't overlap. Its encoding, its BOM, the end of
 * every other line and the lack of a final newline are kept.
 */
export function spliceBytes(path: string, bytes: Buffer, splices: Splice[]): Buffer {
  const encoding = encodingOf(bytes);
  const whole = decode(bytes, encoding);
  const mark = whole.startsWith('\ufeff') ? '\ufeff' : '';
  const text = whole.slice(mark.length);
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
  const edited = mark + (isOpenEnded ? joined.replace(/\r?\n$/, '') : joined);
  if (encoding === 'latin1' && /[\u0100-\uffff]/.test(edited)) {
    throw new Error(
      `${path} is in Latin-1, which can't hold the new text. Escape it, or convert the file to UTF-8.`,
    );
  }
  return encode(edited, encoding);
}

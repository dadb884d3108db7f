import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { messageOf, SheafError } from '../../worker/core/errors';
import { LIMITS } from '../../worker/core/limits';
import { readTranscript, type Transcript } from '../../worker/core/transcripts';
import type { ReadingState } from '../../worker/core/transcripts/format';
import { isOneDocument } from '../../worker/core/transcripts/records';
import { decode, isUtf16 } from '../system/text';

const CHUNK_BYTES = 4 * 1024 * 1024;
const MARK_BYTES = 512;
const NEWLINE = 10;

/** How far a transcript has been read. */
export interface Bookmark {
  offset: number;
  /** A hash of the first bytes and of those before the offset. It tells a grown file from a rewritten one. */
  mark: string;
  state: ReadingState;
}

function readBytes(file: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, start));
}

function readMark(file: number, offset: number): string {
  const length = Math.min(offset, MARK_BYTES);
  return createHash('sha256')
    .update(readBytes(file, 0, length))
    .update(readBytes(file, offset - length, length))
    .digest('hex');
}

/** Line by line, so that one broken line does not garble the rest. */
function decoded(bytes: Buffer): string {
  let text = '';
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    text += decode(bytes.subarray(start, end));
    start = end;
  }
  return text;
}

function isWholeRecord(bytes: Buffer): boolean {
  try {
    return typeof JSON.parse(decoded(bytes).trim()) === 'object';
  } catch {
    return false;
  }
}

/** The next whole lines, and where they end. A last line that is still being written stays unread. */
function readWholeLines(
  file: number,
  offset: number,
  size: number,
  isLive: boolean,
): { text: string; end: number } {
  for (let length = CHUNK_BYTES; length <= LIMITS.transcriptLineBytes; length *= 4) {
    const bytes = readBytes(file, offset, Math.min(length, size - offset));
    const cut = bytes.lastIndexOf(NEWLINE) + 1;
    if (offset + length < size) {
      if (cut > 0) return { text: decoded(bytes.subarray(0, cut)), end: offset + cut };
      continue;
    }
    const taken = isWholeRecord(bytes.subarray(cut)) ? bytes.length : cut;
    return { text: decoded(isLive ? bytes.subarray(0, taken) : bytes), end: offset + taken };
  }
  // The rest of an overlong line is read next, and counted as one bad line.
  return { text: '', end: offset + LIMITS.transcriptLineBytes };
}

/** Neither UTF-16 nor one JSON value can be read from a line in its middle. */
function canBeCut(file: number, size: number): boolean {
  const start = readBytes(file, 0, MARK_BYTES);
  if (isUtf16(start)) return false;
  return size > LIMITS.transcriptLineBytes || !isOneDocument(decode(start));
}

function open(path: string): number {
  try {
    return openSync(path, 'r');
  } catch (error) {
    throw new SheafError(
      'not_found',
      `Can't read ${path} (${messageOf(error)}). Give the path of a transcript.`,
    );
  }
}

/**
 * Reads a transcript from a bookmark, in parts of a few megabytes, each with the bookmark after it. The last
 * part says so, and there is always one. In a file that `isLive`, half a line at the end is no fault.
 */
export async function* readParts(
  path: string,
  from: Bookmark | undefined,
  isLive: boolean,
): AsyncGenerator<Transcript & { bookmark: Bookmark; isLast: boolean }> {
  const file = open(path);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile() || !canBeCut(file, stats.size)) {
      const state = {};
      const bytes = readFileSync(file);
      const whole = await readTranscript(decode(bytes), state);
      yield { ...whole, bookmark: { offset: 0, mark: '', state }, isLast: true };
      return;
    }
    const hasGrown = from && from.offset <= stats.size && from.mark === readMark(file, from.offset);
    const state = hasGrown ? { ...from.state } : {};
    let offset = hasGrown ? from.offset : 0;
    for (let isLast = false; !isLast; ) {
      const { text, end } = readWholeLines(file, offset, stats.size, isLive);
      isLast = end === offset || end === stats.size || stats.size - offset <= CHUNK_BYTES;
      offset = end;
      const part = await readTranscript(text, state);
      yield { ...part, bookmark: { offset, mark: readMark(file, offset), state: { ...state } }, isLast };
    }
  } finally {
    closeSync(file);
  }
}

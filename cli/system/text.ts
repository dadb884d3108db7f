// The one place where the bytes of users' files become text, and text becomes their bytes again.
import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { windows1252fromString } from '@exodus/bytes/single-byte.js';
import { utf8fromString } from '@exodus/bytes/utf8.js';
import { utf16fromString } from '@exodus/bytes/utf16.js';

/** Each one throws at a character that its encoding can't hold. */
const ENCODERS = {
  'utf-8': utf8fromString,
  'utf-16le': (text: string) => utf16fromString(text, 'uint8-le'),
  'utf-16be': (text: string) => utf16fromString(text, 'uint8-be'),
  'windows-1252': windows1252fromString,
};

export type Encoding = keyof typeof ENCODERS;

/** Git looks this far for a NUL, to tell a binary file. */
const SNIFFED_BYTES = 8000;

/** Nothing is guessed, since statistical detectors misread some valid UTF-8 and some short Latin-1. */
function encodingOf(bytes: Uint8Array): Encoding {
  return getBOMEncoding(bytes) ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252');
}

/** The text of any bytes, without its BOM. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, encodingOf(bytes));
}

export function isUtf16(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes)?.startsWith('utf-16') ?? false;
}

/** A source file or a log may hold a few NULs. What is otherwise valid UTF-8 with no control bytes is still text. */
function isBinary(bytes: Uint8Array): boolean {
  const start = bytes.subarray(0, SNIFFED_BYTES);
  if (isUtf16(bytes) || !start.includes(0)) return false;
  if (!isUtf8(bytes)) return true;
  const rest = start.filter((byte) => byte !== 0);
  return rest.length <= start.length * 0.9 || rest.some((byte) => byte < 0x09);
}

/** A file's text with LF line ends. Nothing for a binary file. */
export function decodeText(bytes: Uint8Array): string | undefined {
  return isBinary(bytes) ? undefined : decode(bytes).replaceAll('\r\n', '\n');
}

/** The text of a stream of UTF-8, or of UTF-16 with a BOM. It throws at bytes that are neither. */
export async function* decodeStream(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8', { fatal: true, ignoreBOM: false });
    yield decoder.decode(chunk, { stream: true });
  }
}

/** Nothing if the encoding can't hold the text. */
export function encode(text: string, encoding: Encoding): Buffer | undefined {
  try {
    return Buffer.from(ENCODERS[encoding](text));
  } catch {
    return undefined;
  }
}

/** A file's text, and the way back to bytes in its encoding and with its BOM. */
export interface EditableText {
  text: string;
  encoding: Encoding;
  /** Nothing if the encoding can't hold the text. */
  bytesOf(text: string): Buffer | undefined;
  /** Whether `text` gives the same bytes again. If not, saving would change more than was edited. */
  isLossless: boolean;
}

export function editableText(bytes: Uint8Array): EditableText {
  const [text, encoding] = [decode(bytes), encodingOf(bytes)];
  const mark = getBOMEncoding(bytes) ? '\ufeff' : '';
  const bytesOf = (edited: string): Buffer | undefined => encode(mark + edited, encoding);
  return { text, encoding, bytesOf, isLossless: bytesOf(text)?.equals(bytes) ?? false };
}

import { Buffer } from 'node:buffer';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SMALLEST_BYTES = 16_384;
/** How far from a string its key, and the type of its block, are looked for. */
const NEARBY_BYTES = 100;

const FILE_KEY = /"(file_)?data"\s*:\s*"$/;
const URL_KEY = /"(image_)?url"\s*:\s*"$/;

/** A JSON body whose images and other encoded files are set aside. */
export interface Detached {
  /** The body, with a short mark in place of each file. */
  rest: Uint8Array;
  /** An edited text of `rest`, with the files put back at the marks that it still has. */
  attach(text: string): Blob | string;
}

function isAttachment(bytes: Uint8Array, start: number, end: number): boolean {
  if (bytes[end - 1] === BACKSLASH) return false;
  const textAt = (from: number, to: number): string => new TextDecoder().decode(bytes.subarray(from, to));
  const before = textAt(Math.max(start - NEARBY_BYTES, 0), start);
  if (URL_KEY.test(before)) return textAt(start, start + 5) === 'data:';
  // Redacted thinking is under `data` too, and a thread is recognised by it.
  const around = before + textAt(end, end + NEARBY_BYTES);
  return FILE_KEY.test(before) && !around.includes('"redacted_thinking"');
}

function* attachmentsIn(bytes: Uint8Array): Generator<[start: number, end: number]> {
  for (let quote = bytes.indexOf(QUOTE); quote >= 0; ) {
    const furthest = bytes.lastIndexOf(QUOTE, quote + SMALLEST_BYTES);
    const next = furthest > quote ? furthest : bytes.indexOf(QUOTE, quote + 1);
    if (furthest === quote && next >= 0 && isAttachment(bytes, quote + 1, next)) yield [quote + 1, next];
    quote = next;
  }
}

/**
 * Files are nearly all of a large request, and Sheaf reads none of them. Decoded, parsed and rewritten with the
 * words, each would be held several times over until the answer ends, in an isolate of 128 MB.
 */
export function detach(body: Uint8Array): Detached {
  const spans = [...attachmentsIn(body)];
  if (spans.length === 0) return { rest: body, attach: (text) => text };

  const mark = crypto.randomUUID();
  const pieces = spans.flatMap(([start], index) => [
    body.subarray(spans[index - 1]?.[1] ?? 0, start),
    new TextEncoder().encode(`${mark}${index}${mark}`),
  ]);
  pieces.push(body.subarray(spans.at(-1)?.[1]));
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const files = spans.map(([start, end]) => body.subarray(start, end));
  return {
    rest: Buffer.concat(pieces, size),
    attach: (text) =>
      new Blob(
        text.split(mark).map((part, at) => (at % 2 === 0 ? part : (files[Number(part)] as Uint8Array))),
      ),
  };
}

import { Buffer } from 'node:buffer';
import * as zlib from 'node:zlib';
import { SheafError } from '../core/errors';
import { formatBytes } from '../core/limits';

type Decompress = (bytes: Uint8Array, options: { maxOutputLength: number }) => Uint8Array;

const DECOMPRESSORS = new Map<string, Decompress>([
  ['gzip', zlib.gunzipSync],
  ['deflate', zlib.inflateSync],
  ['br', zlib.brotliDecompressSync],
  ['zstd', zlib.zstdDecompressSync],
]);

function tooLarge(what: string, limit: number): SheafError {
  return new SheafError(
    'too_large',
    `The ${what} is over this route's limit of ${formatBytes(limit)}. Send it in smaller parts.`,
  );
}

/** The body as it was sent, refused as soon as it is known to pass `limit` bytes. */
export async function bodyBytes(request: Request, limit: number): Promise<Uint8Array> {
  const declared = Number(request.headers.get('content-length'));
  if (declared > limit) throw tooLarge('body', limit);
  // HTTP holds a body to its declared length, and the runtime reads it much faster than a loop can.
  if (declared > 0) return request.bytes();
  const chunks: Uint8Array[] = [];
  let size = 0;
  // What is left of a refused body has to be drained, so it must not be cancelled.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.byteLength;
    if (size > limit) throw tooLarge('body', limit);
    chunks.push(chunk);
  }
  return chunks.length === 1 ? (chunks[0] as Uint8Array) : Buffer.concat(chunks, size);
}

/** Undoes a Content-Encoding, and stops as soon as the result passes `limit` bytes. */
export function decompressed(bytes: Uint8Array, encoding: string | null, limit: number): Uint8Array {
  const name = encoding?.trim().toLowerCase() || 'identity';
  if (name === 'identity') return bytes;
  const decompress = DECOMPRESSORS.get(name);
  if (!decompress) {
    throw new SheafError(
      'invalid',
      `Sheaf can't read that Content-Encoding. Use ${[...DECOMPRESSORS.keys()].join(', ')} or none.`,
    );
  }
  try {
    return decompress(bytes, { maxOutputLength: limit });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge('decompressed body', limit);
    throw new SheafError('invalid', `The body is not valid ${name}. Check its Content-Encoding.`);
  }
}

/** The body as text. `limit` holds both before and after it is decompressed. */
export async function bodyText(request: Request, limit: number): Promise<string> {
  const sent = await bodyBytes(request, limit);
  return new TextDecoder().decode(decompressed(sent, request.headers.get('content-encoding'), limit));
}

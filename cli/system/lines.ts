import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf, SheafError } from '../../worker/core/errors';
import { formatBytes, LIMITS } from '../../worker/core/limits';
import { decodeStream } from './text';

function openBytes(path: string): Readable {
  const magic = Buffer.alloc(2);
  const file = openSync(path, 'r');
  try {
    readSync(file, magic);
  } finally {
    closeSync(file);
  }
  const stream = createReadStream(path);
  return magic.equals(Buffer.of(0x1f, 0x8b)) ? pipeline(stream, createGunzip(), () => {}) : stream;
}

async function* readTexts(path: string): AsyncGenerator<string> {
  try {
    yield* decodeStream(openBytes(path));
  } catch (error) {
    throw new SheafError(
      'invalid',
      `Can't read ${path} (${messageOf(error)}). Give a file from \`sheaf export memory\`, or a backup.`,
    );
  }
}

/** The lines of a file of any size, gzipped or not. Node's readline would also break at U+2028, inside a string. */
export async function* readLines(path: string): AsyncGenerator<string> {
  let partial = '';
  for await (const text of readTexts(path)) {
    const lines = text.split(/\r?\n/);
    lines[0] = partial + lines[0];
    partial = lines.pop() as string;
    yield* lines;
    if (partial.length > LIMITS.uploadBytes) {
      throw new SheafError(
        'too_large',
        `A line of ${path} is over the limit of ${formatBytes(LIMITS.uploadBytes)}. Check that it is an export.`,
      );
    }
  }
  if (partial) yield partial;
}

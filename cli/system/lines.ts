import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf, SheafError } from '../../worker/core/errors';
import { formatBytes, LIMITS } from '../../worker/core/limits';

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

/** PowerShell's `>` writes UTF-16. */
function encodingOf([first, second]: Buffer): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

async function* readTexts(path: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  try {
    for await (const chunk of openBytes(path)) {
      decoder ??= new TextDecoder(encodingOf(chunk), { fatal: true, ignoreBOM: false });
      yield decoder.decode(chunk, { stream: true });
    }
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

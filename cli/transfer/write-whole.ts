import { createWriteStream, renameSync, rmSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';

/** An export that fails half way must not replace an earlier one. */
export async function writeWhole(path: string, lines: AsyncIterable<string>): Promise<void> {
  const draft = `${path}.${process.pid}`;
  try {
    await pipeline(lines, createWriteStream(draft, { mode: 0o600 }));
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

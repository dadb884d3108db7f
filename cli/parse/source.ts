import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { extname, join } from 'node:path';
import { languageOfPath } from '../../worker/core/file-languages';
import { LIMITS } from '../../worker/core/limits';
import { embeddedKeyOf } from './embedded';
import { manifestFormatOf } from './manifests';
import { outlineFormatOf } from './outlines';
import { EXTRACTOR_VERSION } from './version';

/** Enough of a huge file to tell text from binary. */
const HEAD_BYTES = 8000;

/** A file's content. Past the limit on size, `bytes` is only its start. */
export interface FileContent {
  bytes: Buffer;
  size: number;
}

/** Reads a file of the checkout. It never follows a symbolic link, and never waits on a pipe. */
export function readSource(root: string, path: string): FileContent {
  const file = openSync(join(root, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(file);
    const isHuge = size > LIMITS.sourceBytes;
    const buffer = Buffer.allocUnsafe(isHuge ? HEAD_BYTES : size);
    let filled = 0;
    for (let count = 1; count > 0 && filled < buffer.length; filled += count) {
      count = readSync(file, buffer, filled, buffer.length - filled, filled);
    }
    return { bytes: buffer.subarray(0, filled), size: isHuge ? size : filled };
  } finally {
    closeSync(file);
  }
}

/** Names a file's facts. It covers all that they depend on, and nothing else, so a moved file keeps its key. */
export function keyOf(path: string, { bytes, size }: FileContent): string {
  return createHash('sha256')
    .update(
      `${EXTRACTOR_VERSION} ${languageOfPath(path)} ${outlineFormatOf(path)?.name} ${manifestFormatOf(path)?.name} ${embeddedKeyOf(path)} ${extname(path)} ${size} `,
    )
    .update(bytes)
    .digest('hex')
    .slice(0, 24);
}

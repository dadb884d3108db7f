import { SheafError } from '../../../worker/core/errors';
import { splitLines } from '../../../worker/core/lines';
import { refusalOf } from '../../../worker/core/served-paths';
import { usageOf } from '../../../worker/core/word-search';
import { decodeText } from '../../system/text';
import type { Checkout } from '../checkout';
import { listCommitFiles, readBlobBatches } from '../history';
import { admits } from '../walk';
import { hidePrivateKeys } from './served-file';

/** What the server names a commit by must not reach git as an option. */
export function requireHash(commit: string): string {
  if (/^[0-9a-f]{40,64}$/.test(commit)) return commit;
  throw new SheafError('invalid', 'A commit must be given by its whole hash.');
}

/** Whether the link may show a path as it is in a commit. */
export function servesCommitted(checkout: Checkout): (path: string) => boolean {
  const isAdmitted = admits(checkout);
  return (path) => !refusalOf(path) && isAdmitted(path);
}

interface Committed {
  isAsCheckedOut(path: string): boolean;
  /** The source files that differ in the working tree and hold one of the words. */
  lines: Map<string, string[]>;
}

export async function readCommitted(commit: string, words: string[], checkout: Checkout): Promise<Committed> {
  const { blobs, changed } = await listCommitFiles(checkout.root, requireHash(commit));
  const differing = new Set(changed);
  const isServed = servesCommitted(checkout);
  const wanted = [...blobs].filter(([path]) => differing.has(path) && usageOf(path) && isServed(path));
  const lines = new Map<string, string[]>();
  for await (const { contents } of readBlobBatches(checkout.root, wanted)) {
    for (const [path, bytes] of contents) {
      const text = decodeText(bytes) ?? '';
      if (words.some((word) => text.includes(word))) lines.set(path, splitLines(hidePrivateKeys(text)));
    }
  }
  return { lines, isAsCheckedOut: (path) => blobs.has(path) && !differing.has(path) };
}

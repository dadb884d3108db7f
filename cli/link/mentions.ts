import type { Mention } from '../../worker/core/link';
import { mentionsIn } from '../../worker/core/word-terms';
import type { SourceContext } from '../checkout/source/context';
import { openServedFile } from '../checkout/source/served-file';

function readServedLines(path: string, context: SourceContext): string[] {
  try {
    return openServedFile(path, context).lines;
  } catch {
    // A file can rank by its path alone, and be binary, secret or too large.
    return [];
  }
}

/** The lines of a file on which each search term stands. */
export function findMentions(path: string, terms: string[], context: SourceContext): Mention[] {
  return mentionsIn(readServedLines(path, context), terms);
}

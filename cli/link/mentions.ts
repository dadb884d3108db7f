import type { Mention } from '../../worker/core/link';
import type { SourceContext } from '../checkout/source/context';
import { openServedFile } from '../checkout/source/served-file';
import { termsOfWords } from '../parse/search-terms';

/** Far more than ranking needs, and it bounds the reply for a huge file. */
const MOST_MENTIONS = 3000;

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
  const wanted = new Set(terms);
  return readServedLines(path, context)
    .flatMap((line, index) =>
      termsOfWords(line).flatMap((term): Mention[] => (wanted.has(term) ? [[index + 1, term]] : [])),
    )
    .slice(0, MOST_MENTIONS);
}

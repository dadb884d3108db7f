import type { Mention } from '../../worker/core/link';
import { mentionsIn } from '../../worker/core/word-terms';
import type { SourceContext } from '../checkout/source/context';
import { readServedLines } from '../checkout/source/served-file';

/** The lines of a file on which each search term stands. */
export function findMentions(path: string, terms: string[], context: SourceContext): Mention[] {
  return mentionsIn(readServedLines(path, context), terms);
}

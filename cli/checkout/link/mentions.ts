import type { Mention } from '../../../worker/core/link';
import { termsOfWords } from '../../parse/search-terms';

/** Far more than ranking needs, and it bounds the reply for a huge file. */
const MOST_MENTIONS = 3000;

/** The lines of a text on which each search term stands. */
export function mentionsOf(text: string, terms: string[]): Mention[] {
  const wanted = new Set(terms);
  return text
    .split('\n')
    .flatMap((line, index) =>
      termsOfWords(line).flatMap((term): Mention[] => (wanted.has(term) ? [[index + 1, term]] : [])),
    )
    .slice(0, MOST_MENTIONS);
}

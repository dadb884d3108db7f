import type { Mention } from './link';
import { termsOf } from './terms';

/** Far more than ranking needs, and it bounds the reply for a huge file. */
const MOST_MENTIONS = 10_000;

export const WORD = /[\w\u00c0-\uffff]{2,}/g;
const MOST_REMEMBERED_WORDS = 100_000;
const termsByWord = new Map<string, string[]>();

export function termsOfWord(word: string): string[] {
  let terms = termsByWord.get(word);
  if (!terms) {
    if (termsByWord.size > MOST_REMEMBERED_WORDS) termsByWord.clear();
    // The copy keeps the key from holding its whole file in memory.
    const copy = ` ${word}`.slice(1);
    terms = termsOf(copy);
    termsByWord.set(copy, terms);
  }
  return terms;
}

/** The terms of a text, as `termsOf` gives them. Code repeats its words, so each is worked out once. */
function termsOfWords(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap(termsOfWord);
}

/** The lines on which each search term stands. */
export function mentionsIn(lines: string[], terms: string[]): Mention[] {
  const wanted = new Set(terms);
  return lines
    .flatMap((line, index) =>
      termsOfWords(line).flatMap((term): Mention[] => (wanted.has(term) ? [[index + 1, term]] : [])),
    )
    .slice(0, MOST_MENTIONS);
}

import type { Mention } from './link';
import { termsOf } from './terms';

/** Far more than ranking needs, and it bounds the reply for a huge file. */
const MOST_MENTIONS = 10_000;

export const WORD = /[\w\u00c0-\uffff]{2,}/g;
const MOST_REMEMBERED_WORDS = 100_000;
const termsByWord = new Map<string, string[]>();

/** As `termsOf` gives them. Code repeats its words, so each is worked out once. */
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

/** The lines on which each search term stands. */
export function mentionsIn(lines: string[], terms: string[]): Mention[] {
  const wanted = new Set(terms);
  const mentions: Mention[] = [];
  for (const [index, line] of lines.entries()) {
    for (const word of line.match(WORD) ?? []) {
      for (const term of termsOfWord(word)) if (wanted.has(term)) mentions.push([index + 1, term]);
    }
    if (mentions.length >= MOST_MENTIONS) break;
  }
  return mentions.slice(0, MOST_MENTIONS);
}

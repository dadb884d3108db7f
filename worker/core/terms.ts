import { stemmer } from 'stemmer';
import { BASE_FORMS } from './irregular-words';

const LONGEST_TERM = 64;
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
const RUN = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}_])+`, 'gu');
const WORD_BOUNDARY = /_+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;
// The same for ASCII, which is nearly all code. Unicode's classes are slow to compile and to match.
const ASCII_RUN = /\w+/g;
const ASCII_WORD_BOUNDARY = /_+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/;

const STOP_WORDS = new Set(
  `a about an and any are as at be been but by can could did do does for from had has have he her him his how
   i if in into is it its me my of on or our s she should so t than that the their them then there these they
   this to us was we were what when where which who why will with would you your`.split(/\s+/),
);

const NOT_ASCII = /[\u0080-\uffff]/;
const LATIN_ACCENTS = /(?<=[a-z])\p{M}+/giu;

/** One spelling for full-width and ligature forms, and for Latin letters with and without accents. */
function folded(text: string): string {
  return text.normalize('NFKD').replace(LATIN_ACCENTS, '').normalize('NFC');
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/**
 * The search terms of a text, in order and with repeats. An identifier gives its words and itself.
 * Scripts without spaces give overlapping pairs of characters.
 */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  const isAscii = !NOT_ASCII.test(text);
  const runs = isAscii ? (text.match(ASCII_RUN) ?? []).map((run) => [run]) : folded(text).matchAll(RUN);
  for (const [run = '', unspaced] of runs) {
    if (unspaced) {
      for (const pair of pairsOf(run)) terms.push(pair);
      continue;
    }
    if (run.length > LONGEST_TERM) continue;
    const words = run.split(isAscii ? ASCII_WORD_BOUNDARY : WORD_BOUNDARY).filter(Boolean);
    if (words.length > 1) words.push(words.join(''));
    for (const word of words) {
      const lower = word.toLowerCase();
      if (!STOP_WORDS.has(lower)) terms.push(stemmer(BASE_FORMS.get(lower) ?? lower));
    }
  }
  return terms;
}

import { EXPLANATION, FILLER } from './cues';

/** One sentence or list item of a turn, without its Markdown. */
export interface Sentence {
  text: string;
  /** Its place among its turn's sentences. */
  place: number;
  isListed: boolean;
  /** The heading or lead-in that it stands under. */
  under: string;
}

const LONGEST_LINE = 4000;
const BULLET = /^\s{0,12}(?:[-*+•]|\d{1,3}[.)])\s+/;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc|Mr|Ms|Dr)\.)(?<=[.!?]["')]?)\s+(?=[^\p{Ll}])|(?<=[。！？])/u;

function plain(line: string): string {
  return line
    .replace(BULLET, '')
    .replace(/^[#>\s]+|\*\*|\p{Extended_Pictographic}\uFE0F?|[✓✗]/gu, '')
    .replace(/\[([^[\]]{1,200})\]\([^()\s]{1,500}\)/g, '$1')
    .replace(/\s+/g, ' ')
    .trim();
}

/** A line's sentences. One that only gives the reason for the last stays with it. */
function statementsOf(line: string): string[] {
  const statements: string[] = [];
  let canGrow = false;
  for (const part of line.split(SENTENCE_END)) {
    const sentence = part.replace(FILLER, '');
    if (!sentence) continue;
    const explains: boolean = canGrow && EXPLANATION.test(sentence);
    statements.push(explains ? `${statements.pop()} ${sentence}` : sentence);
    canGrow = !explains && !sentence.endsWith('?');
  }
  return statements;
}

/** The prose of a turn. Code blocks and tables are left out: a line of either means nothing alone. */
export function sentencesOf(said: string): Sentence[] {
  const sentences: Sentence[] = [];
  let inCode = false;
  let under = '';
  for (const whole of said.split('\n')) {
    const line = whole.slice(0, LONGEST_LINE);
    const isFence = /^\s*(?:```|~~~)/.test(line);
    if (isFence) inCode = !inCode;
    if (isFence || inCode || /^\s*(?:\||[-=_*]{3,}\s*$)/.test(line)) continue;
    const words = plain(line);
    if (!words) continue;
    const isListed = BULLET.test(line);
    if (/^#|^\*\*[^*]+\*\*:?\s*$/.test(line)) {
      under = words;
      continue;
    }
    for (const text of statementsOf(words))
      sentences.push({ text, place: sentences.length, isListed, under });
    if (!isListed && words.endsWith(':')) under = words;
  }
  return sentences;
}

/** About 300 tokens: what a small embedder reads whole, and several fit in a reply. */
export const LONGEST_PIECE = 1200;

/** Where to cut, the best first. */
const BREAKS = ['\n\n', '\n', '. ', '。', ' '];

function cutOf(window: string): number {
  for (const mark of BREAKS) {
    const at = window.lastIndexOf(mark);
    if (at > LONGEST_PIECE / 3) return at + mark.length;
  }
  return /[\ud800-\udbff]$/.test(window) ? window.length - 1 : window.length;
}

/** Splits a long turn between paragraphs, else lines, sentences or words. Only white space is lost. */
export function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length; ) {
    const window = text.slice(start, start + LONGEST_PIECE);
    const length = start + LONGEST_PIECE < text.length ? cutOf(window) : window.length;
    pieces.push(window.slice(0, length).trim());
    start += length;
  }
  return pieces.filter(Boolean);
}

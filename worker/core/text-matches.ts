// What a text search makes of the lines that it found, whether over a link or in stored source.

import type { TextMatch, TextMatches, TextQuery } from './source';

const SHOWN_CHARACTERS = 140;

/** A line that matches, and the index in it at which the match starts. */
export type LineHit = [line: number, at: number];

export function spansLines({ pattern, isRegex }: Pick<TextQuery, 'pattern' | 'isRegex'>): boolean {
  return isRegex ? /\n|(?<!\\)\\n/.test(pattern) : pattern.includes('\n');
}

/** A short line whole, and of a long one the part around the index `at`. */
export function around(line: string, at: number): string {
  if (line.trim().length <= SHOWN_CHARACTERS) return line.trim();
  const start = Math.max(at - SHOWN_CHARACTERS / 4, 0);
  const part = line.slice(start, start + SHOWN_CHARACTERS).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  const before = line.slice(0, start).trim() === '' ? '' : '…';
  return `${before}${part.trim()}${start + SHOWN_CHARACTERS < line.length ? '…' : ''}`;
}

/** One file's matches. */
export function matchesAt(path: string, lines: string[], hits: LineHit[], query: TextQuery): TextMatch[] {
  return hits
    .slice(0, query.most)
    .map(([line, at]) => ({ path, line, text: around(lines[line - 1] ?? '', at) }));
}

/** The answer, from the matches of the best files and the count of every file. */
export function shareRoom(
  found: TextMatch[][],
  files: Map<string, number>,
  { most }: TextQuery,
): TextMatches {
  // One file full of matches must leave room for the others.
  const isCrowded = files.size > 1 && found.flat().length > most;
  const matches = found.flatMap((inFile) => inFile.slice(0, most / (isCrowded ? 4 : 1)));
  return { matches: matches.slice(0, most), files: [...files] };
}

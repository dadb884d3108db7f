// What goes over a link when a query needs source. Lines count from 1, and ranges include both ends.

export interface LineRange {
  path: string;
  start: number;
  end: number;
}

/** The lines of a range, up to the end of the file and a limit on their size. */
export interface SourceLines {
  lines: string[];
  /** The last line of the range that the file has. */
  end: number;
  /** One for each line, where editing is on. */
  anchors?: string[];
  /** Anchors that cost fewer tokens, and hold only while the link remembers them. */
  shortAnchors?: string[];
  /** Whether the session was shown these lines, as they are now. */
  seen?: boolean;
}

export type SourceReply = SourceLines | { refused: string };

export interface TextQuery {
  pattern: string;
  isRegex: boolean;
  glob?: string;
  /** Files near this one come first. */
  near?: string;
  /** How many matching lines to return. All are counted. */
  most: number;
}

export interface TextMatch {
  path: string;
  line: number;
  /** The line, or the part of a long one around the match. */
  text: string;
}

export interface TextMatches {
  matches: TextMatch[];
  /** Every file with a match and its number of matching lines, best first. */
  files: [path: string, count: number][];
  /** How many files were not searched, because they are too large for stored source. */
  oversized?: number;
}

export interface LineEdit {
  path: string;
  /** Absent for a new file. */
  start?: string;
  end?: string;
  text: string;
  insert?: 'before' | 'after';
}

export interface EditedFile {
  path: string;
  /** The new lines of each edit with one line on either side, as `read` shows them. */
  regions: string[][];
  /** How many lines the file grew by. */
  growth: number;
  isNew?: true;
  /** Only those that the file did not have before. */
  syntaxErrors: { line: number; message: string }[];
}

/** A line of source in any tool's text. A tab costs no more than a space, and leaves the indentation plain. */
export function numberedLine(line: number, text: string, anchor?: string): string {
  if (anchor) return `${line}:${anchor}|${text}`;
  return text === '' ? `${line}` : `${line}\t${text}`;
}

/** Lines that follow one another from line `start`, as a reply's text shows them. */
export function numberedLines(start: number, source: Omit<SourceLines, 'end'>): string[] {
  const anchors = source.shortAnchors ?? source.anchors;
  return source.lines.map((text, at) => numberedLine(start + at, text, anchors?.[at]));
}

/** The same lines as a reply's data holds them: bare, unless editing is on. */
export function dataLines(start: number, { lines, anchors }: Omit<SourceLines, 'end'>): string[] {
  return anchors ? numberedLines(start, { lines, anchors }) : lines;
}

export function withoutNumber(numbered: string): string {
  return numbered.replace(/^\d+(:\w{3}\||\t|$)/, '');
}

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
}

export interface LineEdit {
  path: string;
  start: string;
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
  /** Only those that the file did not have before. */
  syntaxErrors: { line: number; message: string }[];
}

/** A line as it is shown where editing is on. */
export function anchoredLine(line: number, anchor: string, text: string): string {
  return `${line}:${anchor}|${text}`;
}

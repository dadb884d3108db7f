import type { CodeSymbol } from '../graph/graph';

/** A name at a line of a file. */
export interface Place {
  name: string;
  path: string;
  /** 0 for the file as a whole. */
  line: number;
  /** The last line, where the place is a range. */
  end?: number;
  kind?: string;
  /** Shown after the name. */
  note?: string;
  source?: string[];
  /** The source with its line numbers, which is shown under the name. */
  numbered?: string[];
  /** Whether its line is in the source of an earlier place, whose row it then shares. */
  isShownAbove?: boolean;
}

export interface Section {
  /** Shown with the total, as `title (12):`. */
  title?: string;
  /** Best first. */
  places: Place[];
  /** How many there are, where `places` holds only the first. */
  total?: number;
}

/** What `search` and `graph` return: sections of places, between lines of plain text. */
export type Answer = (Section | string)[];

export function placeOf({ qualifiedName, path, line, kind }: CodeSymbol): Place {
  return { name: qualifiedName, path, line, kind };
}

export function placesIn(answer: Answer): Place[] {
  return answer.flatMap((part) => (typeof part === 'string' ? [] : part.places));
}

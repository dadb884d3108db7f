import type { CodeSymbol } from '../../graph/graph';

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
  /** Shown on lines of their own, under the name. */
  source?: string[];
}

export function placeOf({ qualifiedName, path, line, kind }: CodeSymbol): Place {
  return { name: qualifiedName, path, line, kind };
}

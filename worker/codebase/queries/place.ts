import type { CodeSymbol } from '../../graph/graph';

/** A name at a line of a file. */
export interface Place {
  name: string;
  path: string;
  line: number;
  kind?: string;
}

export function placeOf({ qualifiedName, path, line, kind }: CodeSymbol): Place {
  return { name: qualifiedName, path, line, kind };
}

import type { Facts } from '../core/facts';

export { indexedNames } from './names';

/** The one way that the graph reads facts. It is synchronous, and loads a file only when asked. */
export interface Snapshot {
  paths(): Iterable<string>;
  has(path: string): boolean;
  facts(path: string): Facts | undefined;
  /** Files that may define `name`, in any letter case. */
  defining(name: string): string[];
  /** Files that may call, mention or import `name`. */
  using(name: string): string[];
  /** Files whose identifiers or comments hold a search term, as `termsOf` gives it. */
  holding(term: string): TermHolder[];
}

export interface TermHolder {
  path: string;
  count: number;
  /** The size of the file. */
  tokens: number;
}

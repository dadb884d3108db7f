import type { Facts } from '../core/facts';

/** The one way that the graph reads facts. It is synchronous, and loads a file only when asked. */
export interface Snapshot {
  paths(): Iterable<string>;
  has(path: string): boolean;
  facts(path: string): Facts | undefined;
  /** Files that may define `name`, in any letter case. */
  defining(name: string): string[];
  /** Files that may call or import `name`, in any letter case. */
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

/** The names under which a snapshot must index a file. */
export function indexedNames(facts: Facts): { defined: string[]; used: string[] } {
  const used = [...facts.calls.map(([, name]) => name), ...facts.imports.map(({ name }) => name)];
  return { defined: [...new Set(facts.definitions.map(({ name }) => name))], used: [...new Set(used)] };
}

import { termsOf } from '../core/terms';

/** Between two lines or sentences. */
export const STATEMENT_END = /\n|(?<=[.!?])\s|(?<=[。！？])/;

export function termSetOf(text: string): Set<string> {
  return new Set(termsOf(text));
}

export function countShared(left: Set<string>, right: Set<string>): number {
  return [...left].filter((term) => right.has(term)).length;
}

/** Each sentence or line of a text, as a set of terms. */
export function statementsOf(text: string): Set<string>[] {
  return text.split(STATEMENT_END).map(termSetOf);
}

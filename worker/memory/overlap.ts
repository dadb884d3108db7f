import { termsOf } from '../core/terms';

export function termSetOf(text: string): Set<string> {
  return new Set(termsOf(text));
}

export function countShared(left: Set<string>, right: Set<string>): number {
  return [...left].filter((term) => right.has(term)).length;
}

/** Each sentence or line of a text, as a set of terms. */
export function statementsOf(text: string): Set<string>[] {
  return text.split(/\n|(?<=[.!?])\s|(?<=[。！？])/).map(termSetOf);
}

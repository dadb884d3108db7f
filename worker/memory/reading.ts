import type { Memory } from '../core/memory';
import type { Scope } from '../scope';
import type { Reach } from './database';
import type { Reader } from './records';

/** What a caller may read, and what is worth telling them about it. */
export interface Reading {
  reach: Reach;
  reader: Reader;
  /** A few words on some of these memories, by id. */
  remarksOn(memories: Memory[]): Promise<Map<string, string>>;
}

export async function readingOf(scope: Scope): Promise<Reading> {
  return { reach: scope, reader: { person: scope.person }, remarksOn: async () => new Map() };
}

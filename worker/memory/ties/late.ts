import type { Scope } from '../../access/scope';
import { listMemories, memoriesById } from '../store/read';
import { amendMemory } from '../store/write';
import { indexTies, tiesFor } from './tie';

/** Each costs three requests, and one alarm may make only so many. */
const MOST_OF_A_KIND = 150;

/** Ties the latest notes and summaries that were saved before the project had any code. */
export async function tieUntied(scope: Scope): Promise<void> {
  const tied: string[] = [];
  for (const kind of ['note', 'summary'] as const) {
    for (const memory of await listMemories(scope, { kind, limit: MOST_OF_A_KIND })) {
      const ties = memory.ties.length > 0 ? undefined : await tiesFor(scope, memory);
      if (ties?.length) await amendMemory(scope, memory.id, { ties });
      tied.push(memory.id);
    }
  }
  // Read again, because some may have been replaced or forgotten meanwhile.
  await indexTies(scope, await memoriesById(scope, tied));
}

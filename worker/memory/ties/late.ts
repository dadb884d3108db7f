import type { Reach } from '../../platform/postgres';
import { listMemories, memoriesById } from '../store/read';
import { amendMemory } from '../store/write';
import { findTies, indexTies } from './tie';

/** Each costs three requests, and one alarm may make only so many. */
const MOST_OF_A_KIND = 150;

/** Ties the latest notes and summaries that were saved before the project had any code. */
export async function tieUntied(reach: Reach): Promise<void> {
  const tied: string[] = [];
  for (const kind of ['note', 'summary'] as const) {
    for (const memory of await listMemories(reach, { kind, limit: MOST_OF_A_KIND })) {
      const ties = memory.ties.length > 0 ? undefined : await findTies(reach, memory);
      if (ties?.length) await amendMemory(reach, memory.id, { ties });
      tied.push(memory.id);
    }
  }
  // Read again, because some may have been replaced or forgotten meanwhile.
  await indexTies(reach, await memoriesById(reach, tied));
}

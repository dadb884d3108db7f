import type { Source } from '../core/ledger';
import type { Memory } from '../core/memory';
import { listDocuments } from '../memory/documents/documents';
import { widenForReading } from '../memory/reading';
import { sessionTokens } from '../memory/store/read';
import { logFailure } from '../platform/log';
import type { Reach } from '../platform/postgres';

/**
 * The raw sessions and the documents that memories stand for. The reader's own session is none of them, and
 * a session counts only what was said in it: its tool output was never stored.
 */
export async function weighSources(reach: Reach, memories: Memory[]): Promise<Source[]> {
  const sessions = new Set(
    memories.flatMap(({ session }) => (session && session !== reach.session ? session : [])),
  );
  const names = new Set(memories.flatMap(({ document }) => document ?? []));
  try {
    const [sizes, documents] = await Promise.all([
      sessions.size > 0 ? sessionTokens(await widenForReading(reach), [...sessions]) : {},
      names.size > 0 ? listDocuments(reach) : [],
    ]);
    return [
      ...Object.entries<number>(sizes).map(([session, tokens]) => ({ key: `session ${session}`, tokens })),
      ...documents
        .filter(({ name }) => names.has(name))
        .map(({ name, tokens }) => ({ key: `document ${name}`, tokens })),
    ];
  } catch (error) {
    logFailure('ledger.sources', error);
    return [];
  }
}

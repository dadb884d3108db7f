import type { Forgetting, Forgotten, Memory } from '../../core/memory';
import { inProject, type Reach } from '../../platform/postgres';
import { STATEMENT_END } from '../overlap';
import { MEMORY, memoriesById } from '../store/read';
import { readerOf } from './choice';
import type { Erasure } from './erase';

const MOST_LISTED = 200;
/** Each is looked for in every memory of the project. */
const MOST_PHRASES = 20;
/** A shorter sentence is anybody's. */
const SHORTEST_PHRASE = 12;

const FIRST = `ORDER BY kind = 'passage', said_at, serial LIMIT ${MOST_LISTED}`;

const HOLDING = `
  FROM memories, LATERAL (SELECT lower(text) AS lowered OFFSET 0) AS once
  WHERE space = $1 AND project = $2 AND id NOT IN (SELECT unnest($4::text[]))
    AND EXISTS (SELECT FROM unnest($5::text[]) AS phrase WHERE strpos(lowered, lower(phrase)) > 0)`;

/** The sentences of these memories, without the headings and marks that a summary or a speaker puts around them. */
function phrasesOf(memories: Memory[]): string[] {
  const phrases = memories.flatMap(({ kind, text }) => {
    const sentences = text
      .split(STATEMENT_END)
      .map((sentence) => sentence.trim().replace(/^(?:[-*]|\w+:) |[.!?。！？]$/g, ''));
    const long = sentences.filter(({ length }) => length >= SHORTEST_PHRASE);
    return long.length > 0 || kind !== 'note' ? long : sentences.filter(Boolean);
  });
  return [...new Set(phrases)].slice(0, MOST_PHRASES);
}

async function countHolding(reach: Reach, gone: string[], phrases: string[]): Promise<number> {
  const [row] = await inProject<{ count: number }>(reach, [
    `SELECT count(*)::integer ${HOLDING}`,
    gone,
    phrases,
  ]);
  return row?.count ?? 0;
}

/**
 * The reply to a forgetting, written before it is done. It quotes only what the caller may read, and looks only for
 * words that they gave or may read. An admin gets a count of the rest.
 */
export async function reportForgetting(
  reach: Reach,
  which: Forgetting,
  { traces, revived }: Erasure,
): Promise<Forgotten> {
  const reader = await readerOf(reach, which);
  const gone = traces.map(({ id }) => id);
  const memories = await inProject<Memory>(reader, [
    `SELECT ${MEMORY} FROM memories WHERE space = $1 AND project = $2 AND id = ANY ($4) ${FIRST}`,
    gone,
  ]);
  const phrases = which.match ? [which.match.toWellFormed()] : phrasesOf(memories);
  const [restored, holding, readable, all] = await Promise.all([
    memoriesById(reader, revived.slice(0, MOST_LISTED)),
    inProject<Memory>(reader, [`SELECT ${MEMORY} ${HOLDING} ${FIRST}`, gone, phrases]),
    countHolding(reader, gone, phrases),
    reach.isAdmin ? countHolding({ ...reach, everyone: true }, gone, phrases) : undefined,
  ]);
  return {
    dryRun: which.dryRun ?? false,
    count: gone.length,
    memories,
    restored: restored.map((memory) => ({ ...memory, supersededBy: null })),
    remaining: {
      count: readable,
      memories: holding,
      unreadable: all === undefined ? undefined : all - readable,
    },
  };
}

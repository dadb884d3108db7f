import { termsOf } from '../core/terms';
import type { Scope } from '../scope';
import { inSpace } from './database';

export interface Memory {
  id: string;
  kind: 'note' | 'passage' | 'summary' | 'document';
  text: string;
  speaker: string | null;
  session: string | null;
  branch: string | null;
  /** ISO 8601. */
  saidAt: string;
}

const MEMORIES_PER_BATCH = 200;

function rowOf(memory: Memory): Memory & { length: number; terms: [string, number][] } {
  const terms = termsOf(memory.text);
  const frequencies = new Map<string, number>();
  for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
  return { ...memory, length: terms.length, terms: [...frequencies] };
}

const INSERT = `
  WITH incoming AS (
    SELECT DISTINCT ON (id) *
    FROM jsonb_to_recordset($4::jsonb) AS given (
      id text, kind text, text text, speaker text, session text, branch text,
      "saidAt" timestamptz, length integer, terms jsonb
    )
  ), stored AS (
    INSERT INTO memories (space, project, author, id, kind, text, speaker, session, branch, said_at, length)
    SELECT $1, $2, $3, id, kind, text, speaker, session, branch, "saidAt", length
    FROM incoming
    ON CONFLICT DO NOTHING
    RETURNING id
  ), indexed AS (
    INSERT INTO postings (space, project, author, term, memory, frequency)
    SELECT $1, $2, $3, term ->> 0, id, (term ->> 1)::integer
    FROM stored JOIN incoming USING (id), jsonb_array_elements(terms) AS term
  )
  SELECT id FROM stored`;

/** Stores memories whose text is already redacted, and returns how many were new. */
export async function storeMemories(scope: Scope, memories: Memory[]): Promise<number> {
  let stored = 0;
  for (let start = 0; start < memories.length; start += MEMORIES_PER_BATCH) {
    const rows = JSON.stringify(memories.slice(start, start + MEMORIES_PER_BATCH).map(rowOf));
    stored += (await inSpace(scope, [INSERT, [scope.space, scope.project, scope.person, rows]])).length;
  }
  return stored;
}

// BM25 with k1 = 1.2 and b = 0.75. Passages are their author's alone.
const SEARCH = `
  WITH corpus AS (
    SELECT count(*) AS size, greatest(avg(length), 1) AS usual_length
    FROM memories
    WHERE space = $1 AND project = $2
  ), matches AS (
    SELECT memory, frequency, count(*) OVER (PARTITION BY term) AS holders
    FROM postings
    WHERE space = $1 AND project = $2 AND term = ANY ($4::text[])
  )
  SELECT id, kind, text, speaker, session, branch, to_json(said_at) #>> '{}' AS "saidAt"
  FROM matches JOIN memories ON id = memory, corpus
  WHERE space = $1 AND project = $2 AND (kind <> 'passage' OR author = $3)
  GROUP BY space, project, id
  ORDER BY sum(
    ln(1 + (size - holders + 0.5) / (holders + 0.5))
    * frequency * 2.2 / (frequency + 1.2 * (0.25 + 0.75 * length / usual_length))
  ) DESC, said_at DESC
  LIMIT 50`;

/** The memories that best match the words of `query`, best first. */
export function searchMemories(scope: Scope, query: string): Promise<Memory[]> {
  return inSpace<Memory>(scope, [
    SEARCH,
    [scope.space, scope.project, scope.person, [...new Set(termsOf(query))]],
  ]);
}

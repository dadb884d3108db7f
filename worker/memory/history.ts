import type { Memory, MemoryHistory } from '../core/memory';
import { inProject, type Reach } from '../platform/postgres';
import { countShared, statementsOf, termSetOf } from './overlap';
import { MEMORY, passagesAround, resolveIds } from './store/read';

/** The share of the shorter statement's terms that the other must hold for both to say the same. */
const RESTATES = 0.8;
/** The share of what is new in a correction that a passage must hold to be where it was made. */
const ANNOUNCES = 0.5;
const MOST_SHOWN = 50;

/** Whether `memory` says what `old` said, and is not where the change to `fresh` was announced. */
function restates(memory: Memory, old: string, fresh: string): boolean {
  const oldTerms = termSetOf(old);
  const news = new Set([...termSetOf(fresh)].filter((term) => !oldTerms.has(term)));
  if (news.size > 0 && countShared(news, termSetOf(memory.text)) >= news.size * ANNOUNCES) return false;
  const enough = (statement: Set<string>): number =>
    Math.max(Math.min(3, oldTerms.size), 1, RESTATES * Math.min(statement.size, oldTerms.size));
  return statementsOf(memory.text).some((statement) => countShared(statement, oldTerms) >= enough(statement));
}

/** The ids of what says the same as one of these notes or passages in its session, and is outdated by `fresh` too. */
export async function findOutdated(reach: Reach, memories: Memory[], fresh: string): Promise<string[]> {
  const ids = new Set<string>();
  for (const { kind, author, session, text } of memories) {
    if (kind === 'summary' || kind === 'document' || !session) continue;
    const related = await inProject<Memory>(reach, [
      `SELECT ${MEMORY}
       FROM memories
       WHERE space = $1 AND project = $2 AND session = $4 AND author = $5 AND superseded_by IS NULL
         -- Spelt so that each side meets one of the two partial indexes.
         AND (kind = 'passage' OR (kind <> 'passage' AND kind = 'summary'))
         AND (SELECT count(*) FROM unnest($6::text[]) AS term WHERE terms ? term) >= least(3, cardinality($6))`,
      session,
      author,
      [...termSetOf(text)],
    ]);
    for (const memory of related) if (restates(memory, text, fresh)) ids.add(memory.id);
  }
  return [...ids];
}

/** Follows `link` between the memory in hand, `known`, and `next`, for as long as it leads somewhere new. */
function chain(reach: Reach, id: string, link: string): Promise<Memory[]> {
  return inProject<Memory>(reach, [
    `WITH chain AS (
       SELECT id, superseded_by FROM memories WHERE space = $1 AND project = $2 AND id = $4
       UNION
       SELECT next.id, next.superseded_by
       FROM chain AS known JOIN memories AS next ON next.space = $1 AND next.project = $2 AND ${link}
     )
     SELECT ${MEMORY}
     FROM memories
     WHERE space = $1 AND project = $2 AND id IN (SELECT id FROM chain) AND id <> $4
     ORDER BY kind = 'passage', said_at, serial
     LIMIT ${MOST_SHOWN}`,
    id,
  ]);
}

export async function readHistory(reach: Reach, id: string): Promise<MemoryHistory> {
  const [memory] = (await resolveIds(reach, [id])) as [Memory];
  const [replaced, replacedBy, sources, around] = await Promise.all([
    chain(reach, memory.id, 'next.superseded_by = known.id'),
    chain(reach, memory.id, 'next.id = known.superseded_by'),
    inProject<Memory>(reach, [
      `SELECT ${MEMORY} FROM memories WHERE space = $1 AND project = $2 AND id = ANY ($4) ORDER BY position`,
      memory.sources.slice(0, MOST_SHOWN),
    ]),
    passagesAround(reach, [memory]),
  ]);
  return { memory, replaced, replacedBy, sources, around };
}

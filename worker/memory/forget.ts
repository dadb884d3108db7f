import type { Forgetting, Forgotten } from '../core/memory';
import { redact } from '../core/redact';
import type { Reach } from '../platform/postgres';
import { changeProject } from '../platform/postgres';
import { MEMORY, resolveIds } from './store/read';
import { dropTies } from './ties/tie';

const MOST_LISTED = 200;

/**
 * A document is kept whole beside its chunks, so forgetting one chunk removes all of it. A summary that goes
 * with one of its sources gets no tombstone: it may be written again from what is left.
 */
const FORGET = `
  WITH chosen AS (
    SELECT id, document
    FROM memories
    WHERE space = $1 AND project = $2
      AND ($4::text[] IS NULL OR id = ANY ($4))
      AND ($5::text IS NULL OR (session = $5 AND author = $3))
      AND ($6::text IS NULL OR strpos(lower(text), lower($6)) > 0)
  ), derived AS (
    SELECT id
    FROM memories
    WHERE space = $1 AND project = $2 AND kind <> 'passage'
      AND EXISTS (SELECT FROM unnest(sources) AS source JOIN chosen ON chosen.id = source)
  ), doomed AS (
    SELECT id FROM chosen
    UNION
    SELECT id FROM derived
    UNION
    SELECT id FROM memories WHERE space = $1 AND project = $2 AND document IN (SELECT document FROM chosen)
  ), buried AS (
    INSERT INTO tombstones (space, project, author, id)
    SELECT $1, $2, $3, id FROM (SELECT id FROM chosen EXCEPT SELECT id FROM derived) AS own WHERE NOT $7::boolean
    ON CONFLICT DO NOTHING
  ), removed AS (
    DELETE FROM memories WHERE space = $1 AND project = $2 AND id IN (SELECT id FROM doomed) AND NOT $7
  ), emptied AS (
    DELETE FROM documents WHERE space = $1 AND project = $2 AND name IN (SELECT document FROM chosen) AND NOT $7
  )
  SELECT ARRAY (SELECT id FROM doomed) AS ids, (
    SELECT coalesce(jsonb_agg(listed), '[]')
    FROM (
      SELECT ${MEMORY}
      FROM memories
      WHERE space = $1 AND project = $2 AND id IN (SELECT id FROM doomed)
      ORDER BY kind = 'passage', said_at, serial
      LIMIT ${MOST_LISTED}
    ) AS listed
  ) AS memories`;

/** Removes what meets every given condition, and what was derived from it. Other people's passages are out of reach. */
export async function forget(
  reach: Reach,
  { ids, session, match, dryRun = false }: Forgetting,
): Promise<Forgotten> {
  const wholeIds = ids && (await resolveIds(reach, ids)).map(({ id }) => id);
  const [gone] = await changeProject<Pick<Forgotten, 'memories'> & { ids: string[] }>(reach, [
    FORGET,
    wholeIds ?? null,
    session === undefined ? null : redact(session),
    match?.toWellFormed() ?? null,
    dryRun,
  ]);
  if (!dryRun) await dropTies(reach, gone?.ids ?? []);
  return { dryRun, count: gone?.ids.length ?? 0, memories: gone?.memories ?? [] };
}

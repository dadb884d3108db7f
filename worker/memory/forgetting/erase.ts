import { changeProject, inProject, type Reach } from '../../platform/postgres';
import { memoriesById } from '../store/read';
import { dropTies, indexTies } from '../ties/tie';
import { TRACE, type Trace } from './choice';

export interface Erasure {
  /** All that goes. */
  traces: Trace[];
  /** The ids of what it had superseded, and is current again. */
  revived: string[];
}

/**
 * A document is kept whole beside its chunks, so forgetting one chunk removes all of it. What stays, and was
 * superseded by something that goes, passes to the next successor that stays.
 */
const DOOMED = `
  WITH chosen AS (
    SELECT id, document, shelf_of(author, end_user) AS shelf
    FROM memories
    WHERE space = $1 AND project = $2 AND id = ANY ($4)
  ), derived AS (
    SELECT id
    FROM memories, unnest(sources) AS source
    WHERE space = $1 AND project = $2 AND kind <> 'passage' AND source IN (SELECT id FROM chosen)
  ), chunks AS (
    SELECT id
    FROM memories
    WHERE space = $1 AND project = $2 AND document IS NOT NULL
      AND (document, shelf_of(author, end_user)) IN (SELECT document, shelf FROM chosen)
  ), doomed AS (
    SELECT ${TRACE}
    FROM memories
    WHERE space = $1 AND project = $2
      AND id IN (SELECT id FROM chosen UNION SELECT id FROM derived UNION SELECT id FROM chunks)
  ), orphans AS (
    SELECT id, superseded_by AS successor
    FROM memories
    WHERE space = $1 AND project = $2 AND superseded_by IN (SELECT id FROM doomed) AND id NOT IN (SELECT id FROM doomed)
    UNION
    SELECT orphans.id, doomed."supersededBy" FROM orphans JOIN doomed ON doomed.id = orphans.successor
  ), heirs AS (
    SELECT id, nullif(successor, id) AS successor
    FROM orphans
    WHERE successor IS NULL OR successor NOT IN (SELECT id FROM doomed)
  )`;

/** A summary that goes with one of its sources gets no tombstone: it is written again from what is left. */
const REMOVAL = `, buried AS (
    INSERT INTO tombstones (space, project, author, id, forgotten_at)
    SELECT $1, $2, $3, id, $5::timestamptz FROM (SELECT id FROM chosen EXCEPT SELECT id FROM derived) AS own
    ON CONFLICT (space, project, id) DO UPDATE SET forgotten_at = excluded.forgotten_at
  ), removed AS (
    DELETE FROM memories WHERE space = $1 AND project = $2 AND id IN (SELECT id FROM doomed)
  ), emptied AS (
    DELETE FROM documents WHERE space = $1 AND project = $2 AND (name, shelf) IN (SELECT document, shelf FROM chosen)
  ), passed_on AS (
    UPDATE memories
    SET superseded_by = heirs.successor, changes = CASE WHEN heirs.successor IS NULL
      THEN changes || jsonb_build_object('action', 'restored', 'by', $3::text, 'at', $6::text)
      ELSE changes
    END
    FROM heirs
    WHERE space = $1 AND project = $2 AND memories.id = heirs.id
  )`;

const OUTCOME = `
  SELECT (SELECT coalesce(jsonb_agg(doomed), '[]') FROM doomed) AS traces,
    ARRAY (SELECT id FROM heirs WHERE successor IS NULL) AS revived`;

/** What `erase` would do. */
export async function previewErasure(reach: Reach, ids: string[]): Promise<Erasure> {
  const [erasure] = await inProject<Erasure>({ ...reach, everyone: true }, [DOOMED + OUTCOME, ids]);
  return erasure as Erasure;
}

/** Removes these memories from the store and from the code tools, with what was derived from them, whoever's it is. */
export async function erase(reach: Reach, ids: string[]): Promise<Erasure> {
  const all = { ...reach, everyone: true };
  const now = new Date().toISOString();
  const [erasure] = (await changeProject<Erasure>(all, [DOOMED + REMOVAL + OUTCOME, ids, now, now])) as [
    Erasure,
  ];
  await dropTies(
    reach,
    erasure.traces.map(({ id }) => id),
  );
  if (erasure.revived.length > 0) await indexTies(reach, await memoriesById(all, erasure.revived));
  return erasure;
}

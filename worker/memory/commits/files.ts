import type { Companion } from '../../core/diff';
import { inProject, type Reach } from '../../platform/postgres';
import { searchCommits } from './search';
import { IS_COMMIT } from './store';

/** A wider commit is a sweep, such as a reformatting, and says nothing of what belongs together. */
const WIDEST_CHANGE = 20;
const MOST_MATCHES = 30;
const MOST_COMPANIONS = 10;
const RECENT_COMMITS = 1000;
const HALVING_AGE = 50;
const MOST_ACTIVE = 500;

/**
 * The files of past commits whose messages match a text, each with a weight from 0 to 1, the heaviest first.
 * It needs no model. A path is as it was then, and may be gone.
 */
export async function findFilesChangedFor(reach: Reach, text: string): Promise<Map<string, number>> {
  const commits = (await searchCommits(reach, text))
    .filter(({ memory, coverage }) => coverage > 0 && Number(memory.details.changed) <= WIDEST_CHANGE)
    .slice(0, MOST_MATCHES);
  const weights = new Map<string, number>();
  for (const { memory, coverage } of commits) {
    const share = coverage ** 2 / Math.sqrt(memory.files.length);
    for (const path of memory.files) weights.set(path, 1 - (1 - (weights.get(path) ?? 0)) * (1 - share));
  }
  return new Map([...weights].sort(([, left], [, right]) => right - left));
}

/** For each of `paths`, the files that changed with it at least twice, the most frequent first. */
export function findCompanions(reach: Reach, paths: string[]): Promise<Companion[]> {
  return inProject<Companion>(reach, [
    `WITH touches AS (
       SELECT path, files, count(*) OVER (PARTITION BY path)::integer AS changes
       FROM memories, unnest(files) AS path
       WHERE ${IS_COMMIT} AND files && $4::text[] AND path = ANY ($4)
         AND (details ->> 'changed')::integer <= ${WIDEST_CHANGE}
     ), pairs AS (
       SELECT path, companion, count(*)::integer AS together, changes,
         row_number() OVER (PARTITION BY path ORDER BY count(*) DESC, companion) AS place
       FROM touches, unnest(files) AS companion
       WHERE companion <> path
       GROUP BY path, companion, changes
     )
     SELECT path, companion, together, changes
     FROM pairs
     WHERE together >= 2 AND place <= ${MOST_COMPANIONS}
     ORDER BY path, place`,
    paths,
  ]);
}

/** How much each file has changed of late, from 0 to 1 for the busiest. A commit counts for less the more have followed it. */
export async function findActiveFiles(reach: Reach): Promise<Map<string, number>> {
  const rows = await inProject<{ path: string; changes: number }>(reach, [
    `WITH recent AS (
       SELECT files, details, row_number() OVER (ORDER BY said_at DESC) - 1 AS age
       FROM (
         SELECT files, details, said_at FROM memories WHERE ${IS_COMMIT} ORDER BY said_at DESC LIMIT ${RECENT_COMMITS}
       ) AS newest
     )
     SELECT path, sum(1 / (1 + age / ${HALVING_AGE}::float8)) AS changes
     FROM recent, unnest(files) AS path
     WHERE (details ->> 'changed')::integer <= ${WIDEST_CHANGE}
     GROUP BY path
     ORDER BY changes DESC, path
     LIMIT ${MOST_ACTIVE}`,
  ]);
  const scaled = (changes = 1): number => Math.log1p(4 * changes);
  return new Map(rows.map(({ path, changes }) => [path, scaled(changes) / scaled(rows[0]?.changes)]));
}

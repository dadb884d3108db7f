import type { Companion } from '../../core/diff';
import { inProject, type Reach } from '../../platform/postgres';
import { searchCommits } from './search';
import { IS_COMMIT } from './store';

/** A wider commit is a sweep, such as a reformatting, and says nothing of what belongs together. */
const WIDEST_CHANGE = 20;
const MOST_MATCHES = 30;
const MOST_COMPANIONS = 10;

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

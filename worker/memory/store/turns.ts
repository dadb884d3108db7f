import type { InSession } from '../../core/identity';
import type { Memory, NewMemory } from '../../core/memory';
import { changeProject, END_USER, inProject, type Reach } from '../../platform/postgres';
import { findForgotten, MEMORY } from './read';

/** How many spoken passages on either side of an act say whether its part of the session was forgotten. */
const NEIGHBOURS = 2;

/**
 * Leaves out the acts in a forgotten stretch of a session. One that an earlier Sheaf did not read has no tombstone,
 * and would otherwise bring part of that stretch back.
 */
export async function withoutForgottenActs(reach: Reach, passages: NewMemory[]): Promise<NewMemory[]> {
  const spoken = passages.filter(({ details }) => !details?.act).map(({ id }) => id);
  if (spoken.length === passages.length || spoken.length === 0) return passages;
  const forgotten = await findForgotten(reach, spoken);
  let place = 0;
  return passages.filter(({ details }) => {
    if (!details?.act) place += 1;
    const around = spoken.slice(Math.max(0, place - NEIGHBOURS), place + NEIGHBOURS);
    return !details?.act || around.some((id) => !forgotten.has(id));
  });
}

/** Makes one answer's passages current, and those of its rivals its history. */
export async function chooseAnswer(
  reach: InSession<Reach>,
  chosen: string[],
  rivals: string[],
): Promise<void> {
  await changeProject(reach, [
    `UPDATE memories
     SET superseded_by = CASE WHEN id <> ALL ($5::text[]) THEN $5[1] END
     WHERE space = $1 AND project = $2 AND author = $3 AND session = $4 AND id = ANY ($5 || $6::text[])
       AND (superseded_by IS NULL OR superseded_by = ANY ($5 || $6))`,
    reach.session,
    chosen,
    rivals,
  ]);
}

/**
 * The caller's current passages in these sessions, the latest first. `isDeliberate` keeps to commands and the
 * user's own words.
 */
export async function latestPassages(
  reach: Reach,
  sessions: string[],
  limit: number,
  { isDeliberate = false } = {},
): Promise<Memory[]> {
  if (sessions.length === 0) return [];
  return inProject<Memory>(reach, [
    `SELECT ${MEMORY}
     FROM memories
     WHERE space = $1 AND project = $2 AND kind = 'passage' AND session = ANY ($4) AND author = $3
       AND end_user = ${END_USER} AND superseded_by IS NULL
       AND (NOT $6 OR details ->> 'act' IN ('command', 'refusal')
         OR (details ->> 'role' = 'user' AND NOT details ? 'act'))
     ORDER BY said_at DESC, position DESC
     LIMIT $5`,
    sessions,
    limit,
    isDeliberate,
  ]);
}

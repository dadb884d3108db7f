import type { InSession } from '../../core/identity';
import type { NewMemory } from '../../core/memory';
import { changeProject, type Reach } from '../../platform/postgres';
import { findForgotten } from './read';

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

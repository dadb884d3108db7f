import { codebaseOf } from '../../codebase/ask';
import type { Memory } from '../../core/memory';
import type { Tie, Whereabouts } from '../../core/ties';
import { logFailure } from '../../platform/log';
import type { Reach } from '../../platform/postgres';
import { tiesOf, unlessNoCode } from './tie';

const MOST_NAMED = 3;

function describe(tie: Tie, { path, name, isChanged }: Whereabouts): string[] {
  const subject = tie.name ?? tie.path;
  if (path === undefined) return [`${subject} is gone`];
  if (name !== tie.name) return [`${subject} is now ${name}${path === tie.path ? '' : ` in ${path}`}`];
  if (path !== tie.path) return [`${subject} moved to ${path}${isChanged ? ' and has changed since' : ''}`];
  return isChanged ? [`${subject} has changed since`] : [];
}

/**
 * What has become of the code that memories name, in the caller's checkout as last synced, by memory id: "send has changed
 * since; retry.ts is gone". Memories whose code is as it was are left out. It costs nothing when none has ties.
 */
export async function checkDrift(
  reach: Reach,
  memories: Pick<Memory, 'id' | 'ties'>[],
): Promise<Map<string, string>> {
  const tied = memories.flatMap((memory) => tiesOf(memory).map((tie) => ({ id: memory.id, tie })));
  if (tied.length === 0) return new Map();
  const asked = codebaseOf(reach, new Set())('whereabouts', { ties: tied.map(({ tie }) => tie) });
  const found = await unlessNoCode(asked, []).catch((error: unknown) => {
    logFailure('ties.drift', error);
    return [];
  });
  const drifted = tied.flatMap(({ id, tie }, index) => {
    const now = found[index];
    return now ? describe(tie, now).map((text) => ({ id, text })) : [];
  });
  return new Map(
    [...Map.groupBy(drifted, ({ id }) => id)].map(([id, all]) => {
      const more = all.length > MOST_NAMED ? [`and ${all.length - MOST_NAMED} more`] : [];
      return [id, [...all.slice(0, MOST_NAMED).map(({ text }) => text), ...more].join('; ')];
    }),
  );
}

import { asSheafError } from '../core/errors';
import type { Memory } from '../core/memory';
import { Tie } from '../core/ties';
import { findActiveFiles, findFilesChangedFor } from '../memory/commits/files';
import type { Reach } from '../platform/postgres';
import type { Leads } from '../queries/context/rank';

/** Code does not wait longer than this for what history says of it. */
const PATIENCE_MS = 1000;
const SUBJECT_CHARACTERS = 300;
const MOST_TIED_NOTES = 3;

/** Where past commits say that a task leads. Nothing when their database is slow or down. */
export async function findLeads(reach: Reach, task: string): Promise<Leads> {
  const subject = task.slice(0, SUBJECT_CHARACTERS).split('\n', 1)[0] ?? '';
  const asked = Promise.all([findFilesChangedFor(reach, subject), findActiveFiles(reach)]).then(
    ([changedFor, activity]): Leads => ({ changedFor: [...changedFor], activity: [...activity] }),
    (error: unknown): Leads => {
      if (asSheafError(error)?.code !== 'unavailable') throw error;
      return {};
    },
  );
  return Promise.race([asked, scheduler.wait(PATIENCE_MS).then(() => ({}))]);
}

/** The code that the best of the recalled notes are tied to. */
export function tiedCode(memories: Memory[]): NonNullable<Leads['tied']> {
  return memories
    .filter(({ kind }) => kind === 'note')
    .slice(0, MOST_TIED_NOTES)
    .flatMap(({ ties }) => ties.flatMap((tie) => Tie.safeParse(tie).data ?? []))
    .map(({ path, name }) => ({ path, name }));
}

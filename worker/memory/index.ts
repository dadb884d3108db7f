import type { Companion } from '../core/diff';
import type { Reach } from '../platform/postgres';
import { findCompanions } from './commits/files';
import { type NewNote, type SavedNote, saveNote } from './notes';
import { openMemories, type Recalled, type RecallRequest, recall } from './recall/recall';

/** A project's memory, as the tools see it. */
export interface ProjectMemory {
  recall(request: RecallRequest): Promise<Recalled>;
  open(ids: string[], budget: number): Promise<Recalled>;
  saveNote(note: NewNote): Promise<SavedNote>;
  findCompanions(paths: string[]): Promise<Companion[]>;
}

/** Whatever is recalled or opened passes through `onRecalled` on its way to the caller. */
export function memoryOf(
  reach: Reach & { isSessionGuessed?: boolean },
  onRecalled: (recalled: Recalled) => Promise<Recalled>,
): ProjectMemory {
  return {
    recall: async (request) => onRecalled(await recall(reach, request)),
    open: async (ids, budget) => onRecalled(await openMemories(reach, ids, budget)),
    findCompanions: (paths) => findCompanions(reach, paths),
    saveNote: (note) => saveNote(reach.isSessionGuessed ? { ...reach, session: undefined } : reach, note),
  };
}

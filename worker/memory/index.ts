import type { Credits } from '../ledger/credits';
import type { Reach } from '../platform/postgres';
import { type NewNote, type SavedNote, saveNote } from './notes';
import { openMemories, type Recalled, type RecallRequest, recall } from './recall/recall';

/** A project's memory, as the tools see it. */
export interface ProjectMemory {
  recall(request: RecallRequest): Promise<Recalled>;
  open(ids: string[], budget: number): Promise<Recalled>;
  saveNote(note: NewNote): Promise<SavedNote>;
}

export function memoryOf(reach: Reach, credits: Credits): ProjectMemory {
  return {
    recall: async (request) => credits.recalled(await recall(reach, request)),
    open: async (ids, budget) => credits.recalled(await openMemories(reach, ids, budget)),
    saveNote: (note) => saveNote(reach, note),
  };
}

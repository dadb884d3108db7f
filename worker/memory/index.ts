import type { Scope } from '../access/scope';
import type { Credits } from '../ledger/credits';
import { type NewNote, type SavedNote, saveNote } from './notes';
import { openMemories, type Recalled, type RecallRequest, recall } from './recall/recall';

/** A project's memory, as the tools see it. */
export interface ProjectMemory {
  recall(request: RecallRequest): Promise<Recalled>;
  open(ids: string[], budget: number): Promise<Recalled>;
  saveNote(note: NewNote): Promise<SavedNote>;
}

export function memoryOf(scope: Scope, credits: Credits): ProjectMemory {
  return {
    recall: async (request) => credits.recalled(await recall(scope, request)),
    open: async (ids, budget) => credits.recalled(await openMemories(scope, ids, budget)),
    saveNote: (note) => saveNote(scope, note),
  };
}

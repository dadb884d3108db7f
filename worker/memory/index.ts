import type { Scope } from '../scope';
import { type SavedNote, saveNote } from './notes';
import { type Recalled, type RecallRequest, recall } from './recall';

/** A project's memory, as the tools see it. */
export interface ProjectMemory {
  recall(request: RecallRequest): Promise<Recalled>;
  saveNote(text: string): Promise<SavedNote>;
}

export function memoryOf(scope: Scope): ProjectMemory {
  return {
    recall: (request) => recall(scope, request),
    saveNote: (text) => saveNote(scope, text),
  };
}

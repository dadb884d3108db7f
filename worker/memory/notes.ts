import { digest } from '../core/hash';
import { shortId } from '../core/memory';
import { redact } from '../core/redact';
import { spaceObject } from '../objects';
import type { Scope } from '../scope';
import { storeMemories } from './store';

export interface SavedNote {
  id: string;
  isNew: boolean;
}

export async function saveNote(scope: Scope, written: string): Promise<SavedNote> {
  const text = redact(written);
  const id = await digest('note', text);
  const saidAt = new Date().toISOString();
  const stored = await storeMemories(scope, [
    { id, kind: 'note', text, speaker: scope.person, session: scope.session ?? null, branch: null, saidAt },
  ]);
  await spaceObject(scope.env, scope.space).addProject(scope.project);
  return { id: shortId(id), isNew: stored > 0 };
}

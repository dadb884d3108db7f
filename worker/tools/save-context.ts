import * as z from 'zod';
import { LIMITS } from '../core/limits';
import { defineTool } from './tool';

export const saveContext = defineTool({
  name: 'save_context',
  description: 'Remember a decision and its reason for later sessions.',
  input: z.object({ text: z.string().trim().min(1).max(LIMITS.noteCharacters) }),
  readOnly: false,
  readsCode: false,
  command: { name: 'remember', words: ['text'] },
  run: ({ text }, { memory }) => memory.saveNote(text),
  render: ({ id, isNew }) => (isNew ? `Saved as ${id}.` : `Already saved as ${id}.`),
});

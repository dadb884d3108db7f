import * as z from 'zod';
import { clip } from '../core/budget';
import { LIMITS } from '../core/limits';
import { MemoryIds } from '../core/memory';
import { defineTool } from './tool';

const CONFLICT_TOKENS = 60;
const MOST_NAMED = 5;

export const saveContext = defineTool({
  name: 'save_context',
  description: 'Remember a decision and its reason for later sessions. Name the code that it is about.',
  input: z.object({
    text: z.string().trim().min(1).max(LIMITS.noteCharacters),
    replaces: MemoryIds.optional().describe('Ids of memories that are no longer true'),
    pin: z.boolean().optional().describe('Show it at the start of every session'),
  }),
  readOnly: false,
  // A note is tied to the code that it names, as that code is now.
  readsCode: true,
  command: { name: 'remember', words: ['text'] },
  run: (note, { memory }) => memory.saveNote(note),

  render({ id, isNew, pinned, replaced, conflicts }) {
    const lines = [`${isNew ? 'Saved' : 'Already saved'} as ${id}${pinned ? ', pinned' : ''}.`];
    if (replaced.length > 0) {
      const others = replaced.length - MOST_NAMED;
      lines.push(
        `It replaces ${replaced.slice(0, MOST_NAMED).join(', ')}${others > 0 ? ` and ${others} more` : ''}.`,
      );
    }
    if (conflicts.length > 0) {
      lines.push(
        'It may contradict these notes. If one is no longer true, save again with its id in replaces.',
      );
    }
    for (const { id, saidAt, author, text } of conflicts) {
      lines.push(
        `${id} ${saidAt.slice(0, 10)} ${author}: ${clip(text.replace(/\s+/g, ' '), CONFLICT_TOKENS)}`,
      );
    }
    return lines.join('\n');
  },
});

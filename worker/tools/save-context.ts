import * as z from 'zod';
import { clip } from '../core/budget';
import { LIMITS } from '../core/limits';
import { MemoryIds } from '../core/memory';
import { defineTool } from './tool';

const CONFLICT_TOKENS = 60;
const MOST_NAMED = 5;

function listed(names: string[]): string {
  const others = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (others > 0 ? ` and ${others} more` : '');
}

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

  render({ id, isNew, pinned, isSummary, replaced, tied, untied, conflicts }) {
    const lines = [`${isNew ? 'Saved' : 'Already saved'} as ${id}${pinned ? ', pinned' : ''}.`];
    const unknown = untied.filter(({ isAmbiguous }) => !isAmbiguous).map(({ name }) => name);
    const ambiguous = untied.filter(({ isAmbiguous }) => isAmbiguous).map(({ name }) => name);
    if (isSummary) lines.push('It is a mended summary, and as private as that was.');
    if (replaced.length > 0) lines.push(`It replaces ${listed(replaced)}.`);
    if (tied.length > 0) lines.push(`Tied to ${listed(tied)}.`);
    if (unknown.length > 0) lines.push(`Not tied, as no definition was found: ${listed(unknown)}.`);
    if (ambiguous.length > 0)
      lines.push(`Not tied, as several places fit: ${listed(ambiguous)}. Name the file by its path.`);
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

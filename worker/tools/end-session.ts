import * as z from 'zod';
import { LIMITS } from '../core/limits';
import { SessionId } from '../core/names';
import { defineTool } from './tool';

export const endSession = defineTool({
  name: 'end_session',
  description: 'Summarise and close this session.',
  input: z.object({
    notes: z
      .string()
      .trim()
      .max(LIMITS.noteCharacters)
      .optional()
      .describe('What the next session should know'),
    session: SessionId.optional().meta({ unlisted: true, title: 'Which session, when several are open' }),
  }),
  readOnly: false,
  readsCode: true,
  command: { name: 'end-session', words: ['notes'] },
  run: ({ notes }, { session }) => session.end(notes),
  render({ summary, pending }) {
    if (summary) return `Session ended. Summary ${summary.id}:\n${summary.text}`;
    return `Session ended. ${pending ? 'Its summary will be written shortly.' : 'There was nothing to summarise.'}`;
  },
});

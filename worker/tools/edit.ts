import * as z from 'zod';
import { fitLines } from '../core/budget';
import { LIMITS } from '../core/limits';
import type { EditedFile } from '../core/source';
import { budgetOf, defineTool, Query } from './tool';

const Anchor = z.string().max(LIMITS.queryCharacters);

const Edit = z.object({
  path: Query,
  start: Anchor.optional().describe(
    'The first line\'s anchor, such as 12:key. "0": the top. None: a new file',
  ),
  end: Anchor.optional().describe("The last line's anchor, if another"),
  text: z.string().describe('The new lines, without anchors. Empty deletes'),
  insert: z.enum(['before', 'after']).optional().describe('Keep the lines, and add the text here'),
});

function linesOf({ path, regions, growth, isNew }: EditedFile): string[] {
  if (isNew) return [`Created ${path}:`, ...regions.flat()];
  const moved =
    growth === 0 ? '' : ` (${growth > 0 ? '+' : ''}${growth} lines; read again for later anchors)`;
  return [`Edited ${path}${moved}:`, ...regions.flatMap((lines, at) => (at > 0 ? ['…', ...lines] : lines))];
}

export const edit = defineTool({
  name: 'edit',
  description:
    'Replace or insert lines by the anchors that read shows, or create a file. All edits apply, or none.',
  input: z.object({
    edits: z.array(Edit).min(1).max(LIMITS.editsPerCall).meta({
      title: 'A JSON list of {path, start, end?, text, insert?}. Without it, standard input is read',
    }),
    budget: budgetOf(1500),
  }),
  readOnly: false,
  readsCode: true,
  listed: 'when editing',
  command: { name: 'edit', words: ['edits'], paths: ['edits'] },
  run: ({ edits }, { codebase }) => codebase('edit', { edits }),
  render(files, { budget }) {
    const errors = files.flatMap(({ path, syntaxErrors }) =>
      syntaxErrors.map(({ line, message }) => `New syntax error at ${path}:${line}: ${message}`),
    );
    const lines = [...errors, ...files.flatMap(linesOf)];
    return fitLines(lines, budget, () => '… every edit was applied. Read for the other anchors.');
  },
});

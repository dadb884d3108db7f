import * as z from 'zod';
import { fitLines } from '../core/budget';
import { budgetOf, defineTool, Query } from './tool';

export const read = defineTool({
  name: 'read',
  description: 'Read a small file whole, a large one as an outline, or a range or symbol.',
  input: z.object({
    paths: z.array(Query).min(1).max(50).describe('Each file, file:10-40 or file#symbol'),
    budget: budgetOf(2000),
  }),
  readOnly: true,
  readsCode: true,
  command: { name: 'read', words: ['paths'] },
  run: (input, { codebase }) => codebase('read', input),
  render(excerpts, { budget }) {
    const text = excerpts.flatMap(({ path, form, start, lines }) => [
      form === 'outline' ? `${path} (outline)` : `${path}:${start}-${start + lines.length - 1}`,
      ...lines,
    ]);
    return fitLines(text, budget, (count) => `… ${count} more lines. Read file:from-to for them.`);
  },
});

import * as z from 'zod';
import { Detail } from '../core/detail';
import { fitReading } from '../core/excerpts';
import { LIMITS } from '../core/limits';
import { budgetOf, defineTool, Query } from './tool';

export const read = defineTool({
  name: 'read',
  description: 'Read a small file whole, a large one as an outline, or a range, symbol or heading.',
  input: z.object({
    paths: z
      .preprocess(
        (value) => (typeof value === 'string' ? [value] : value),
        z.array(Query).min(1).max(LIMITS.pathsPerRead),
      )
      .describe('Each file, file:10-40 or file#symbol-or-heading'),
    skip_seen: z.boolean().optional().describe('Leave out source already shown in this session'),
    detail: Detail,
    budget: budgetOf(2000),
  }),
  readOnly: true,
  readsCode: true,
  command: { name: 'read', words: ['paths'], paths: ['paths'] },
  run: ({ skip_seen: skipSeen, ...input }, { codebase, scope }) =>
    codebase('read', { ...input, skipSeen, session: scope.session }),
  render: (reading, { budget }) => fitReading(reading, budget).text,
});

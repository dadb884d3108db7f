import * as z from 'zod';
import { Detail } from '../core/detail';
import { RelationName } from '../core/relations';
import { renderAnswer } from './places';
import { budgetOf, defineTool, Glob, Query } from './tool';

export const graph = defineTool({
  name: 'graph',
  description:
    'Who calls, uses, imports, extends or tests a symbol or file, and what a change to it would reach.',
  input: z.object({
    relation: RelationName.meta({ title: `One of: ${RelationName.options.join(', ')}` }),
    target: Query.describe('A symbol, route or file'),
    depth: z
      .int()
      .min(1)
      .max(10)
      .optional()
      .meta({ title: 'How many steps to follow: 2 for impact, else 1' }),
    to: Query.optional().describe('Give the shortest chain of calls to this symbol'),
    glob: Glob,
    detail: Detail,
    budget: budgetOf(1000),
  }),
  readOnly: true,
  readsCode: true,
  command: { name: 'graph', words: ['relation', 'target'], paths: ['target', 'to'] },
  run: (input, { codebase }) => codebase('related', input),
  render: renderAnswer,
});

import * as z from 'zod';
import { Detail } from '../core/detail';
import { isPlainWords } from '../core/plain-words';
import { renderAnswer } from './places';
import { budgetOf, defineTool, Glob, Query } from './tool';

/** Models often send `true` instead of a number, so both are accepted. */
const Expand = z.preprocess(
  (value) => (typeof value === 'boolean' ? 2 * Number(value) : value),
  z.int().min(0).max(20),
);

export const search = defineTool({
  name: 'search',
  description:
    'Find a symbol or `PUT /route/7` (definitions, implementations, usages, tests), text, a regex, files by path or glob, or code by plain words.',
  input: z.object({
    query: Query.meta({ title: 'A symbol, a route, a text, a regex, a path, a glob or plain words' }),
    kind: z
      .enum(['auto', 'symbol', 'text', 'regex', 'files'])
      .default('auto')
      .meta({ title: 'What the query is' }),
    near: Query.optional().describe('Rank by nearness to this file'),
    expand: Expand.optional().meta({ description: 'Show this many top bodies', bare: 2 }),
    context: z.int().min(0).max(50).optional().describe('Lines around each text match, as rg -C'),
    glob: Glob,
    detail: Detail,
    budget: budgetOf(1000),
  }),
  readOnly: true,
  readsCode: true,
  isListing: ({ kind }) => kind === 'files',
  command: { name: 'search', words: ['query'], paths: ['near'] },
  async run(input, { codebase, task }) {
    const isRanked = input.kind === 'auto' && isPlainWords(input.query);
    return codebase('search', { ...input, leads: isRanked ? await task.findLeads(input.query) : undefined });
  },
  render: renderAnswer,
});

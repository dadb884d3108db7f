import * as z from 'zod';
import { fitLines } from '../core/budget';
import { budgetOf, defineTool, Query } from './tool';

export const search = defineTool({
  name: 'search',
  description: 'Find where a symbol is defined.',
  input: z.object({ query: Query, budget: budgetOf(1000) }),
  readOnly: true,
  readsCode: true,
  command: { name: 'search', words: ['query'] },
  run: ({ query }, { codebase }) => codebase('search', { query }),
  render(places, { query, budget }) {
    if (places.length === 0) return `No symbol is named ${query}.`;
    const lines = places.map(({ path, line, kind, name }) => `${path}:${line} ${kind} ${name}`);
    return fitLines(lines, budget, (count) => `… ${count} more. Search for Class.name, or raise budget.`);
  },
});

import * as z from 'zod';
import type { Place } from '../codebase/queries/place';
import { fitLines } from '../core/budget';
import { budgetOf, defineTool, Query } from './tool';

const lineOf = ({ path, line, name }: Place): string => `${path}:${line} ${name}`;

export const graph = defineTool({
  name: 'graph',
  description: 'Who calls a symbol, what it calls, or what a file imports.',
  input: z.object({
    relation: z.enum(['callers', 'callees', 'imports']),
    target: Query.describe('name, Class.name, file#name, file:line or file'),
    budget: budgetOf(1000),
  }),
  readOnly: true,
  readsCode: true,
  command: { name: 'graph', words: ['relation', 'target'] },
  run: ({ relation, target }, { codebase }) => codebase('related', { relation, target }),
  render(answers, { relation, target, budget }) {
    if (answers.length === 0) return `No symbol is named ${target}. Find it with search.`;
    const lines = answers.flatMap(({ subject, found, possible }) => [
      `${relation} of ${subject.name} (${subject.path}:${subject.line}): ${found.length}`,
      ...found.map(lineOf),
      ...(possible.length > 0 ? ['possible, by name alone:', ...possible.map(lineOf)] : []),
    ]);
    return fitLines(lines, budget, (count) => `… ${count} more lines. Call again with a larger budget.`);
  },
});

import * as z from 'zod';
import { budgetOf, defineTool, Query } from './tool';

export const getProjectContext = defineTool({
  name: 'get_project_context',
  description: 'What is remembered about a task. Call it first.',
  input: z.object({ task: Query, budget: budgetOf(1500) }),
  readOnly: true,
  readsCode: false,
  command: { name: 'context', words: ['task'] },
  run: ({ task, budget }, { memory }) => memory.recall({ query: task, budget }),
  render: ({ text }) => text || 'Nothing is remembered about this.',
});

import * as z from 'zod';
import { Detail } from '../core/detail';
import { renderAnswer } from './places';
import { budgetOf, defineTool, Glob } from './tool';

export const map = defineTool({
  name: 'map',
  description: 'The codebase at a glance: its files and their main definitions, most used first.',
  input: z.object({ glob: Glob, detail: Detail, budget: budgetOf(1000) }),
  readOnly: true,
  readsCode: true,
  isListing: () => true,
  // An agent that has a task does better with get_project_context.
  listed: 'never',
  command: { name: 'map', words: [] },
  run: (input, { codebase }) => codebase('map', input),
  render: renderAnswer,
});

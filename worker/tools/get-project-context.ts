import * as z from 'zod';
import { Detail } from '../core/detail';
import { SheafError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { MemoryIds } from '../core/memory';
import type { LineRange } from '../core/source';
import { budgetOf, defineTool, Glob, Query } from './tool';

const BRIEFING_SHARE = 0.3;
const RANGE = /^(.+):(\d+)-(\d+)$/;

function rangeOf(written: string): LineRange {
  const [, path = '', start, end] = RANGE.exec(written) ?? [];
  return { path, start: Number(start), end: Number(end) };
}

export const getProjectContext = defineTool({
  name: 'get_project_context',
  description: 'Start here: the source to change for a task, and what is remembered about it.',
  input: z.object({
    task: z.string().trim().min(1).max(LIMITS.taskCharacters).optional(),
    ids: MemoryIds.optional().describe('Memories to open in full'),
    files: z.array(Query).max(LIMITS.namedFiles).optional().describe('Files changed so far'),
    skip: z
      .array(Query.regex(RANGE, 'Give each as path:start-end.'))
      .max(LIMITS.namedFiles)
      .optional()
      .meta({ title: 'Lines to leave out, each as path:start-end', unlisted: true }),
    glob: Glob,
    detail: Detail.unwrap()
      .default('standard')
      .meta({ title: 'minimal gives no source, and full gives memory less of the budget' }),
    budget: budgetOf(2500),
  }),
  readOnly: true,
  readsCode: true,
  command: { name: 'context', words: ['task'], paths: ['files'] },

  async run({ task, ids, files, skip, glob, detail, budget }, context) {
    if (ids?.length) return { ...(await context.memory.open(ids, budget)), start: undefined };
    if (!task)
      throw new SheafError('invalid', 'There is no task. Say what you are about to do, or give ids.');
    const briefing = await context.session.firstBriefing(Math.floor(budget * BRIEFING_SHARE));
    return context.task.gather({ task, files, glob, detail, budget, leaveOut: skip?.map(rangeOf) }, briefing);
  },

  render(known) {
    if (!known.start) return known.text;
    const halves = known.lead === 'code' ? [known.code, known.text] : [known.text, known.code];
    return halves.filter(Boolean).join('\n') || 'Nothing is known about this.';
  },
});

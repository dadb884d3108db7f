import * as z from 'zod';
import { countTokens } from '../core/budget';
import { Detail } from '../core/detail';
import { asSheafError, SheafError } from '../core/errors';
import { LIMITS } from '../core/limits';
import { MemoryIds } from '../core/memory';
import type { Recalled } from '../memory/recall/recall';
import { findStartingPoints, renderStartingPoints } from './starting-points';
import { budgetOf, defineTool, Glob, Query } from './tool';

/** The share of the budget that is reserved for code. Code also gets whatever memory leaves unused. */
const CODE_SHARE = { minimal: 0.3, standard: 0.4, full: 0.7 };
const BRIEFING_SHARE = 0.3;

/** The code does not depend on Postgres, so its half of the answer is still given. */
function withoutMemory(error: unknown): Recalled {
  if (asSheafError(error)?.code !== 'unavailable') throw error;
  return {
    text: 'Memory is missing from this answer: its database is unavailable. `sheaf doctor` says why.',
    memories: [],
    degraded: true,
  };
}

export const getProjectContext = defineTool({
  name: 'get_project_context',
  description: 'Start here: what is remembered about a task, and the files and symbols to start from.',
  input: z.object({
    task: Query.optional(),
    ids: MemoryIds.optional().describe('Memories to open in full'),
    files: z.array(Query).max(LIMITS.namedFiles).optional().describe('Files changed so far'),
    glob: Glob,
    detail: Detail,
    budget: budgetOf(1500),
  }),
  readOnly: true,
  readsCode: true,
  command: { name: 'context', words: ['task'], paths: ['files'] },

  async run({ task, ids, files, glob, detail, budget }, context) {
    if (ids?.length) return { ...(await context.memory.open(ids, budget)), start: undefined };
    if (!task)
      throw new SheafError('invalid', 'There is no task. Say what you are about to do, or give ids.');
    const start = await findStartingPoints({ task, files, glob, detail }, context);
    const code = renderStartingPoints(start, budget * CODE_SHARE[detail], detail);
    const briefing = await context.session.firstBriefing(Math.floor(budget * BRIEFING_SHARE));
    const taken = [...context.notices, briefing.text, code].filter(Boolean).map((text) => `${text}\n`);
    const formerNames = start.length > 0 ? await context.codebase('findFormerNames', { text: task }) : [];
    const recalled = await context.memory
      .recall({
        query: [task, ...formerNames].join(' '),
        seen: briefing.memories,
        budget: budget - countTokens(taken.join('')),
      })
      .catch(withoutMemory);
    return { ...recalled, text: [briefing.text, recalled.text].filter(Boolean).join('\n'), start };
  },

  render({ text, start }, { detail, budget }) {
    const code = start && renderStartingPoints(start, budget - countTokens(`${text}\n`), detail);
    return [text, code].filter(Boolean).join('\n') || 'Nothing is known about this.';
  },
});

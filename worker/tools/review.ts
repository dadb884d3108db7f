import * as z from 'zod';
import { missingCompanions } from '../core/companions';
import { Detail } from '../core/detail';
import { LIMITS } from '../core/limits';
import type { Review } from '../queries/review/report';
import type { ToolContext } from './context';
import { reviewText } from './review-text';
import { budgetOf, defineTool, Query } from './tool';

/** Where no link can read git's history, the commits in memory stand in for it. */
async function recallCompanions({ files }: Review, { memory }: ToolContext): Promise<Review['companions']> {
  const companions = await memory.findCompanions(files.slice(0, LIMITS.namedFiles)).catch(() => []);
  return missingCompanions(companions, (path) => !files.includes(path));
}

export const review = defineTool({
  name: 'review',
  description: 'Changed symbols, callers left behind, risk and tests to run. Default: uncommitted changes.',
  input: z.object({
    files: z.array(Query).max(LIMITS.namedFiles).optional().meta({ title: 'Only these files or folders' }),
    base: z.string().min(1).max(LIMITS.nameCharacters).optional().describe('Git ref, or A..B'),
    task: Query.optional().meta({ title: 'What the change is for, to recall what was decided about it' }),
    detail: Detail,
    format: z
      .enum(['text', 'markdown'])
      .optional()
      .meta({ unlisted: true, title: "Markdown suits a pull request's comment" }),
    budget: budgetOf(1200),
  }),
  readOnly: true,
  readsCode: true,

  async run({ files, base, task, detail, budget }, context) {
    const { codebase, memory } = context;
    const recalling = task && memory.recall({ query: task, budget: Math.floor(budget / 4), strict: true });
    // A review is still worth having while the database is down.
    const remembered = Promise.resolve(recalling || undefined).catch(() => undefined);
    const changes = await codebase('review', { files, base, detail });
    const companions = changes.companions ?? (await recallCompanions(changes, context));
    return { ...changes, companions, remembered: (await remembered)?.text ?? '' };
  },

  command: {
    name: 'review',
    words: ['files'],
    paths: ['files'],
    gate: {
      levels: ['high', 'medium'],
      description: 'exit with 1 at this risk or above',
      levelOf: ({ risk }) => risk.level,
    },
  },

  render(result, { base, ...options }) {
    if (result.files.length > 0) return reviewText(result, options);
    if (!base) return 'No uncommitted changes. Give base to review commits.';
    return result.end ? `No changes in ${base}.` : `No changes since ${base}.`;
  },
});

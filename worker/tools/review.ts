import * as z from 'zod';
import { Detail } from '../core/detail';
import { LIMITS } from '../core/limits';
import type { Place, Section } from '../queries/place';
import type { Review } from '../queries/review';
import { markdownOf } from './markdown';
import { fitSections, SHORT_LIST } from './places';
import { budgetOf, defineTool, Query } from './tool';

const MOST_CAUSES = 3;

function headline({ commit, files, risk, notFollowed }: Review): string {
  const since = commit ? ` against ${commit.slice(0, 7)}` : '';
  const cut = notFollowed > 0 ? ` The last ${notFollowed} symbols were not followed: name fewer files.` : '';
  return `${files.length} ${files.length === 1 ? 'file' : 'files'}${since}. Risk ${risk.level}: ${risk.reasons.join('; ')}.${cut}`;
}

/** When many places share a few causes, each cause is given once, as a heading. */
function leftBehindSections(places: Place[]): Section[] {
  const causes = [...new Set(places.map(({ note }) => note))];
  if (places.length <= SHORT_LIST || causes.length > MOST_CAUSES) return [{ title: 'Left behind', places }];
  return causes.map((cause) => ({
    title: `Left behind, ${cause}`,
    places: places.filter(({ note }) => note === cause).map((place) => ({ ...place, note: undefined })),
  }));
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

  async run({ files, base, task, detail, budget }, { codebase, memory }) {
    const recalling = task && memory.recall({ query: task, budget: Math.floor(budget / 4), strict: true });
    // A review is still worth having while the database is down.
    const remembered = Promise.resolve(recalling || undefined).catch(() => undefined);
    const changes = await codebase('review', { files, base, detail });
    return { ...changes, remembered: (await remembered)?.text ?? '' };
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

  render(result, { base, budget, format }) {
    if (result.files.length === 0) {
      return base ? `No changes since ${base}.` : 'No uncommitted changes. Give base to review commits.';
    }
    const parts = [
      headline(result),
      ...leftBehindSections(result.leftBehind),
      ...result.decisions,
      { title: 'Symbols', places: result.symbols },
      { title: 'Tests to run', places: result.tests },
      { title: 'No static link to a test', places: result.gaps },
      { title: 'Callers', places: result.reached },
      { title: 'Other files', places: result.otherFiles.map((path) => ({ path, line: 0, name: '' })) },
      ...(result.remembered ? [result.remembered] : []),
    ];
    return fitSections(
      parts,
      budget,
      (count) => `… ${count} more: review fewer files, or raise budget.`,
      format === 'markdown' ? markdownOf : undefined,
    );
  },
});

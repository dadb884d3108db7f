import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { MemoryStatus } from '../../worker/core/memory';
import { type Benchmark, printTable } from '../benchmark';
import { MODES, type Sheaf, withServer } from './server';

const BUDGET = 1000;
/** History is read in the background, and is taken to be whole once nothing has come for this long. */
const QUIET_MS = 5000;

interface Question {
  repo: string;
  question: string;
  commit: string;
}

/** The number of memories, once all are stored and embedded. */
async function waitForHistory(sheaf: Sheaf, project: string): Promise<number> {
  for (let before = -1; ; await sleep(QUIET_MS)) {
    const response = await sheaf.fetch(`/api/projects/${project}/memory/status`);
    const { memories, pending, stalled, reason } = (await response.json()) as MemoryStatus;
    if (stalled) throw new Error(reason);
    if (memories > 0 && memories === before && pending === 0) return memories;
    before = memories;
  }
}

export const historyRecall: Benchmark = {
  name: 'history',
  summary:
    'Questions that only git history answers: how many replies of get_project_context name the commit, at a budget of 1,000.',
  async run({ repo, data }) {
    const questions: Question[] = readFileSync(data('work', 'history.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const rows: (string | number)[][] = [];
    for (const [mode, settings] of Object.entries(MODES)) {
      await withServer(settings, async (sheaf) => {
        for (const name of new Set(questions.map((question) => question.repo))) {
          const asked = questions.filter((question) => question.repo === name);
          const { project } = await sheaf.up(repo(name));
          const commits = await waitForHistory(sheaf, project);
          const missed: string[] = [];
          for (const { question, commit } of asked) {
            const reply = await sheaf.tool(project, 'get_project_context', {
              task: question,
              budget: BUDGET,
            });
            if (!reply.includes(`commit ${commit}`) || countTokens(reply) > BUDGET) missed.push(commit);
          }
          rows.push([
            mode,
            name,
            commits,
            `${asked.length - missed.length} of ${asked.length}`,
            missed.join(' '),
          ]);
        }
      });
    }
    printTable(['Search', 'Repo', 'Commits stored', 'Answered', 'Missed'], rows);
  },
};

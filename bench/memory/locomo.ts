import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { type Benchmark, printTable } from '../benchmark';
import { ingest, MODES, percent, type Sheaf, shareFound, withServer } from './server';

const BUDGETS = [1000, 2000];
const QUESTIONS = 'questions.jsonl';

/** Each question's score at each budget. A reply over its budget scores nothing. */
async function scoresOf(sheaf: Sheaf, project: string, folder: string): Promise<number[][]> {
  const transcripts = readdirSync(folder).filter((name) => name !== QUESTIONS);
  await ingest(
    sheaf,
    project,
    transcripts.sort().map((name) => join(folder, name)),
  );
  const scores: number[][] = [];
  for (const line of readFileSync(join(folder, QUESTIONS), 'utf8').trim().split('\n')) {
    const { question, evidence }: { question: string; evidence: string[] } = JSON.parse(line);
    const scoreAt = async (budget: number): Promise<number> => {
      const reply = await sheaf.tool(project, 'get_project_context', { task: question, budget });
      return countTokens(reply) <= budget ? shareFound(evidence, reply) : 0;
    };
    scores.push(await Promise.all(BUDGETS.map(scoreAt)));
  }
  return scores;
}

export const locomo: Benchmark = {
  name: 'locomo',
  summary:
    "The share of LoCoMo's evidence (Maharana and others, 2024) that stands whole in the reply of get_project_context.",
  async run({ data }) {
    const conversations = readdirSync(data('locomo')).sort();
    const rows: (string | number)[][] = [];
    for (const [mode, settings] of Object.entries(MODES)) {
      const scores = new Map<string, number[][]>();
      await withServer(settings, async (sheaf) => {
        for (const name of conversations) scores.set(name, await scoresOf(sheaf, name, data('locomo', name)));
      });
      scores.set('all', [...scores.values()].flat());
      for (const [name, each] of scores) {
        rows.push([
          mode,
          name,
          each.length,
          ...BUDGETS.map((_, at) => percent(each.map((score) => score[at] ?? 0))),
        ]);
      }
    }
    printTable(['Search', 'Conversation', 'Questions', ...BUDGETS.map((budget) => `${budget} tokens`)], rows);
  },
};

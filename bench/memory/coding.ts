import { readdirSync, readFileSync } from 'node:fs';
import { type Benchmark, type Inputs, printTable } from '../benchmark';
import { ingest, MODES, percent, type Sheaf, shareFound, untilEmbedded, withServer } from './server';

const BUDGETS = [500, 1500];

function linesOf(name: string): string[] {
  return readFileSync(new URL(name, import.meta.url), 'utf8')
    .trim()
    .split('\n');
}

/** Model-labelled. The evidence is a few words quoted from the test data of daaain/claude-code-log (MIT). */
function questions(): { project: string; question: string; evidence: string }[] {
  return linesOf('coding-questions.jsonl').map((line) => JSON.parse(line));
}

/** Model-written notes among a project's passages, each asked for in other words. */
async function scoreNotes(sheaf: Sheaf, project: string): Promise<string> {
  const pairs: { note: string; question: string }[] = linesOf('reworded-notes.jsonl').map((line) =>
    JSON.parse(line),
  );
  for (const { note } of pairs) await sheaf.tool(project, 'save_context', { text: note });
  await untilEmbedded(sheaf, project);
  const found: number[] = [];
  for (const { note, question } of pairs) {
    found.push(shareFound([note], await sheaf.tool(project, 'get_project_context', { task: question })));
  }
  return percent(found);
}

async function measure(sheaf: Sheaf, { data }: Inputs): Promise<string[]> {
  const projects = [...new Set(questions().map(({ project }) => project))];
  for (const project of projects) {
    const folder = ['transcripts', 'claude-code', project];
    const files = readdirSync(data(...folder)).filter((name) => /^[0-9a-f-]+\.jsonl$/.test(name));
    await ingest(
      sheaf,
      project,
      files.map((name) => data(...folder, name)),
    );
  }
  const cells: string[] = [];
  for (const budget of BUDGETS) {
    const found: number[] = [];
    for (const { project, question, evidence } of questions()) {
      found.push(
        shareFound([evidence], await sheaf.tool(project, 'get_project_context', { task: question, budget })),
      );
    }
    cells.push(percent(found));
  }
  const empty: number[] = [];
  for (const project of projects) {
    for (const task of linesOf('unrelated-prompts.txt')) {
      empty.push(
        Number(!(await sheaf.tool(project, 'get_project_context', { task })).includes('<sheaf-memory>')),
      );
    }
  }
  return [...cells, percent(empty), await scoreNotes(sheaf, projects[0] ?? '')];
}

export const codingRecall: Benchmark = {
  name: 'coding-recall',
  summary:
    'Model-labelled questions on real Claude Code transcripts, and unrelated prompts put to each of their projects.',
  async run(inputs) {
    const rows: string[][] = [];
    for (const [mode, settings] of Object.entries(MODES)) {
      rows.push([mode, ...(await withServer(settings, (sheaf) => measure(sheaf, inputs)))]);
    }
    printTable(
      [
        'Search',
        ...BUDGETS.map((budget) => `Found in ${budget} tokens, %`),
        'Unrelated left empty, %',
        'Reworded notes found, %',
      ],
      rows,
    );
  },
};

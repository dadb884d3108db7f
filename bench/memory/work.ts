import { readdirSync, readFileSync } from 'node:fs';
import { type Benchmark, type Inputs, printTable } from '../benchmark';
import { ingest, MODES, type Sheaf, withServer } from './server';

const BUDGET = 600;

interface Question {
  project: string;
  kind: string;
  question: string;
  any: string[];
}

interface Session {
  project: string;
  session: string;
  asked: string[];
  outcome: string[];
  wrong: string[];
}

function readRows<Row>({ data }: Inputs, name: string): Row[] {
  return readFileSync(data('work', name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const folded = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ');
const holds = (text: string, phrase: string): boolean => folded(text).includes(folded(phrase));
const tally = (checks: boolean[]): string => `${checks.filter(Boolean).length} of ${checks.length}`;

async function scoreQuestions(sheaf: Sheaf, questions: Question[]): Promise<Record<string, string>> {
  const answered: boolean[] = [];
  for (const { project, question, any } of questions) {
    const reply = await sheaf.tool(project, 'get_project_context', { task: question, budget: BUDGET });
    answered.push(any.some((phrase) => holds(reply, phrase)));
  }
  const kinds = [...new Set(questions.map(({ kind }) => kind))];
  return Object.fromEntries([
    ['Questions answered', tally(answered)],
    ...kinds.map((kind) => [
      `of the kind "${kind}"`,
      tally(answered.filter((_, at) => questions[at]?.kind === kind)),
    ]),
  ]);
}

async function scoreSummaries(sheaf: Sheaf, labelled: Session[]): Promise<Record<string, string>> {
  const found: Record<'asked' | 'outcome' | 'wrong', boolean[]> = { asked: [], outcome: [], wrong: [] };
  for (const { project, session, asked, outcome, wrong } of labelled) {
    const { sessions } = (await (await sheaf.fetch(`/api/projects/${project}/sessions`)).json()) as {
      sessions: { id: string; summary: { text: string } | null }[];
    };
    const summary = sessions.find(({ id }) => id === session)?.summary?.text ?? '';
    const isIn = (phrase: string): boolean => holds(summary, phrase);
    found.asked.push(...asked.map(isIn));
    found.outcome.push(outcome.some(isIn));
    found.wrong.push(wrong.some(isIn));
  }
  return {
    "Requests that are in their session's summary": tally(found.asked),
    'Summaries that tell the outcome': tally(found.outcome),
    'Summaries that state something no longer true': tally(found.wrong),
  };
}

async function measure(sheaf: Sheaf, inputs: Inputs): Promise<Record<string, string>> {
  const questions = readRows<Question>(inputs, 'questions.jsonl');
  for (const project of new Set(questions.map((question) => question.project))) {
    const folder = ['transcripts', 'claude-code', project];
    const files = readdirSync(inputs.data(...folder)).filter((name) => name.endsWith('.jsonl'));
    await ingest(
      sheaf,
      project,
      files.map((name) => inputs.data(...folder, name)),
    );
  }
  return {
    ...(await scoreQuestions(sheaf, questions)),
    ...(await scoreSummaries(sheaf, readRows(inputs, 'sessions.jsonl'))),
  };
}

export const work: Benchmark = {
  name: 'work',
  summary: `What a returning developer asks, model-labelled: replies of ${BUDGET} tokens without the briefing, and extractive summaries.`,
  async run(inputs) {
    const columns: Record<string, string>[] = [];
    for (const settings of Object.values(MODES))
      columns.push(await withServer(settings, (sheaf) => measure(sheaf, inputs)));
    printTable(
      ['Measure', ...Object.keys(MODES)],
      Object.keys(columns[0] ?? {}).map((name) => [name, ...columns.map((column) => column[name] ?? '')]),
    );
  },
};

import { readFileSync } from 'node:fs';
import { installation } from '../../test/support/sheaf';
import { type Benchmark, printTable } from '../benchmark';
import { type PredictedCall, score, type TrueSite } from './score';
import { typescriptTruth } from './typescript-truth';

const REPOS = {
  hono: 'TypeScript',
  gin: 'Go',
  flask: 'Python',
  gson: 'Java',
  ripgrep: 'Rust',
  leveldb: 'C++',
  jq: 'C',
  serilog: 'C#',
  FluentValidation: 'C#',
  clikt: 'Kotlin',
};
const HEADER = ['Repo', 'Call sites', 'Precision', 'Recall', 'Recall across files'];

function jsonLines<Row>(text: string): Row[] {
  return text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => JSON.parse(line));
}

async function printScores(cases: { label: string; folder: string; truth: TrueSite[] }[]): Promise<void> {
  const sheaf = installation();
  const rows: (string | number)[][] = [];
  try {
    for (const { label, folder, truth } of cases) {
      const exported = await sheaf.text(['export', 'graph', '--kinds', 'CALLS'], { cwd: folder });
      const { sites, precision, recall, crossFileRecall } = score(truth, jsonLines<PredictedCall>(exported));
      rows.push([
        label,
        sites,
        ...[precision, recall, crossFileRecall].map((share) => (100 * share).toFixed(1)),
      ]);
    }
  } finally {
    await sheaf.stop();
  }
  printTable(HEADER, rows);
}

export const calls: Benchmark = {
  name: 'calls',
  summary:
    'Call edges from `sheaf export graph`, against where the compiler or type checker says each call goes.',
  run: (inputs) =>
    printScores(
      Object.entries(REPOS).map(([name, language]) => ({
        label: `${name} (${language})`,
        truth: jsonLines<TrueSite>(readFileSync(inputs.data('calls', `${name}.jsonl`), 'utf8')),
        folder: inputs.repo(name),
      })),
    ),
};

export const typescriptCalls: Benchmark = {
  name: 'calls-typescript',
  summary: 'The same for hono, against the TypeScript 5 compiler run here. It needs no data folder.',
  run(inputs) {
    const folder = inputs.repo('hono');
    return printScores([{ label: 'hono (TypeScript)', folder, truth: typescriptTruth(folder, 'src') }]);
  },
};

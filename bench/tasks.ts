import { readFileSync, writeFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { git } from '../test/support/folders';
import { installation } from '../test/support/sheaf';
import { type Bm25Tuning, repeatWorth, termRarity } from '../worker/core/bm25';
import { roleOf } from '../worker/core/file-roles';
import { termsOf } from '../worker/core/terms';
import { type Benchmark, median, printTable } from './benchmark';

const REPOS = ['hono', 'gin', 'fastapi', 'ripgrep'];
const FIRST = 5;
const TEXTBOOK: Bm25Tuning = { saturation: 1.2, lengthPenalty: 0.75 };
const SOURCE_FILE = /\.(tsx?|jsx?|py|go|rs)$/;

interface Task {
  task: string;
  files: string[];
}

/** The baseline: BM25 over whole files, with the path counted three times. */
function wholeFileSearch(root: string, paths: string[]): (task: string) => string[] {
  const documents = paths.map((path) => {
    const terms = termsOf(`${`${path} `.repeat(3)}${readFileSync(`${root}/${path}`, 'utf8')}`);
    const counts = new Map<string, number>();
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    return { path, length: terms.length, counts };
  });
  const usual = documents.reduce((sum, { length }) => sum + length, 0) / documents.length;
  return (task) => {
    const scores = new Map<string, number>();
    for (const term of new Set(termsOf(task))) {
      const holders = documents.filter(({ counts }) => counts.has(term));
      const weight = termRarity(holders.length, documents.length);
      for (const { path, length, counts } of holders) {
        const worth = repeatWorth(counts.get(term) ?? 0, length / usual, TEXTBOOK);
        scores.set(path, (scores.get(path) ?? 0) + weight * worth);
      }
    }
    return [...scores].sort(([, left], [, right]) => right - left).map(([path]) => path);
  };
}

function share(tasks: Task[], answers: string[][]): number {
  const found = tasks.map(
    ({ files }, at) =>
      files.filter((file) => answers[at]?.slice(0, FIRST).includes(file)).length / files.length,
  );
  return (100 * found.reduce((sum, part) => sum + part, 0)) / tasks.length;
}

export const tasks: Benchmark = {
  name: 'tasks',
  summary:
    "The share of a commit's files among the first five source files that get_project_context names for its subject, at a budget of 1,000.",
  async run({ repo, data }) {
    const sheaf = installation();
    const rows: [string, ...number[]][] = [];
    try {
      for (const name of REPOS) {
        const root = repo(name);
        const wanted: Task[] = readFileSync(data('tasks', `${name}.jsonl`), 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line));
        const sources = git(root, 'ls-files')
          .split('\n')
          .filter((path) => SOURCE_FILE.test(path) && roleOf(path) !== 'test');
        // The tasks are commits of this history, which would give the answers away.
        writeFileSync(`${root}/.sheaf.json`, '{"history": false}');
        const { project } = await sheaf.up(root);
        const replies: string[] = [];
        for (const { task } of wanted)
          replies.push(await sheaf.tool(project, 'get_project_context', { task, budget: 1000 }));
        const named = replies.map((reply) =>
          [...new Set(reply.match(/[\w./-]+\.\w+/g))].filter((path) => sources.includes(path)),
        );
        const baseline = wholeFileSearch(root, sources);
        rows.push([
          name,
          share(wanted, named),
          share(
            wanted,
            wanted.map(({ task }) => baseline(task)),
          ),
          median(replies.map((reply) => countTokens(reply))),
        ]);
      }
    } finally {
      await sheaf.stop();
    }
    const mean = (column: number): number =>
      rows.reduce((sum, row) => sum + Number(row[column]), 0) / rows.length;
    const all = [...rows, ['mean', mean(1), mean(2), mean(3)] as (typeof rows)[number]];
    printTable(
      ['Repo', 'Sheaf', 'BM25 over whole files', "Sheaf's reply, median tokens"],
      all.map(([name, ...figures]) => [name, ...figures.map((figure) => Number(figure.toFixed(1)))]),
    );
  },
};

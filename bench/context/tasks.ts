import { readFileSync, writeFileSync } from 'node:fs';
import { type Bm25Tuning, repeatWorth, termRarity } from '../../worker/core/bm25';
import { roleOf } from '../../worker/core/file-roles';
import { termsOf } from '../../worker/core/terms';
import { type Benchmark, printTable } from '../benchmark';
import { withServer } from '../memory/server';
import { namedIn, readRows, rowsOf, type Scored, shareInFirstFive, trackedFiles } from './scoring';

const REPOS = ['hono', 'gin', 'fastapi', 'ripgrep'];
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

export const tasks: Benchmark = {
  name: 'tasks',
  summary:
    "The share of a commit's files among the first five source files that get_project_context names for its subject, with history off.",
  async run({ repo: copyOf, data }) {
    const scored: Scored[] = [];
    await withServer({}, async (sheaf) => {
      for (const repo of REPOS) {
        const root = copyOf(repo);
        const sources = [...trackedFiles(root)].filter(
          (path) => SOURCE_FILE.test(path) && roleOf(path) !== 'test',
        );
        // The tasks are commits of this history, which would give the answers away.
        writeFileSync(`${root}/.sheaf.json`, '{"history": false}');
        const { project } = await sheaf.up(root);
        const baseline = wholeFileSearch(root, sources);
        for (const { task, files } of readRows<Task>(data('tasks', `${repo}.jsonl`))) {
          const reply = await sheaf.tool(project, 'get_project_context', { task });
          const answers = [namedIn(reply, new Set(sources)), baseline(task)];
          scored.push({ repo, scores: answers.map((named) => shareInFirstFive(named, files)) });
        }
      }
    });
    printTable(['Repo', 'Sheaf', 'BM25 over whole files'], rowsOf('tasks', scored));
  },
};

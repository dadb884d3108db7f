import { readFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { git } from '../../test/support/folders';
import { type Benchmark, median, printTable } from '../benchmark';
import { type Sheaf, withServer } from '../memory/server';
import {
  namedIn,
  ndcgAtTen,
  readRows,
  rowsOf,
  type Scored,
  shareInFirstFive,
  showsLine,
  sourcesIn,
  trackedFiles,
} from './scoring';

type Manifest = Record<string, { github: string; commit: string; root?: string }>;

const ISSUE_REPOS = { pytest: 'pytest-dev/pytest', sphinx: 'sphinx-doc/sphinx', sympy: 'sympy/sympy' };

function readManifest(path: string): [string, Manifest[string]][] {
  return Object.entries<Manifest[string]>(JSON.parse(readFileSync(path, 'utf8')));
}

/** Links a checkout once its history is stored, and gives its project. */
async function link(sheaf: Sheaf, root: string): Promise<string> {
  await sheaf.text(['sync', root, '--history']);
  return (await sheaf.up(root)).project;
}

function printSize(replies: string[]): void {
  console.log(`The median reply has ${median(replies.map((reply) => countTokens(reply)))} tokens.\n`);
}

export const changes: Benchmark = {
  name: 'changes',
  summary:
    'Later changes to three applications: what get_project_context gives for a commit subject alone, with no model.',
  async run({ repoAt, data }) {
    type Change = { repo: string; task: string; files: string[]; lines: Record<string, number[]> };
    const all = readRows<Change>(data('changes', 'changes.jsonl'));
    const scored: Scored[] = [];
    const replies: string[] = [];
    for (const [repo, { github, commit }] of readManifest(data('changes', 'manifest.json'))) {
      const root = repoAt(repo, github, commit);
      const tracked = trackedFiles(root);
      await withServer({}, async (sheaf) => {
        const project = await link(sheaf, root);
        for (const { task, files, lines } of all.filter((change) => change.repo === repo)) {
          const reply = await sheaf.tool(project, 'get_project_context', { task });
          const sources = sourcesIn(namedIn(reply, tracked), files);
          scored.push({ repo, scores: [shareInFirstFive(sources, files), showsLine(reply, root, lines)] });
          replies.push(reply);
        }
      });
    }
    printTable(['Repo', 'Files among the first five', 'A changed line is shown'], rowsOf('changes', scored));
    printSize(replies);
  },
};

export const issues: Benchmark = {
  name: 'issues',
  summary:
    'Bug reports from SWE-bench Lite: what get_project_context gives for the report alone, with no model.',
  async run({ repoAt, data }) {
    type Issue = { repo: string; task: string; commit: string; file: string; lines: number[] };
    const all = readRows<Issue>(data('issues', 'issues.jsonl'));
    const scored: Scored[] = [];
    const replies: string[] = [];
    for (const [repo, github] of Object.entries(ISSUE_REPOS)) {
      const own = all.filter((issue) => issue.repo === repo);
      const root = repoAt(repo, github, own[0]?.commit ?? '');
      // A commit has more ancestors than any of them, so none is synced before one that it comes after.
      const inOrder = own
        .map((issue) => ({ ...issue, depth: Number(git(root, 'rev-list', '--count', issue.commit)) }))
        .sort((left, right) => left.depth - right.depth);
      await withServer({}, async (sheaf) => {
        let project: string | undefined;
        for (const { task, commit, file, lines } of inOrder) {
          git(root, 'checkout', '--force', '-B', 'main', commit);
          if (project) await sheaf.text(['sync', root, '--history']);
          else project = await link(sheaf, root);
          const reply = await sheaf.tool(project, 'get_project_context', { task });
          const rank = sourcesIn(namedIn(reply, trackedFiles(root)), [file]).indexOf(file);
          const isShown = showsLine(reply, root, { [file]: lines });
          scored.push({ repo, scores: [Number(rank === 0), Number(rank >= 0 && rank < 5), isShown] });
          replies.push(reply);
        }
      });
    }
    printTable(
      ['Repo', 'The file is first', 'Among five', 'A changed line is shown'],
      rowsOf('issues', scored),
    );
    printSize(replies);
  },
};

export const questions: Benchmark = {
  name: 'questions',
  summary:
    "Questions in plain words from semble's benchmark: NDCG@10 over the files named, at a budget of 1,000.",
  async run({ repoAt, data }) {
    const all = readRows<{ repo: string; question: string; files: string[] }>(
      data('questions', 'questions.jsonl'),
    );
    const scored: Scored[] = [];
    await withServer({}, async (sheaf) => {
      for (const [repo, { github, commit, root: under }] of readManifest(
        data('questions', 'manifest.json'),
      )) {
        const root = repoAt(repo, github, commit);
        const tracked = trackedFiles(root);
        const project = await link(sheaf, root);
        const limits = { budget: 1000, glob: under ? `${under}/**` : undefined };
        for (const { question, files } of all.filter((row) => row.repo === repo)) {
          const replies = [
            await sheaf.tool(project, 'get_project_context', { task: question, ...limits }),
            await sheaf.tool(project, 'search', { query: question, ...limits }),
          ];
          scored.push({ repo, scores: replies.map((reply) => ndcgAtTen(namedIn(reply, tracked), files)) });
        }
      }
    });
    printTable(['Repo', 'get_project_context', 'search'], rowsOf('questions', scored, true));
  },
};

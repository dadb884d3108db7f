import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { installation } from '../../test/support/sheaf';
import { LIMITS } from '../../worker/core/limits';
import type { PromptCode, PromptRecall } from '../../worker/core/sessions';
import { type Benchmark, median, printTable } from '../benchmark';
import { linesOf, readUnrelatedPrompts } from './prompts';

const REPOS = ['umami', 'lobsters', 'mealie'];

interface Change {
  repo: string;
  task: string;
  /** The lines that it changed, by file. */
  lines: Record<string, number[]>;
}

type Sheaf = ReturnType<typeof installation>;

/** What the hook would add to each prompt in a new session, however busy the machine is. */
async function askHook(
  sheaf: Sheaf,
  project: string,
  prompts: string[],
): Promise<(PromptCode | undefined)[]> {
  const added: (PromptCode | undefined)[] = [];
  for (const prompt of prompts) {
    const code = { task: prompt.slice(0, LIMITS.taskCharacters), waitMs: 60_000 };
    const body = { prompt: prompt.slice(0, LIMITS.queryCharacters), code };
    const response = await sheaf.fetch(`/api/projects/${project}/recall`, { body });
    if (!response.ok) throw new Error(await response.text());
    added.push(((await response.json()) as PromptRecall).code);
  }
  return added;
}

function holdsChange({ lines }: Change, { spans }: PromptCode): boolean {
  return spans.some(({ path, start, end }) => lines[path]?.some((line) => start <= line && line <= end));
}

function scoreChanges(changes: Change[], added: (PromptCode | undefined)[]): string[] {
  const given = changes.flatMap((change, at) => (added[at] ? [{ change, code: added[at] }] : []));
  const withLines = given.filter(({ change }) => Object.keys(change.lines).length > 0);
  return [
    `${given.length} of ${changes.length}`,
    `${withLines.filter(({ change, code }) => holdsChange(change, code)).length} of ${withLines.length}`,
    String(median(given.map(({ code }) => countTokens(code.text)))),
  ];
}

export const promptHook: Benchmark = {
  name: 'prompt-hook',
  summary:
    'How often the prompt hook adds code to the subject of a later commit, how often that holds a changed line, and how often it adds none to other prompts.',
  async run(inputs) {
    const unrelated = await readUnrelatedPrompts(inputs);
    const all: Change[] = linesOf(inputs.data('changes', 'changes.jsonl')).map((line) => JSON.parse(line));
    const sheaf = installation();
    const rows: string[][] = [];
    try {
      for (const name of REPOS) {
        const { project } = await sheaf.up(inputs.repo(name));
        const changes = all.filter(({ repo }) => repo === name);
        const tasks = changes.map(({ task }) => task);
        const row = [name, ...scoreChanges(changes, await askHook(sheaf, project, tasks))];
        for (const prompts of Object.values(unrelated)) {
          const added = await askHook(sheaf, project, prompts);
          row.push(`${added.filter((code) => !code).length} of ${prompts.length}`);
        }
        rows.push(row);
      }
    } finally {
      await sheaf.stop();
    }
    const silent = Object.keys(unrelated).map((kind) => `No code: ${kind}`);
    printTable(['Repo', 'Changes given code', 'It holds a changed line', 'Median tokens', ...silent], rows);
  },
};

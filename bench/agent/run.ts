// npm run bench:agent -- --help
import { appendFileSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { findOnPath } from '../../cli/system/launcher';
import setUpScratch from '../../test/support/setup';
import { ROOT } from '../../test/support/sheaf';
import { messageOf } from '../../worker/core/errors';
import { copyOfRepo } from '../repos';
import { AGENTS, type Agent, ARMS, type Arm } from './agents';
import { checkAgainstSource, chooseQuestions, type Question, repoOf } from './questions';
import { printComparison, printReport, readResults, trialKey } from './report';
import { type Result, runTrial, type Trial } from './trial';

interface Flags {
  agent: string;
  models: string[];
  tasks: string[];
  arms: Arm[];
  repetitions: number;
  repos: string;
  out: string;
}

const ERRORS_IN_A_ROW = 3;

function countOf(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1.');
}

/** A checked copy of each repo that the questions are about. */
function checkoutsFor(questions: Question[], folder: string): Map<string, string> {
  const roots = new Map(
    [...new Set(questions.map(repoOf))].map((name) => [name, copyOfRepo(resolve(folder), name)]),
  );
  for (const question of questions) checkAgainstSource(question, roots.get(repoOf(question)) as string);
  return roots;
}

/** The arms of one question run together, each first in turn, so that none gains from time of day or a warm cache. */
function* trialsOf(
  questions: Question[],
  { agent, models, arms, repetitions }: Flags,
): Generator<[Trial, Question]> {
  for (let repetition = 1; repetition <= repetitions; repetition += 1) {
    for (const [index, question] of questions.entries()) {
      const first = (index + repetition) % arms.length;
      for (const arm of [...arms.slice(first), ...arms.slice(0, first)]) {
        for (const model of models)
          yield [{ agent, model, arm, question: question.id, repetition }, question];
      }
    }
  }
}

function verdictOf({ outcome, error }: Result): string {
  if (!outcome) return `error: ${error}`;
  return outcome.missing.length === 0 ? 'correct' : `missing ${outcome.missing.join(', ')}`;
}

async function run(flags: Flags): Promise<void> {
  const { program, keyVariable } = AGENTS[flags.agent] as Agent;
  if (!process.env[keyVariable]) throw new Error(`Set ${keyVariable}. This benchmark spends real money.`);
  if (!findOnPath(program)) throw new Error(`There is no ${program} on PATH. Install it first.`);
  const questions = chooseQuestions(flags.tasks);
  const roots = checkoutsFor(questions, flags.repos);
  const earlier = existsSync(flags.out) ? readResults(flags.out) : [];
  const done = new Set(earlier.filter(({ outcome }) => outcome).map(trialKey));
  let errors = 0;
  for (const [trial, question] of trialsOf(questions, flags)) {
    if (done.has(trialKey(trial))) continue;
    const result = await runTrial(trial, question, roots.get(repoOf(question)) as string);
    appendFileSync(flags.out, `${JSON.stringify(result)}\n`);
    console.error(`${trialKey(trial)}: ${verdictOf(result)}`);
    errors = result.outcome ? 0 : errors + 1;
    if (errors === ERRORS_IN_A_ROW)
      throw new Error(`${errors} trials in a row failed. Fix the cause and run again.`);
  }
  printReport(readResults(flags.out));
}

const reposOption = (): Option =>
  new Option('--repos <folder>', 'where the clones are kept').default(
    join(ROOT, 'node_modules/.cache/sheaf/repos'),
  );

const program = new Command('npm run bench:agent --');
program
  .command('run')
  .description('ask a real agent the questions, and add what the file of results lacks')
  .addOption(new Option('--agent <name>', 'which agent').choices(Object.keys(AGENTS)).makeOptionMandatory())
  .requiredOption('--models <names...>', 'as the agent names them')
  .option('--tasks <names...>', 'repos or question ids', [])
  .addOption(new Option('--arms <names...>', 'which tools the agent has').choices(ARMS).default([...ARMS]))
  .option('--repetitions <count>', 'how often each is asked', countOf, 1)
  .requiredOption('--out <file>', 'the file of results, as JSON lines')
  .addOption(reposOption())
  .action(run);
program
  .command('report <file>')
  .description('summarise a file of results')
  .action((file: string) => printReport(readResults(file)));
program
  .command('compare <before> <after>')
  .description('compare two files of results')
  .action((before: string, after: string) => printComparison(readResults(before), readResults(after)));
program
  .command('check')
  .description('check every required string against the pinned source; needs no key')
  .addOption(reposOption())
  .action(({ repos }: Flags) => {
    const questions = chooseQuestions([]);
    console.log(`${questions.length} questions hold on ${checkoutsFor(questions, repos).size} repos.`);
  });

process.once('exit', setUpScratch());
await program.parseAsync().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});

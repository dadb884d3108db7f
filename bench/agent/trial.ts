import { runProgram } from '../../test/support/programs';
import { installation } from '../../test/support/sheaf';
import { AGENTS, type Agent, type Arm, type Outcome } from './agents';
import { missingFrom, type Question } from './questions';

export interface Trial {
  agent: string;
  model: string;
  arm: Arm;
  question: string;
  repetition: number;
}

/** One line of a results file. It has an outcome or an error. */
export interface Result extends Trial {
  seconds: number;
  outcome?: Outcome & { missing: string[] };
  error?: string;
}

const PREAMBLE =
  'Answer from the code in this folder, and change nothing. Give names exactly as the code spells them.';
const NETWORK_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'];
const TRIAL_MS = 600_000;

function eventsIn(output: string): unknown[] {
  return output.split('\n').flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}

/**
 * Asks one question with a new home folder and a new Sheaf, so that nothing is remembered from an earlier
 * trial. The repo is indexed before the clock starts.
 */
export async function runTrial(trial: Trial, question: Question, root: string): Promise<Result> {
  const agent = AGENTS[trial.agent] as Agent;
  const sheaf = installation();
  const passed = ['PATH', agent.keyVariable, ...agent.variables, ...NETWORK_VARIABLES];
  const env = {
    ...Object.fromEntries(passed.map((name) => [name, process.env[name]])),
    HOME: sheaf.env.HOME,
  };
  try {
    if (trial.arm !== 'builtin') {
      await sheaf.up(root);
      await sheaf.text(['install', trial.agent, '--no-hooks']);
    }
    const args = agent.args(`${PREAMBLE}\n\n${question.prompt}`, trial.model, trial.arm);
    const start = performance.now();
    const { stdout, stderr } = await runProgram(agent.program, args, { cwd: root, env, timeout: TRIAL_MS });
    const seconds = (performance.now() - start) / 1000;
    const outcome = await agent.read(eventsIn(stdout), trial.model);
    if (!outcome) return { ...trial, seconds, error: (stdout + stderr).trim().slice(-1000) || 'No output.' };
    return { ...trial, seconds, outcome: { ...outcome, missing: missingFrom(outcome.answer, question) } };
  } finally {
    await sheaf.stop();
  }
}

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, scratchFolder, writeFiles } from '../test/support/folders';
import { claudeTranscript, jsonLines } from '../test/support/transcripts';
import { type Benchmark, printTable } from './benchmark';
import { dialogueOf, type Rig, sum, withRig } from './proxy/rig';
import { cpuMilliseconds, peakMegabytes, processesOf, resetPeak } from './running';
import { type Cost, expectText, sheafProgram } from './speed/processes';

const HEAP_MEGABYTES = 192;
const TOOL_OUTPUT = 'a line of tool output\n'.repeat(1000);
const CALLS_PER_FILE = 10;
const PROXIED_TURNS = 5;

/** One size of the jobs. They share a checkout and its project, and each builds on those before it. */
interface Trial {
  rig: Rig;
  size: number;
  root: string;
  project: string;
  sheaf(...args: string[]): Promise<Cost>;
}

interface Job {
  name: string;
  /** Makes the input, and returns the work to measure. */
  prepare(trial: Trial): () => Promise<Cost | undefined>;
}

function repeated(count: number, textOf: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => textOf(index)).join('');
}

function paragraph(step: number): string {
  return repeated(
    5,
    (part) =>
      `Stage ${step} of the export reads table t${step}x${part}, checks each row, and writes a batch. `,
  );
}

function callers(size: number, argument: string): string {
  const caller = (file: number, index: number): string =>
    `export function sell${file}x${index}() {\n  return price(${argument});\n}\n`;
  return repeated(30 * size, (file) => {
    const body = repeated(CALLS_PER_FILE, (index) => caller(file, index));
    return `--- shop${file}.ts\nimport { price } from './price';\n${body}`;
  });
}

/** The work of a command whose output must hold `wanted`. */
function command({ sheaf }: Trial, args: string[], wanted: string): () => Promise<Cost> {
  return async () => {
    const cost = await sheaf(...args);
    expectText(cost.stdout, wanted);
    return cost;
  };
}

const JOBS: Job[] = [
  {
    name: 'Ingest a transcript of 200 turns, 2.4 MB',
    prepare(trial) {
      const { project: session, size } = trial;
      const output = {
        type: 'user',
        sessionId: session,
        message: { content: [{ type: 'tool_result', content: TOOL_OUTPUT }] },
      };
      const exchange = (step: number): string =>
        claudeTranscript(session, [
          ['user', `Why does stage ${step} of the nightly export take so long?`],
          ['assistant', paragraph(step)],
        ]) + jsonLines([output]);
      const path = join(scratchFolder(), 'session.jsonl');
      writeFileSync(path, repeated(100 * size, exchange));
      return command(trial, ['ingest-transcript', path, '--end'], `${(200 * size).toLocaleString('en')} new`);
    },
  },
  {
    name: 'Add a document of 170 KB',
    prepare(trial) {
      const path = join(scratchFolder(), 'manual.md');
      writeFileSync(
        path,
        repeated(400 * trial.size, (step) => `## Stage ${step}\n\n${paragraph(step)}\n\n`),
      );
      return command(trial, ['doc', 'add', path], 'added');
    },
  },
  {
    name: 'Export both',
    prepare: (trial) =>
      command(trial, ['export', 'memory', '--project', trial.project, '-o', `${trial.root}.jsonl`], 'Wrote'),
  },
  {
    name: 'Import them',
    prepare: (trial) =>
      command(trial, ['import', `${trial.root}.jsonl`, '--project', `copy-${trial.project}`], 'Imported'),
  },
  {
    name: `${PROXIED_TURNS} proxied turns after a history of 200 messages`,
    prepare({ rig, size, project }) {
      const chat = dialogueOf(rig, 'anthropic', `chat-${project}`, { body: { stream: true } });
      for (let step = 0; step < 100 * size; step += 1)
        chat
          .add(`Go on to stage ${step}.`)
          .messages.push({ role: 'assistant', content: paragraph(step).repeat(4) });
      return async () => {
        for (let turn = 0; turn < PROXIED_TURNS; turn += 1) await chat.say(`What does stage ${turn} read?`);
        return undefined;
      };
    },
  },
  {
    name: 'List the 300 callers of a function',
    prepare: (trial) => command(trial, ['graph', 'callers', 'price'], 'sell0x0'),
  },
  {
    name: 'Review 30 changed files, with their sync',
    prepare: (trial) => () => {
      writeFiles(trial.root, callers(trial.size, '2'));
      return command(trial, ['review'], `${30 * trial.size} files`)();
    },
  },
];

interface Usage {
  cpuMs: number;
  /** The peak of the command, and that of the server, the Worker and the links together. */
  commandMegabytes: number;
  serviceMegabytes: number;
}

async function usageOf(home: string, work: () => Promise<Cost | undefined>): Promise<Usage> {
  const processes = processesOf(home);
  processes.forEach(resetPeak);
  const before = sum(processes.map(cpuMilliseconds));
  const cost = await work();
  return {
    cpuMs: sum(processes.map(cpuMilliseconds)) - before + (cost?.cpuMs ?? 0),
    commandMegabytes: cost?.megabytes ?? 0,
    serviceMegabytes: sum(processes.map(peakMegabytes)),
  };
}

async function runJobs(rig: Rig, size: number): Promise<Usage[]> {
  const root = makeRepo(`--- price.ts\nexport function price(count: number) {}\n${callers(size, '1')}`);
  const { project } = await rig.sheaf.up(root);
  const program = sheafProgram(rig.sheaf.env);
  const trial: Trial = { rig, size, root, project, sheaf: (...args) => program(root, ...args) };
  const usages: Usage[] = [];
  for (const { prepare } of JOBS) usages.push(await usageOf(rig.sheaf.home, prepare(trial)));
  return usages;
}

function growthOf(usual = 0, tenfold = 0): string {
  return usual ? `${Math.round(usual)} → ${Math.round(tenfold)} (${(tenfold / usual).toFixed(1)}×)` : '';
}

export const tenfold: Benchmark = {
  name: 'tenfold',
  summary: `Each main job at its usual size and at ten times that, with every Node heap capped at ${HEAP_MEGABYTES} MB. No embedding model is loaded. Linux only.`,
  run: () =>
    withRig({ NODE_OPTIONS: `--max-old-space-size=${HEAP_MEGABYTES}` }, async (rig) => {
      // The first run compiles the code, which would flatter the ratios.
      await runJobs(rig, 1);
      const usual = await runJobs(rig, 1);
      const large = await runJobs(rig, 10);
      const measures = ['cpuMs', 'commandMegabytes', 'serviceMegabytes'] as const;
      printTable(
        ['Job, at its usual size', 'CPU ms, all processes', "Command's peak MB", "Service's peak MB"],
        JOBS.map(({ name }, at) => [
          name,
          ...measures.map((key) => growthOf(usual[at]?.[key], large[at]?.[key])),
        ]),
      );
    }),
};

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mockEmbedder } from '../../test/support/embedder';
import { scratchFolder } from '../../test/support/folders';
import { mockProvider } from '../../test/support/provider';
import { installation } from '../../test/support/sheaf';
import { countTokens } from '../../worker/core/budget';
import { formatBytes } from '../../worker/core/limits';
import { type Benchmark, type Inputs, printTable } from '../benchmark';
import { type Action, dailyActions, linesOf, post, turnsOf } from './actions';
import { printBills, printFreeRoom } from './bill';
import { type Meter, type Reading, type Sheaf, serveMetered, TOTALS, type Usage } from './metered';

type Measured = Action & { reading: Reading };

const rounded = (value: number): string => Number(value.toPrecision(3)).toLocaleString('en');

function dayOf(actions: Measured[]): Usage {
  const total = (name: keyof Usage): number =>
    actions.reduce((sum, { reading, samples, daily }) => sum + (reading[name] / samples) * daily, 0);
  return Object.fromEntries(TOTALS.map((name) => [name, total(name)])) as Usage;
}

async function measure(meter: Meter, actions: Action[]): Promise<Measured[]> {
  const measured: Measured[] = [];
  for (const action of actions) {
    const reading = await meter(async () => {
      for (let sample = 0; sample < action.samples; sample += 1) await action.run(sample);
    });
    measured.push({ ...action, reading });
  }
  return measured;
}

/** Work that is rare and large, where a limit would be met first. */
function heavyActions(sheaf: Sheaf, repo: string, nextTurn: () => string): Action[] {
  const turns = (count: number): string[] => Array.from({ length: count }, nextTurn);
  const file = join(scratchFolder(), 'memory.jsonl');
  const work: Record<string, () => Promise<unknown>> = {
    'First sync of fastapi': () => sheaf.text(['sync', repo, '--project', 'large']),
    'A transcript of 1,500 turns': () =>
      post(sheaf, '/api/projects/large/transcripts?event=end', linesOf(turns(1500)), 'long'),
    'A document of 500 KB': () =>
      post(sheaf, '/api/projects/large/documents', { name: 'manual.md', text: turns(500).join('\n\n') }),
    Export: async () => writeFileSync(file, await sheaf.text(['export', 'memory', '--project', 'large'])),
    'Project delete': () => sheaf.text(['project', 'delete', 'large']),
    Import: () => sheaf.text(['import', file]),
  };
  return Object.entries(work).map(([name, run]) => ({ name, samples: 1, daily: 0, run }));
}

function printUsage(actions: Measured[]): void {
  const names = [
    'Requests',
    'Object requests',
    'Object ms',
    'Rows written',
    'Rows read',
    'Queries',
    'CPU ms',
  ];
  printTable(
    ['Each', 'A day', ...names, 'Postgres bytes', 'Tokens embedded'],
    actions.map(({ name, daily, samples, reading }) => [
      name,
      daily,
      ...TOTALS.map((total) => rounded(reading[total] / samples)),
    ]),
  );
}

function printPeaks(actions: Measured[]): void {
  const peak = (name: keyof Reading, show: (value: number) => string): string[] => {
    const [highest] = actions.toSorted((one, other) => other.reading[name] - one.reading[name]);
    return [show(highest?.reading[name] ?? 0), highest?.name ?? ''];
  };
  printTable(
    ['Highest seen', 'Limit', 'Seen', 'In'],
    [
      ['Outside requests in one invocation', '50 (free), 10,000', ...peak('subrequests', String)],
      ['SQL statement in an object', '100 KB', ...peak('statementBytes', formatBytes)],
      ['Bound parameters', '100', ...peak('parameters', String)],
      ['Bound value', '2 MB', ...peak('valueBytes', formatBytes)],
      ['Request to Neon', '64 MB', ...peak('queryBytes', formatBytes)],
    ],
  );
}

async function run(inputs: Inputs): Promise<void> {
  const [embedder, provider] = [await mockEmbedder(), await mockProvider('Done.')];
  const sheaf = installation({
    SHEAF_ANTHROPIC_URL: provider.url,
    // As many dimensions as the default model on Workers AI.
    SHEAF_EMBEDDING_MODEL: 'openai/wide',
    SHEAF_EMBEDDING_URL: embedder.url,
    SHEAF_EMBEDDING_KEY: 'made-up',
  });
  let embedded = 0;
  const embeddedTokens = (): number => {
    for (const text of embedder.calls.splice(0).flatMap(({ input }) => input)) embedded += countTokens(text);
    return embedded;
  };
  try {
    const meter = await serveMetered(sheaf, embeddedTokens);
    await sheaf.fetch('/api/health');
    const nextTurn = turnsOf(join(inputs.repo('flask'), 'docs'));
    const daily = await measure(meter, dailyActions(sheaf, inputs.repo('hono'), nextTurn));
    const days = {
      'MCP and hooks': dayOf(daily.filter(({ viaProxy }) => !viaProxy)),
      'proxy too': dayOf(daily),
    };
    const all = [...daily, ...(await measure(meter, heavyActions(sheaf, inputs.repo('fastapi'), nextTurn)))];
    printUsage(all);
    printPeaks(all);
    printFreeRoom(days);
    printBills(days);
  } finally {
    await sheaf.stop();
    embedder.close();
    await provider.close();
  }
}

export const cost: Benchmark = {
  name: 'cost',
  summary: 'What each action uses of Cloudflare and Neon, against their limits and prices. Needs Linux.',
  run,
};

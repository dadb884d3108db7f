import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer';
import { languageOf } from '../../cli/parse/languages';
import { scratchFolder } from '../../test/support/folders';
import { installation } from '../../test/support/sheaf';
import { watching } from '../../test/support/syncing';
import { type Benchmark, median, printTable, timed } from '../benchmark';
import { freePort, HeapProbe } from './heap';
import { sheafProgram } from './processes';

const COMMON_NAME = 'get';
const BUDGET = 1000;
const SAVES = 5;

type Server = ReturnType<typeof installation>;
type Row = (string | number)[];

async function measureSync(
  server: Server,
  folder: string,
): Promise<{ row: Row; sources: string[]; ms: number }> {
  const sheaf = sheafProgram(server.env);
  const cold = await sheaf(folder, 'sync', '--json');
  const { changed, skipped }: { changed: string[]; skipped: unknown[] } = JSON.parse(cold.stdout);
  const sources = changed.filter(languageOf);
  const megabytes = (paths: string[]): number =>
    paths.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0) / 2 ** 20;
  const counts = [changed.length, sources.length, skipped.length];
  const sizes = [megabytes(changed), megabytes(sources)];
  const costs = [
    cold.ms,
    ...sizes.map((size) => cold.ms / size),
    cold.megabytes,
    (await sheaf(folder, 'sync')).ms,
  ];
  return {
    row: [basename(folder), ...counts, ...sizes.map((size) => size.toFixed(1)), ...costs.map(Math.round)],
    sources,
    ms: cold.ms,
  };
}

/** `file` is saved with a line more, and then put back. */
async function measureQueries(
  server: Server,
  heap: HeapProbe,
  folder: string,
  file: string,
  coldMs: number,
): Promise<Row[]> {
  const link = await watching(server, folder);
  const original = readFileSync(file);
  const rows: Row[] = [];
  const ask = (tool: string, args: object): Promise<string> =>
    server.tool(link.project ?? '', tool, { ...args, budget: BUDGET });
  const measure = async (label: string, query: () => Promise<string>, times = 1): Promise<void> => {
    let reply = '';
    const durations: number[] = [];
    while (durations.length < times) {
      durations.push(
        await timed(async () => {
          reply = await query();
        }),
      );
    }
    const megabytes = [await heap.megabytes(), await heap.liveMegabytes()];
    const ms = median(durations);
    rows.push([
      label,
      Math.round(ms),
      (ms / coldMs).toFixed(3),
      countTokens(reply),
      ...megabytes.map(Math.round),
    ]);
  };
  const callers = (): Promise<string> => ask('graph', { relation: 'callers', target: COMMON_NAME });
  let saves = 0;
  const saveAndAsk = (): Promise<string> => {
    saves += 1;
    writeFileSync(file, `${original}${'\n'.repeat(saves)}`);
    return callers();
  };
  try {
    await sleep(2000);
    await measure(`callers of \`${COMMON_NAME}\`, first`, callers);
    await measure('the same again', callers, 3);
    await measure('the same after a file is saved', saveAndAsk, SAVES);
    await measure(`search \`${COMMON_NAME}\``, () => ask('search', { query: COMMON_NAME }));
    await measure('context for a task', () => ask('get_project_context', { task: 'get the list of users' }));
  } finally {
    writeFileSync(file, original);
    await link.stop();
  }
  return rows;
}

export const scale: Benchmark = {
  name: 'scale',
  summary:
    'A cold sync of the large repo in `--large FOLDER` beside fastapi, then queries on it, and the heap.',
  async run(inputs) {
    const folder = inputs.large();
    const port = await freePort();
    const server = installation({ SHEAF_INSPECTOR_PORT: String(port) });
    try {
      await server.up(scratchFolder());
      const heap = await HeapProbe.connect(port);
      const small = await measureSync(server, inputs.repo('fastapi'));
      let peak = 0;
      const sampler = setInterval(async () => {
        const megabytes = await heap.megabytes();
        peak = Math.max(peak, megabytes);
      }, 500);
      const large = await measureSync(server, folder).finally(() => clearInterval(sampler));
      printTable(
        [
          'Repo',
          'Files',
          'Source files',
          'Skipped',
          'MB',
          'Source MB',
          'Cold ms',
          'ms/MB',
          'ms/source MB',
          'Peak MB',
          'No change ms',
        ],
        [small.row, large.row],
      );
      console.log(`Highest heap during the large sync, garbage included: ${Math.round(peak)} MB\n`);
      const saved = join(folder, large.sources[Math.floor(large.sources.length / 2)] ?? '');
      printTable(
        [
          `Query, with a budget of ${BUDGET}`,
          'ms',
          'Share of a cold sync',
          'Tokens',
          'Heap MB with garbage',
          'Live heap MB',
        ],
        await measureQueries(server, heap, folder, saved, large.ms),
      );
      heap.close();
    } finally {
      await server.stop();
    }
  },
};

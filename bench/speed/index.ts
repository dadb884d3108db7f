import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { git, scratchFolder } from '../../test/support/folders';
import { installation } from '../../test/support/sheaf';
import { watching } from '../../test/support/syncing';
import { type Benchmark, median, printTable, timed } from '../benchmark';
import { codegraphProgram, expectText, type Program, sheafProgram } from './processes';

const ROUNDS = 3;
/** A person does not save a file in the second in which the link opens. */
const PAUSE_MS = 1500;

interface Case {
  repo: string;
  symbol: string;
  file: string;
  /** A new function that calls `symbol`. */
  caller(name: string): string;
}

const CASES: Case[] = [
  {
    repo: 'express',
    symbol: 'tryRender',
    file: 'lib/application.js',
    caller: (name) => `function ${name}() { tryRender() }`,
  },
  {
    repo: 'gin',
    symbol: 'debugPrint',
    file: 'gin.go',
    caller: (name) => `func ${name}() { debugPrint("") }`,
  },
  {
    repo: 'ripgrep',
    symbol: 'eprint_nothing_searched',
    file: 'crates/core/main.rs',
    caller: (name) => `fn ${name}() { eprint_nothing_searched(); }`,
  },
  {
    repo: 'hono',
    symbol: 'getPathNoStrict',
    file: 'src/hono-base.ts',
    caller: (name) => `function ${name}() { getPathNoStrict(request) }`,
  },
  {
    repo: 'fastapi',
    symbol: 'get_dependant',
    file: 'fastapi/routing.py',
    caller: (name) => `def ${name}():\n    get_dependant()`,
  },
];

const WORKS = {
  cold: 'Cold sync plus the first callers query (ms)',
  linked: 'The same in one command, which also opens the link (ms)',
  unchanged: 'Sync with nothing changed (ms)',
  saved: 'One file saved, until a query shows it (ms)',
  worktree: 'A second worktree, beside a cold index (ms)',
  memory: 'Peak memory of the sync process (MB)',
};

type Samples = Record<keyof typeof WORKS, { ours: number[]; theirs: number[] }>;

interface Bench {
  server: ReturnType<typeof installation>;
  sheaf: Program;
  codegraph: Program;
  samples: Samples;
}

function note(samples: Samples[keyof Samples], ours: number, theirs: number): void {
  samples.ours.push(ours);
  samples.theirs.push(theirs);
}

/** Each round is a new project, so that nothing is left from the one before. */
async function measureSyncs(
  bench: Bench,
  { repo, symbol }: Case,
  folders: string[],
  round: number,
): Promise<void> {
  const { sheaf, codegraph, samples } = bench;
  const [ours = '', theirs = '', worktree = ''] = folders;
  const project = ['--project', `${repo}-${round}`];
  rmSync(join(theirs, '.codegraph'), { recursive: true, force: true });
  const index = await codegraph(theirs, 'init', theirs);
  const theirQuery = await codegraph(theirs, 'callers', symbol, '--path', theirs);
  const sync = await sheaf(ours, 'sync', ...project);
  const query = await sheaf(ours, 'graph', 'callers', symbol, '--no-sync', ...project);
  expectText(query.stdout, `callers of ${symbol}`);
  note(samples.cold, sync.ms + query.ms, index.ms + theirQuery.ms);
  note(samples.memory, sync.megabytes, index.megabytes);
  note(
    samples.unchanged,
    (await sheaf(ours, 'sync', ...project)).ms,
    (await codegraph(theirs, 'sync', theirs)).ms,
  );
  note(samples.worktree, (await sheaf(worktree, 'sync', ...project)).ms, index.ms);
  if (round > 0) return;
  const alone = await sheaf(ours, 'graph', 'callers', symbol, '--project', `${repo}-linked`);
  note(samples.linked, alone.ms, index.ms + theirQuery.ms);
  await bench.server.fetch(
    `/api/projects/${repo}-linked/checkouts/${await checkoutOf(bench, `${repo}-linked`)}`,
    { method: 'DELETE' },
  );
}

async function checkoutOf({ server }: Bench, project: string): Promise<string> {
  const { checkouts } = JSON.parse(await (await server.fetch(`/api/projects/${project}/checkouts`)).text());
  return checkouts[0].id;
}

async function measureSaves(
  bench: Bench,
  { repo, symbol, file, caller }: Case,
  folders: string[],
): Promise<void> {
  const { server, codegraph, samples } = bench;
  const [ours = '', theirs = ''] = folders;
  const link = await watching(server, ours, '--project', `${repo}-0`);
  const { client, ask } = await server.mcp(`${server.url}/mcp?project=${repo}-0`);
  try {
    await sleep(PAUSE_MS);
    for (let round = 0; round < ROUNDS; round += 1) {
      const name = `savedCaller${round}`;
      const save = (folder: string): void => appendFileSync(join(folder, file), `\n${caller(name)}\n`);
      const ourTime = await timed(async () => {
        save(ours);
        expectText(await ask('graph', { relation: 'callers', target: symbol }), name);
      });
      const theirTime = await timed(async () => {
        save(theirs);
        await codegraph(theirs, 'sync', theirs);
        await codegraph(theirs, 'callers', symbol, '--path', theirs);
      });
      note(samples.saved, ourTime, theirTime);
    }
  } finally {
    await client.close();
    await link.stop();
  }
}

function cellOf({ ours, theirs }: Samples[keyof Samples]): string {
  return `**${(median(ours) / median(theirs)).toFixed(2)}×** ${Math.round(median(ours))} / ${Math.round(median(theirs))}`;
}

export const speed: Benchmark = {
  name: 'speed',
  summary: `Whole-process wall time with the server up, as Sheaf / CodeGraph 1.6.1. Medians of ${ROUNDS} interleaved rounds.`,
  async run(inputs) {
    const server = installation();
    const programs = { sheaf: sheafProgram(server.env), codegraph: codegraphProgram(scratchFolder()) };
    const works = Object.keys(WORKS) as (keyof Samples)[];
    const columns: Samples[] = [];
    try {
      await server.up(scratchFolder());
      for (const each of CASES) {
        const samples = Object.fromEntries(
          works.map((work) => [work, { ours: [], theirs: [] }]),
        ) as unknown as Samples;
        const bench = { server, ...programs, samples };
        const [ours, worktree] = [inputs.repo(each.repo), scratchFolder()];
        git(ours, 'worktree', 'add', '--detach', worktree);
        const folders = [ours, inputs.repo(each.repo), worktree];
        for (let round = 0; round < ROUNDS; round += 1) await measureSyncs(bench, each, folders, round);
        await measureSaves(bench, each, folders);
        columns.push(samples);
      }
    } finally {
      await server.stop();
    }
    printTable(
      ['Work', ...CASES.map(({ repo }) => repo)],
      works.map((work) => [WORKS[work], ...columns.map((samples) => cellOf(samples[work]))]),
    );
  },
};

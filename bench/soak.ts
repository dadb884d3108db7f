import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { git } from '../test/support/folders';
import { installation } from '../test/support/sheaf';
import { plainTranscript } from '../test/support/transcripts';
import { type Benchmark, printTable } from './benchmark';
import { processesOf, residentMegabytes } from './running';
import { freePort, HeapProbe } from './speed/heap';
import { expectText } from './speed/processes';

const ACTION_MS = 1000;
const SAMPLES = 10;
const ROUNDS_PER_SESSION = 10;
const SYMBOLS = ['compose', 'Context', 'getPath', 'HTTPException', 'parseBody', 'mergePath', 'getCookie'];

type Sheaf = ReturnType<typeof installation>;

/** Endless rounds of work. Each edits another file and asks about a name that is new, so no cache can settle. */
async function* actions(sheaf: Sheaf, project: string, root: string): AsyncGenerator<unknown> {
  const files = git(root, 'ls-files', 'src/*.ts').split('\n');
  const ask = (tool: string, args: object): Promise<string> => sheaf.tool(project, tool, args);
  for (let round = 0; ; round += 1) {
    const file = files[(round * 7) % files.length] ?? '';
    const symbol = SYMBOLS[round % SYMBOLS.length];
    const added = `addedInRound${round}`;
    const original = readFileSync(join(root, file), 'utf8');
    yield writeFileSync(join(root, file), `${original}\nexport function ${added}() {}\n`);
    yield expectText(await ask('search', { query: added }), file);
    yield ask('graph', { relation: round % 2 ? 'impact' : 'callers', target: symbol });
    yield ask('read', { paths: [file] });
    yield ask('edit', { edits: [{ path: file, start: '0', text: `// Round ${round}` }] });
    yield ask('review', {});
    yield ask('save_context', {
      text: `\`${added}\` in ${file} stays empty, because ${symbol} does the work.`,
    });
    const reply = await sheaf.fetch(`/api/projects/${project}/transcripts?wait=true`, {
      headers: { 'x-sheaf-session': `session-${Math.floor(round / ROUNDS_PER_SESSION)}` },
      body: plainTranscript(
        ['user', `Why does ${file} need ${added}, when it already has ${symbol}?`],
        ['assistant', `We decided to keep ${added} apart from ${symbol}, since they change at other times.`],
      ),
    });
    yield expectText(await reply.text(), '"stored":2');
    yield ask('get_project_context', { task: `Make ${symbol} use ${added}` });
    yield ask('search', { query: `Round ${round}`, kind: 'text' });
    yield writeFileSync(join(root, file), original);
  }
}

export const soak: Benchmark = {
  name: 'soak',
  summary:
    "Memory of a linked server on hono, under one edit, query, note or turn a second for `--minutes`. The live heap is read only at the end, since that takes a snapshot, which adds to workerd's resident size. No embedding model is loaded. Linux only.",
  isLong: true,

  async run({ repo, minutes }) {
    if (!(minutes > 0)) throw new Error('Give --minutes a number above 0.');
    const root = repo('hono');
    const port = await freePort();
    const sheaf = installation({ SHEAF_INSPECTOR_PORT: String(port) });
    try {
      const work = actions(sheaf, (await sheaf.up(root, '--allow-edit')).project, root);
      const heap = await HeapProbe.connect(port);
      const processes = processesOf(sheaf.home);
      const rows: number[][] = [];
      const start = Date.now();
      let done = 0;
      for (let sample = 1; sample <= SAMPLES; sample += 1) {
        const minute = (minutes * sample) / SAMPLES;
        for (; Date.now() < start + minute * 60_000; done += 1)
          await Promise.all([work.next(), sleep(ACTION_MS)]);
        const resident = processes.map(residentMegabytes);
        const row = [minute, done, ...resident, Number((await heap.megabytes()).toFixed(1))];
        rows.push(row);
        console.error(row.join(' '));
      }
      const live = await heap.liveMegabytes();
      heap.close();
      printTable(
        [
          'Minute',
          'Actions',
          ...processes.map(({ role }) => `${role}, resident MB`),
          "Worker's heap MB, with garbage",
        ],
        rows,
      );
      printTable(["Worker's live heap MB"], [[live.toFixed(1)]]);
    } finally {
      await sheaf.stop();
    }
  },
};

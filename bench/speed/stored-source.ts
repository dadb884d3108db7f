import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { git, scratchFolder } from '../../test/support/folders';
import { installation } from '../../test/support/sheaf';
import { watching } from '../../test/support/syncing';
import { type Benchmark, median, printTable, timed } from '../benchmark';
import { freePort, HeapProbe } from './heap';

const ROUNDS = 3;

const QUERIES: [label: string, tool: string, args: object][] = [
  ['read a symbol', 'read', { paths: ['django/db/models/query.py#QuerySet.get_or_create'] }],
  ['a rare text', 'search', { kind: 'text', query: 'matching query does not exist' }],
  ['a common text', 'search', { kind: 'text', query: 'self.assertEqual' }],
  ['a text of two letters', 'search', { kind: 'text', query: 'zq' }],
  ['a regex with literals', 'search', { kind: 'regex', query: 'def (get|set)_\\w+_cache' }],
  ['a regex with none', 'search', { kind: 'regex', query: '[0-9]{3}-[0-9]{3}-[0-9]{4}' }],
  ['callers, with the text net', 'graph', { relation: 'callers', target: 'get_absolute_url' }],
  ['context for a task', 'get_project_context', { task: 'bulk_create ignores update_conflicts on SQLite' }],
];

type Server = ReturnType<typeof installation>;
type Row = (string | number)[];

const megabytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(1);

async function measureSyncs(server: Server, cwd: string, project: string): Promise<Row[]> {
  const get = async (route: string): Promise<Record<string, number>> =>
    JSON.parse(await (await server.fetch(`/api/projects/${project}/${route}`)).text());
  const sync = async (label: string): Promise<Row> => {
    const ms = await timed(() => server.text(['sync'], { cwd }));
    const [{ texts = 0, bytes: textBytes = 0 }, { rows = 0, bytes = 0 }] = [
      await get('source'),
      await get('size'),
    ];
    return [label, Math.round(ms), texts, megabytes(textBytes), rows, megabytes(bytes)];
  };
  const facts = await sync('Facts only');
  await server.text(['project', 'settings', '--store-source'], { cwd });
  const first = await sync('Then with source');
  appendFileSync(join(cwd, 'README.rst'), '\nOne more line.\n');
  git(cwd, 'commit', '-am', 'Change one file');
  return [facts, first, await sync('A commit of one file'), await sync('No change')];
}

/** The owner has a link and the teammate only a token. They ask in turn. */
async function measureQueries(server: Server, project: string, heap: HeapProbe): Promise<Row[]> {
  const { token } = await server.json(['token', 'create', 'teammate', '--read-only']);
  const rows: Row[] = [];
  for (const [label, tool, body] of QUERIES) {
    const sides = [server.token(), token].map((bearer) => ({ bearer, text: '', times: [] as number[] }));
    for (let round = 0; round <= ROUNDS; round += 1) {
      for (const side of sides) {
        const headers = { authorization: `Bearer ${side.bearer}` };
        const ask = async (): Promise<void> => {
          const reply = await server.fetch(`/api/projects/${project}/tools/${tool}`, { body, headers });
          const { data, error } = JSON.parse(await reply.text());
          if (error) throw new Error(`${label}: ${error.message}`);
          side.text = JSON.stringify(data);
        };
        side.times.push(await timed(ask));
      }
    }
    const times = sides.map((side) => Math.round(median(side.times.slice(1))));
    rows.push([
      label,
      ...times,
      sides[0]?.text === sides[1]?.text ? 'yes' : 'no',
      Math.round(await heap.megabytes()),
    ]);
  }
  return rows;
}

export const storedSource: Benchmark = {
  name: 'stored-source',
  summary: 'Stored source beside the link, on the source distribution of Django 5.2 in `--django FOLDER`.',
  isLong: true,
  async run(inputs) {
    const cwd = scratchFolder();
    cpSync(inputs.django(), cwd, { recursive: true });
    for (const args of ['init -b main', 'add --all', 'commit --quiet -m Import'])
      git(cwd, ...args.split(' '));
    const port = await freePort();
    const server = installation({ SHEAF_INSPECTOR_PORT: String(port) });
    try {
      await server.up(scratchFolder());
      const { project } = await server.json(['project', 'settings'], { cwd });
      printTable(
        ['Sync', 'ms', 'Texts', 'Text MB', 'Rows held', 'Object MB'],
        await measureSyncs(server, cwd, project),
      );
      const [link, heap] = [await watching(server, cwd), await HeapProbe.connect(port)];
      const rows = await measureQueries(server, project, heap).finally(() => link.stop());
      printTable(['Query', 'Link ms', 'Stored ms', 'Same data', 'Heap MB with garbage'], rows);
      console.log(`Live heap afterwards: ${Math.round(await heap.liveMegabytes())} MB\n`);
      heap.close();
    } finally {
      await server.stop();
    }
  },
};

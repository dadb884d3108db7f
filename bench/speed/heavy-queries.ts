import { cpSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { git, scratchFolder } from '../../test/support/folders';
import { type MockProvider, mockProvider } from '../../test/support/provider';
import { installation } from '../../test/support/sheaf';
import { watching } from '../../test/support/syncing';
import { type Benchmark, printTable, timed } from '../benchmark';
import { expectText, sheafProgram } from './processes';

const CHUNK_MS = 10;
const PROJECT = 'django';

type Server = ReturnType<typeof installation>;
type Query = [label: string, tool: string, args: object, expected: string];

function relation(name: string, target: string, expected: string, depth?: number): Query {
  return [`${name} ${target}`, 'graph', { relation: name, target, depth }, expected];
}

/** The slowest comes first, so that nothing is cached for it. */
const QUERIES: Query[] = [
  relation('impact', 'django/db/models/base.py', 'depth 2'),
  relation('tests', 'django/utils/text.py', 'direct ('),
  relation('callers', 'QuerySet.filter', 'callers of QuerySet.filter', 2),
  relation('dependents', 'django/utils/functional.py', 'django/'),
  relation('subtypes', 'django/db/models/base.py#Model', 'subtypes of Model', 3),
  ['search get', 'search', { query: 'get' }, 'definitions'],
  ['context', 'get_project_context', { task: 'Fix the ordering of a queryset after union' }, '.py'],
];

/** Streams an answer through the proxy of another project. `finish` ends it, and gives its longest silence. */
async function openStream(server: Server, provider: MockProvider): Promise<{ finish(): Promise<number> }> {
  let isOpen = true;
  provider.script = {
    text: 'Done.',
    async *chunks([first = '', ...rest]) {
      yield first;
      for (; isOpen; await sleep(CHUNK_MS)) yield 'event: ping\ndata: {"type":"ping"}\n\n';
      yield* rest;
    },
  };
  const response = await fetch(`${server.url}/v1/messages`, {
    method: 'POST',
    headers: { 'x-sheaf-token': server.token(), 'x-sheaf-project': 'other', 'x-api-key': 'none' },
    body: JSON.stringify({
      model: 'claude-sonnet-4-5',
      max_tokens: 10,
      stream: true,
      messages: [{ role: 'user', content: 'Hello' }],
    }),
  });
  if (!response.ok) throw new Error(`The proxy refused the stream: ${await response.text()}`);
  let [last, longest] = [performance.now(), 0];
  const reading = (async () => {
    for await (const _ of response.body ?? []) {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    }
  })();
  // When a query fails, the server is stopped under the stream, and the query's error is the one to show.
  reading.catch(() => {});
  return {
    async finish() {
      isOpen = false;
      await reading;
      return longest;
    },
  };
}

async function askWhole(server: Server, [label, tool, args, expected]: Query): Promise<void> {
  const reply = await server.tool(PROJECT, tool, args);
  if (reply.includes('(partial:')) throw new Error(`The reply to ${label} is partial.`);
  expectText(reply, expected);
}

export const heavyQueries: Benchmark = {
  name: 'heavy-queries',
  summary:
    "The heaviest queries on Django 5.2 and the stall of another project's stream, as shares of a cold sync.",
  async run(inputs) {
    const folder = scratchFolder();
    cpSync(inputs.django(), folder, { recursive: true });
    git(folder, 'init');
    const provider = await mockProvider();
    const server = installation(provider.settings);
    try {
      await server.up(scratchFolder());
      const cold = (await sheafProgram(server.env)(folder, 'sync', '--project', PROJECT)).ms;
      const link = await watching(server, folder, '--project', PROJECT);
      const share = (ms: number): string => `**${(ms / cold).toFixed(3)}** ${Math.round(ms)}`;
      const rows: string[][] = [];
      try {
        await (await openStream(server, provider)).finish();
        for (const query of QUERIES) {
          const stream = await openStream(server, provider);
          const times = [
            await timed(() => askWhole(server, query)),
            await timed(() => askWhole(server, query)),
          ];
          rows.push([query[0], ...[...times, await stream.finish()].map(share)]);
        }
      } finally {
        await link.stop();
      }
      console.log(`Cold sync: ${Math.round(cold)} ms\n`);
      printTable(['Query', 'First (ms)', 'Repeated (ms)', 'Longest stall (ms)'], rows);
    } finally {
      await server.stop();
      provider.close();
    }
  },
};

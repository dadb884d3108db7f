import { installation } from '../test/support/sheaf';
import { type Benchmark, median, printTable, timed } from './benchmark';
import { expectText } from './speed/processes';

const WARM_UP_ROUNDS = 50;
const ROUNDS = 200;

const QUERIES: [label: string, tool: string, args: object, expected: string][] = [
  ['graph callers', 'graph', { relation: 'callers', target: 'getPathNoStrict' }, 'src/utils/url.test.ts'],
  ['search, a symbol', 'search', { query: 'getPathNoStrict' }, 'src/utils/url.ts'],
  ['read, a symbol', 'read', { paths: ['src/utils/url.ts#getPathNoStrict'] }, 'getPath(request)'],
  ['search, a text', 'search', { query: 'called multiple times', kind: 'text' }, 'src/compose.ts'],
  ['search, a regex', 'search', { query: String.raw`getPath\w+\(`, kind: 'regex' }, 'src/utils/url.test.ts'],
  [
    'search, a regex that needs ripgrep',
    'search',
    { query: String.raw`\d{4}-\d\d-\d\d`, kind: 'regex' },
    'matches',
  ],
];

export const queryLatency: Benchmark = {
  name: 'query-latency',
  summary: 'A warm, linked MCP call on hono against GET /healthz of the same Worker, taken in turn.',
  async run({ repo }) {
    const sheaf = installation();
    try {
      const { mcpUrl } = await sheaf.up(repo('hono'));
      const headers = {
        authorization: `Bearer ${sheaf.token()}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        'mcp-protocol-version': '2025-06-18',
      };
      const rows: string[][] = [];
      for (const [label, name, args, expected] of QUERIES) {
        const body = JSON.stringify({
          jsonrpc: '2.0',
          id: 1,
          method: 'tools/call',
          params: { name, arguments: args },
        });
        const ask = async (): Promise<void> =>
          expectText(await (await fetch(mcpUrl, { method: 'POST', headers, body })).text(), expected);
        const bare: number[] = [];
        const asked: number[] = [];
        for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
          bare.push(await timed(async () => (await fetch(`${sheaf.url}/healthz`)).text()));
          asked.push(await timed(ask));
        }
        const [floor, cost] = [median(bare.slice(WARM_UP_ROUNDS)), median(asked.slice(WARM_UP_ROUNDS))];
        rows.push([label, cost.toFixed(1), floor.toFixed(1), `${(cost / floor).toFixed(1)}×`]);
      }
      printTable(['Query', 'Median ms', 'Bare route', 'Ratio'], rows);
    } finally {
      await sheaf.stop();
    }
  },
};

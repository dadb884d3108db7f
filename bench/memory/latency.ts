import pg from 'pg';
import { mockEmbedder } from '../../test/support/embedder';
import { type Benchmark, median, printTable, timed } from '../benchmark';
import { percent, type Sheaf, shareFound, withServer } from './server';
import { MODEL, seed, wordsOf } from './synthetic';

const SIZES = new Map([2000, 20_000, 200_000].map((size) => [`size-${size}`, size]));
const QUERIES = 100;
const QUERY_WORDS = 6;
const DATABASE = 'sheaf_bench';

/** Each query is some words of one passage. The sizes take turns, so that they share any noise. */
async function measure(sheaf: Sheaf): Promise<void> {
  const results = [...SIZES].map(([project, size]) => ({
    project,
    size,
    times: [] as number[],
    found: [] as number[],
  }));
  for (let query = 0; query < QUERIES; query += 1) {
    for (const { project, size, times, found } of results) {
      const words = wordsOf(project, Math.floor((size * query) / QUERIES));
      const task = words.slice(0, QUERY_WORDS).join(' ');
      let reply = '';
      const ask = async (): Promise<void> => {
        reply = await sheaf.tool(project, 'get_project_context', { task });
      };
      times.push(await timed(ask));
      found.push(shareFound([words.join(' ')], reply));
    }
  }
  printTable(
    ['Memories', 'Median, ms', '95th percentile, ms', 'Times the size before', 'Passage found, %'],
    results.map(({ size, times, found }, at) => [
      size.toLocaleString('en'),
      median(times).toFixed(0),
      (times.toSorted((left, right) => left - right)[Math.floor(QUERIES * 0.95)] ?? 0).toFixed(0),
      at > 0 ? (median(times) / median(results[at - 1]?.times ?? [])).toFixed(2) : '',
      percent(found),
    ]),
  );
}

async function withClient(url: string, work: (client: pg.Client) => Promise<unknown>): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await work(client).finally(() => client.end());
}

export const memoryLatency: Benchmark = {
  name: 'memory-latency',
  summary:
    'get_project_context on three projects of made-up passages in one real Postgres, with a mock embedder.',
  async run() {
    const server = process.env.TEST_POSTGRES_URL;
    if (!server)
      throw new Error(
        'It needs a real Postgres. Run it as `.ci/with-postgres npm run bench -- memory-latency`.',
      );
    const url = Object.assign(new URL(server), { pathname: `/${DATABASE}` }).href;
    await withClient(server, async (client) => {
      await client.query(`DROP DATABASE IF EXISTS ${DATABASE}`);
      await client.query(`CREATE DATABASE ${DATABASE}`);
    });
    const embedder = await mockEmbedder();
    const settings = {
      SHEAF_DB_URL: url,
      SHEAF_EMBEDDING_MODEL: `openai/${MODEL}`,
      SHEAF_EMBEDDING_URL: embedder.url,
    };
    await withServer(settings, async (sheaf) => {
      // The first call makes the tables.
      await sheaf.tool('empty', 'get_project_context', { task: 'anything' });
      await withClient(url, (client) => seed(client, SIZES));
      await measure(sheaf);
    }).finally(embedder.close);
  },
};

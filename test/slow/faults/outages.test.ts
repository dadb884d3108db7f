import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, test } from 'vitest';
import { patiently, startKillable, wiredDatabase, writer } from '../../support/faults';
import { makeRepo } from '../../support/folders';
import { mockProvider } from '../../support/provider';
import { installation } from '../../support/sheaf';

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

function installed(settings) {
  const sheaf = installation(settings);
  cleanUps.push(sheaf.stop);
  return sheaf;
}

describe.runIf(process.env.TEST_POSTGRES_URL).concurrent('with a real Postgres', () => {
  test('it is away for a minute, and comes back', async ({ expect }) => {
    const [database, provider] = [await wiredDatabase('away'), await mockProvider('Still here.')];
    cleanUps.push(database.line.close, provider.close);
    const sheaf = installed({ SHEAF_DB_URL: database.url, SHEAF_ANTHROPIC_URL: provider.url });
    await sheaf.up(makeRepo('--- a.ts\nexport function alive() {}'), '--project', 'away');
    const writes = writer(sheaf, 'away');
    expect([await writes.note(), await writes.turn()]).toEqual([true, true]);

    database.line.isDown = true;
    database.line.cut();
    for (const end = Date.now() + 60_000; Date.now() < end; await sleep(2000)) {
      expect([await writes.note(), await writes.turn()]).toEqual([false, true]);
    }
    expect(await sheaf.tool('away', 'search', { query: 'alive' })).toContain('a.ts');
    const proxied = await sheaf.fetch('/v1/messages', {
      headers: { 'x-sheaf-token': sheaf.token(), 'x-sheaf-project': 'chat', 'x-api-key': 'made-up' },
      body: { model: 'm', max_tokens: 9, messages: [{ role: 'user', content: 'Is anyone there?' }] },
    });
    expect(await proxied.text()).toContain('Still here.');

    database.line.isDown = false;
    await writes.expectNoneLostOrDoubled();
    const chat = () =>
      database.query(
        `SELECT text FROM memories WHERE project = 'chat' AND kind = 'passage' ORDER BY position`,
      );
    await expect.poll(chat, patiently).toEqual([{ text: 'Is anyone there?' }, { text: 'Still here.' }]);
  });

  test('a forgetting reaches turns that waited through an outage', async ({ expect }) => {
    const database = await wiredDatabase('waiting');
    cleanUps.push(database.line.close);
    const sheaf = installed({ SHEAF_DB_URL: database.url });
    await sheaf.up();
    const writes = writer(sheaf, 'waiting');
    expect(await writes.note()).toBe(true);
    database.line.isDown = true;
    database.line.cut();
    const sessions = 40;
    for (let session = 0; session < sessions; session += 1)
      expect(await writes.turn(`s${session}`)).toBe(true);
    await sleep(7000);
    database.line.isDown = false;
    const forgotten = await sheaf.fetch('/api/projects/waiting/memories/forget', { body: { match: 'Turn' } });
    expect(await forgotten.json()).toMatchObject({ count: sessions });
  });

  test('kill -9 in the middle of its migration', async ({ expect }) => {
    const database = await wiredDatabase('migrating');
    cleanUps.push(database.line.close);
    const sheaf = installed({ SHEAF_DB_URL: database.url });
    database.line.isDown = true;
    const kill = await startKillable(sheaf);
    const writes = writer(sheaf, 'migrating');
    for (let turn = 0; turn < 10; turn += 1) expect(await writes.turn()).toBe(true);

    let isKilled = false;
    database.line.onData = (text) => {
      isKilled ||= text.includes("EXECUTE current_setting('sheaf.migration')");
      if (isKilled) kill();
    };
    database.line.isDown = false;
    while (!isKilled) await writes.note();
    expect(await database.query(`SELECT to_regclass('memories') AS name`)).toEqual([{ name: null }]);

    database.line.onData = () => {};
    await startKillable(sheaf);
    await writes.expectNoneLostOrDoubled();
  });
});

test.concurrent('the embedder fails, then limits its rate, then hangs, and then works', async ({
  expect,
}) => {
  let answer;
  let calls = 0;
  const embedder = createServer(async (request, response) => {
    calls += 1;
    answer(response, (await json(request)).input);
  });
  await once(embedder.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => embedder.close().closeAllConnections());
  const SHEAF_EMBEDDING_URL = `http://127.0.0.1:${embedder.address().port}`;
  const sheaf = installed({
    SHEAF_EMBEDDING_MODEL: 'openai/mock',
    SHEAF_EMBEDDING_URL,
    SHEAF_EMBEDDING_KEY: 'made-up',
  });
  await startKillable(sheaf);
  const writes = writer(sheaf, 'embedder');

  const faults = [
    (response) => response.writeHead(500).end(),
    (response) => response.writeHead(429, { 'retry-after': '1' }).end(),
    () => {},
  ];
  for (answer of faults) {
    const before = calls;
    for (let round = 0; round < 5; round += 1)
      expect([await writes.note(), await writes.turn()]).toEqual([true, true]);
    await expect.poll(() => calls, patiently).toBeGreaterThan(before);
    expect(await sheaf.tool('embedder', 'get_project_context', { task: 'item0' })).toContain('about item0');
  }

  answer = (response, input) => {
    const data = input.map((text, index) => ({
      index,
      embedding: Array.from({ length: 384 }, (_, at) => Math.sin(at * text.length)),
    }));
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
  };
  await writes.expectNoneLostOrDoubled();
  const status = async () => (await sheaf.fetch('/api/projects/embedder/memory/status')).json();
  await expect
    .poll(status, patiently)
    .toMatchObject({ pending: 0, memories: writes.acknowledged.size, search: 'hybrid' });
});

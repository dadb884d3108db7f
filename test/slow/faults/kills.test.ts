import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { patiently, startKillable, wire, writer } from '../../support/faults';
import { makeRepo } from '../../support/folders';
import { installation } from '../../support/sheaf';

const sheaf = installation();
afterAll(() => sheaf.stop());

const wireToServer = () => wire({ host: '127.0.0.1', port: Number(new URL(sheaf.url).port) });
const through = ({ port }) => ({ SHEAF_URL: `http://127.0.0.1:${port}`, SHEAF_TOKEN: sheaf.token() });
const checkoutOf = async (project) =>
  (await (await sheaf.fetch(`/api/projects/${project}/checkouts`)).json()).checkouts[0];
const repoOf = (project) =>
  makeRepo(`
    --- .sheaf.json
    { "project": "${project}" }
    --- hub.ts
    export function hub() {}
  `);
const addCaller = (repo, number) =>
  writeFileSync(
    join(repo, `c${number}.ts`),
    `import { hub } from './hub'\nexport function caller${number}() { hub() }\n`,
  );

test('kill -9 while the embedded database is first made, and while notes and turns pour in', async () => {
  const writes = writer(sheaf, 'ingest');
  for (const wanted of [2, 40, 40]) {
    const kill = await startKillable(sheaf);
    const goal = writes.acknowledged.size + wanted;
    let isKilled = false;
    const clients = ['note', 'turn', 'note', 'turn'].map(async (kind, client) => {
      while (!isKilled) {
        await writes[kind](`client-${client}`);
        await sleep(20);
      }
    });
    await expect
      .poll(() => writes.acknowledged.size, { ...patiently, interval: 5 })
      .toBeGreaterThanOrEqual(goal);
    kill();
    isKilled = true;
    await Promise.all(clients);
  }
  await startKillable(sheaf);
  await writes.expectNoneLostOrDoubled();
});

test.each([
  ['its facts are uploaded', /^POST \S+\/facts /],
  ['its snapshot is sent', /^PUT \S+\/checkouts\//],
])('kill -9 during a sync, as %s, leaves a whole snapshot', async (name, moment) => {
  const project = name.split(' ')[1];
  const repo = repoOf(project);
  const kill = await startKillable(sheaf);
  const before = (await sheaf.json(['sync', repo])).files;
  for (let number = 0; number < 400; number += 1) addCaller(repo, number);
  const line = await wireToServer();
  line.onData = (text) => moment.test(text) && setTimeout(kill, 2);
  const { status } = await sheaf.run(['sync', repo], { env: through(line) });
  kill();
  line.close();

  await startKillable(sheaf);
  const whole = status === 0 ? [before + 400] : [before, before + 400];
  expect(whole).toContain((await checkoutOf(project)).files);
  await sheaf.text(['sync', repo]);
  expect((await checkoutOf(project)).files).toBe(before + 400);
  expect(await sheaf.tool(project, 'graph', { relation: 'callers', target: 'hub' })).toMatch(/\b400\b/);
});

test('a link that drops in mid-call gives an answer, comes back and misses no write', async () => {
  const repo = repoOf('dropped');
  await startKillable(sheaf);
  const line = await wireToServer();
  await sheaf.text(['up', repo], { env: through(line) });
  let drops = 0;
  for (let round = 0; round < 3; round += 1) {
    line.onData = (text) => {
      // The first byte of a WebSocket's text frame, compressed or not.
      if (!/^[\x81\xc1]/.test(text)) return;
      line.onData = () => {};
      drops += 1;
      line.cut();
    };
    addCaller(repo, round);
    expect(await sheaf.tool('dropped', 'search', { query: 'hub' })).toContain('hub.ts');
    await expect.poll(async () => (await checkoutOf('dropped')).linked, patiently).toBe(true);
  }
  expect(drops).toBe(3);
  const callers = await sheaf.tool('dropped', 'graph', { relation: 'callers', target: 'hub' });
  expect(callers.match(/caller\d/g).sort()).toEqual(['caller0', 'caller1', 'caller2']);
  expect(await sheaf.tool('dropped', 'read', { paths: ['c2.ts'] })).toContain(
    readFileSync(join(repo, 'c2.ts'), 'utf8').split('\n')[1],
  );
  line.close();
});

test('50 clients write at once, ten to a session', async () => {
  await startKillable(sheaf);
  const writes = writer(sheaf, 'crowd');
  const client = async (_, number) => {
    for (let round = 0; round < 3; round += 1) {
      expect([await writes.note(`s${number % 5}`), await writes.turn(`s${number % 5}`)]).toEqual([
        true,
        true,
      ]);
    }
  };
  await Promise.all(Array.from({ length: 50 }, client));
  expect(writes.acknowledged.size).toBe(300);
  await writes.expectNoneLostOrDoubled();
});

import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { startKillable, wiredDatabase } from '../../support/faults';
import { installation } from '../../support/sheaf';

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

const backupsOf = ({ home }) =>
  readdirSync(join(home, 'backups'))
    .sort()
    .map((name) => join(home, 'backups', name));
const recordsIn = (path) =>
  String(gunzipSync(readFileSync(path)))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test("a backup brings back everybody's memory after the database is lost, until its project is deleted", async () => {
  const sheaf = installation();
  cleanUps.push(sheaf.stop);
  await startKillable(sheaf);
  const people = [
    await sheaf.json(['token', 'create', 'bob']),
    await sheaf.json(['token', 'create', '--space', 'fay']),
  ];
  const as = (token, path, body) =>
    sheaf.fetch(`/api/projects/shop/${path}`, { body, headers: { authorization: `Bearer ${token}` } });
  for (const { token, person } of people) {
    await as(token, 'tools/save_context', { text: `A note of ${person}.` });
    await as(token, 'documents', { name: 'guide.md', text: `A guide by ${person}.` });
    await as(token, 'transcripts', { role: 'user', content: `A word from ${person}.` });
  }
  const memoryOf = async ({ token }) => {
    const text = await sheaf.text(['export', 'memory'], {
      env: { SHEAF_URL: sheaf.url, SHEAF_TOKEN: token },
    });
    return text.split('\n').filter((line) => /^\{"type":"(memory|document)"/.test(line));
  };
  const before = await Promise.all(people.map(memoryOf));
  for (const lines of before) expect(lines.length).toBeGreaterThanOrEqual(3);

  await sheaf.stop();
  rmSync(join(sheaf.home, 'postgres'), { recursive: true });
  await startKillable(sheaf);
  expect(await Promise.all(people.map(memoryOf))).toEqual([[], []]);
  const [backup] = backupsOf(sheaf);
  await sheaf.text(['import', backup]);
  expect(await Promise.all(people.map(memoryOf))).toEqual(before);

  await sheaf.text(['project', 'delete', 'shop']);
  expect(new Set(recordsIn(backup).flatMap(({ space }) => space ?? []))).toEqual(new Set(['fay']));
});

test.runIf(process.env.TEST_POSTGRES_URL)('no migration starts until a backup is written', async () => {
  const database = await wiredDatabase('outdated');
  const sheaf = installation({ SHEAF_DB_URL: database.url });
  cleanUps.push(database.line.close, sheaf.stop);
  await startKillable(sheaf);
  await sheaf.tool('p', 'save_context', { text: 'From before the upgrade.' });
  await sheaf.stop();

  await database.query('UPDATE sheaf_migrations SET version = version - 1000');
  const folder = join(sheaf.home, 'backups');
  renameSync(folder, `${folder}.earlier`);
  writeFileSync(folder, 'A file is in the way.');
  await startKillable(sheaf);
  const health = async () => (await sheaf.fetch('/api/health')).text();
  expect(await health()).toMatch(/not migrated until a backup is written/);

  rmSync(folder);
  await health();
  expect(backupsOf(sheaf)).toEqual([expect.stringContaining('before-migration')]);
  expect(recordsIn(backupsOf(sheaf)[0])).toContainEqual(
    expect.objectContaining({ text: 'From before the upgrade.' }),
  );
});

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { isAlive, patiently, writer } from '../../support/faults';
import { makeRepo } from '../../support/folders';
import { installation } from '../../support/sheaf';
import { overLink } from '../../support/syncing';

const started = [];
afterEach(() => Promise.all(started.splice(0).map((sheaf) => sheaf.stop())));

async function running(settings = {}) {
  const sheaf = installation(settings);
  started.push(sheaf);
  const cwd = makeRepo('--- lib.ts\nexport function greet() {}');
  const { project } = await sheaf.up(cwd);
  const pidOf = (lock) => JSON.parse(readFileSync(join(sheaf.home, 'run', `${lock}.json`), 'utf8')).pid;
  return {
    sheaf,
    cwd,
    project,
    pidOf,
    writes: writer(sheaf, project),
    workerd: () =>
      Number(execFileSync('pgrep', ['-P', String(pidOf('server')), '-f', 'workerd.* --import-path'])),
    isUp: () =>
      fetch(`${sheaf.url}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      ),
    async failures() {
      const { checks } = JSON.parse((await sheaf.run(['doctor', '--json'], { cwd })).stdout);
      return checks.flatMap(({ status, detail, fix }) => (status === 'failed' ? `${detail} ${fix}` : []));
    },
  };
}

describe('workerd', () => {
  test('comes back on its port when killed, with its links and every acknowledged write', async () => {
    const { sheaf, project, writes, workerd, isUp } = await running();
    for (let round = 0; round < 3; round += 1) {
      await Promise.all([writes.note(), writes.turn()]);
      const inFlight = Promise.all([writes.note(), writes.turn()]);
      process.kill(workerd(), 'SIGKILL');
      await inFlight;
      await expect.poll(isUp, patiently).toBe(true);
    }
    await writes.expectNoneLostOrDoubled();
    expect(await overLink(() => sheaf.tool(project, 'read', { paths: ['lib.ts'] }))).toContain('greet');
  });

  test('is replaced when it freezes, and a command says what it waits for and then answers', async () => {
    const { sheaf, cwd, writes, workerd } = await running();
    await writes.note();
    const frozen = workerd();
    process.kill(frozen, 'SIGSTOP');
    const { status, stdout, stderr } = await sheaf.run(['token', 'list'], { cwd });
    expect(stderr).toContain(`Waiting for the server at ${sheaf.url}, which does not answer`);
    expect([status, stdout]).toEqual([0, expect.stringContaining('No tokens')]);
    expect(isAlive(frozen)).toBe(false);
    await writes.expectNoneLostOrDoubled();
  });

  test('is given up when it keeps dying, and the log and doctor say so', async () => {
    const { sheaf, pidOf, workerd, isUp, failures } = await running();
    const server = pidOf('server');
    for (let kill = 0; kill < 6; kill += 1) {
      await expect.poll(isUp, patiently).toBe(true);
      const pid = workerd();
      process.kill(pid, 'SIGKILL');
      await expect.poll(() => isAlive(pid), patiently).toBe(false);
    }
    await expect.poll(() => isAlive(server), patiently).toBe(false);
    expect(readFileSync(join(sheaf.home, 'logs/server.log'), 'utf8')).toContain('restarted 5 times');
    expect(await failures()).toEqual([expect.stringContaining('not running')]);
  });
});

/** Overwrites part of a file, from `start` to `end`. */
function spoil(path, start = 0, end = undefined) {
  writeFileSync(path, readFileSync(path).fill('damage', start, end));
}

describe('a damaged store is named, and one command restores it and keeps the damaged copy', () => {
  const tablesIn = (home) =>
    readdirSync(join(home, 'postgres/base'), { recursive: true })
      .map((name) => join(home, 'postgres/base', name))
      .filter((path) => Number(/\/(\d+)$/.exec(path)?.[1]) > 16_384 && statSync(path).isFile());

  test.each([
    ["Postgres's control file", (home) => spoil(join(home, 'postgres/global/pg_control'))],
    ["Postgres's tables", (home) => tablesIn(home).map((path) => spoil(path))],
  ])('%s', async (_, damage) => {
    const { sheaf, cwd, writes, failures } = await running();
    await Promise.all([writes.note(), writes.turn()]);
    await writes.expectNoneLostOrDoubled();
    await sheaf.stop();
    damage(sheaf.home);
    await sheaf.up(cwd);
    const named = `${join(sheaf.home, 'postgres')} is damaged`;
    expect((await sheaf.run(['remember', 'Later.'], { cwd })).stderr).toContain(named);
    expect(await sheaf.text(['search', 'greet'], { cwd })).toContain('lib.ts');
    expect(await failures()).toEqual([expect.stringMatching(/is damaged.*sheaf restore/)]);
    const { restored } = await sheaf.json(['restore']);
    expect(restored).toMatchObject([{ store: 'Postgres', backupTime: expect.any(String) }]);
    expect(existsSync(join(restored[0].kept, 'PG_VERSION'))).toBe(true);
    expect(await failures()).toEqual([]);
    await writes.expectNoneLostOrDoubled();
  });

  test.each([
    ['Keyring', 0],
    ['Project', 4096],
    ['Codebase', 0],
    ['Session', 0, /^metadata/],
  ])("a file of %s's, from byte %i", async (kind, start, which = /^[0-9a-f]{64}/) => {
    const { sheaf, cwd, project, writes, failures } = await running();
    const { token } = await sheaf.json(['token', 'create', 'bob']);
    await sheaf.text(['project', 'settings', '--share-passages'], { cwd });
    const settings = await sheaf.json(['project', 'settings'], { cwd });
    await writes.note();
    await sheaf.stop();
    const folder = join(sheaf.home, 'objects/do', `sheaf-${kind}`);
    for (const name of readdirSync(folder).filter((name) => which.test(name))) {
      spoil(
        join(folder, name),
        name.endsWith('.sqlite') ? Math.min(start, statSync(join(folder, name)).size - 4096) : 0,
      );
    }
    const named = `The store of ${kind} objects is damaged`;
    const uses = [['token', 'list'], ['project', 'settings'], ['up']];
    let complaints = '';
    for (const args of uses) complaints += (await sheaf.run(args, { cwd })).stderr;
    expect(complaints).toContain(named);
    expect(await failures()).toContainEqual(expect.stringContaining(named));
    // Stopping makes a backup, which must not be of the damaged file.
    await sheaf.stop();
    const { restored } = await sheaf.json(['restore']);
    expect(readFileSync(restored[0].kept, 'latin1')).toContain('damagedamage');
    await sheaf.up(cwd);
    expect(await failures()).toEqual([]);
    expect(await sheaf.json(['project', 'settings'], { cwd })).toEqual(settings);
    const headers = { authorization: `Bearer ${token}` };
    const found = await sheaf.fetch(`/api/projects/${project}/tools/search`, {
      headers,
      body: { query: 'greet' },
    });
    expect(await found.text()).toContain('lib.ts');
    await writes.expectNoneLostOrDoubled();
  });

  test('and where nothing is damaged it changes nothing', async () => {
    const { sheaf, pidOf } = await running();
    const pid = pidOf('server');
    expect(await sheaf.json(['restore'])).toEqual({ restored: [] });
    expect(pidOf('server')).toBe(pid);
  });
});

test('when the data folder is deleted every process ends, and none brings it back', async () => {
  const { sheaf, pidOf, workerd, writes, isUp } = await running();
  await writes.note();
  const pids = [pidOf('server'), pidOf('links'), workerd()];
  rmSync(sheaf.home, { recursive: true, maxRetries: 5 });
  await expect.poll(() => pids.filter(isAlive), { timeout: 60_000 }).toEqual([]);
  expect(await isUp()).toBe(false);
  expect(existsSync(join(sheaf.home, 'backups'))).toBe(false);
});

test('Postgres that has slept wakes with every write, however the writes fall around its sleep', async () => {
  const { writes } = await running({ SHEAF_IDLE_SECONDS: '0.2' });
  for (const pause of [0, 150, 200, 210, 230, 260, 300, 1000]) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    expect(await writes.note()).toBe(true);
  }
  await writes.expectNoneLostOrDoubled();
});

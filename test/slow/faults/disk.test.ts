import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { patiently, writer } from '../../support/faults';
import { makeRepo } from '../../support/folders';
import { installation } from '../../support/sheaf';
import { overLink } from '../../support/syncing';

// A small disk of the test's own needs a mount namespace, which not every system gives a user.
const canMount = spawnSync('unshare', ['-rm', 'true']).status === 0;
const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** An installation whose data folder is a disk of 200 MB, which only its own processes see at that path. */
async function onSmallDisk() {
  const enter = (cwd) => [
    'nsenter',
    `--target=${holder.pid}`,
    '--user',
    '--mount',
    '--preserve-credentials',
    'env',
    '-C',
    cwd,
  ];
  const sheaf = installation({ SHEAF_TOKEN: 'sheaf_of_the_small_disk_test_0123456789' }, undefined, enter);
  const script = 'mount -t tmpfs -o size=200m disk "$0" && echo mounted && read line';
  const holder = spawn('unshare', ['-rm', 'sh', '-c', script, sheaf.home]);
  await once(holder.stdout, 'data');
  cleanUps.push(() => holder.kill(), sheaf.stop);
  const cwd = makeRepo('--- lib.ts\nexport function greet() {}');
  return {
    sheaf,
    cwd,
    seen: (...names) => join(`/proc/${holder.pid}/root`, sheaf.home, ...names),
    inside: (...words) => execFileSync('env', [...enter('/'), ...words]),
    doctor: () => sheaf.run(['doctor'], { cwd }),
  };
}

test.runIf(canMount)('a full disk is named, and once it is freed all goes on with nothing lost', async () => {
  const { sheaf, cwd, seen, doctor } = await onSmallDisk();
  const { project } = await sheaf.up(cwd);
  const writes = writer(sheaf, project);
  await Promise.all([writes.note(), writes.turn()]);
  const pid = () => JSON.parse(readFileSync(seen('run/server.json'), 'utf8')).pid;
  const server = pid();

  spawnSync('dd', ['if=/dev/zero', `of=${seen('filler')}`, 'bs=64k']);
  const refusals = [];
  for (let round = 0; round < 12; round += 1) {
    await Promise.all([writes.note(), writes.turn(`session-${round}`)]);
    const text = Array.from({ length: 3000 }, (_, at) => `word${round}x${at}`).join(' ');
    const reply = await sheaf.fetch(`/api/projects/${project}/documents`, {
      body: { name: `${round}.md`, text },
    });
    if (!reply.ok) refusals.push((await reply.json()).error.message);
  }
  refusals.push((await sheaf.run(['token', 'create', 'bob'])).stderr);
  refusals.push((await sheaf.run(['up', makeRepo('--- other.ts\nexport const other = 1')])).stderr);
  expect(refusals.length).toBeGreaterThan(3);
  for (const refusal of refusals) expect(refusal).toContain('The disk is full');
  expect(await doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining('The disk is full') });

  rmSync(seen('filler'));
  const logged = statSync(seen('logs/server.log')).size;
  expect(await writes.note()).toBe(true);
  await writes.expectNoneLostOrDoubled();
  expect(await overLink(() => sheaf.tool(project, 'search', { query: 'greet' }))).toContain('lib.ts');
  await expect.poll(() => statSync(seen('logs/server.log')).size, patiently).toBeGreaterThan(logged);
  expect(await doctor()).toMatchObject({ status: 0 });
  expect(pid()).toBe(server);
});

test.runIf(canMount)(
  'a read-only data folder is named by commands and by doctor, new or in use',
  async () => {
    const { sheaf, cwd, inside, doctor } = await onSmallDisk();
    for (const _ of ['new', 'in use']) {
      inside('mount', '-o', 'remount,bind,ro', sheaf.home);
      const named = `The data folder ${sheaf.home} is read-only`;
      expect((await sheaf.run(['up'], { cwd })).stderr).toContain(named);
      expect(await doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining(named) });
      inside('mount', '-o', 'remount,bind,rw', sheaf.home);
      await sheaf.up(cwd);
      await sheaf.stop();
    }
  },
);

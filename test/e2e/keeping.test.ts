import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readPrivateJson } from '../../cli/home/home';
import { git, makeRepo, scratchFolder, writeFiles } from '../support/folders';
import { installation } from '../support/sheaf';

const sheaf = installation();
const teammate = installation();
const patiently = { timeout: 60_000, interval: 200 };
const CODE = '--- pay.ts\nexport function chargeCard() {}';

beforeAll(() => sheaf.up());
afterAll(() => Promise.all([teammate.stop(), sheaf.stop()]));

const remember = (cwd, text) => sheaf.text(['remember', text], { cwd });
const notesAt = (cwd, who = sheaf, env = {}) => who.text(['memory', 'list'], { cwd, env });
const projectAt = async (cwd) => (await sheaf.json(['status'], { cwd })).project;
const get = async (path) => (await sheaf.fetch(`/api/projects/${path}`)).json();
const linksOf = async (project) =>
  (await get(`${project}/checkouts`)).checkouts.map(({ root, linked }) => [root, linked]);
const splitsAt = async (cwd) =>
  JSON.parse((await sheaf.run(['doctor', '--json'], { cwd })).stdout).checks.filter(
    ({ check }) => check === 'project',
  );

function cloneAs(source, remote) {
  const root = scratchFolder();
  git(root, 'clone', source, '.');
  git(root, 'remote', 'set-url', 'origin', remote);
  return root;
}

test('a note and one link follow a folder through every step in git, and a teammate gets both', async () => {
  const parent = scratchFolder();
  let cwd = writeFiles(join(parent, 'shop'), CODE);
  const { project } = await sheaf.up(cwd);
  await remember(cwd, 'Refunds take a week.');
  const before = (await sheaf.json(['project', 'list'])).projects;
  const steps = [
    () => git(cwd, 'init', '-b', 'main'),
    () => [git(cwd, 'add', '.'), git(cwd, 'commit', '-m', 'Start')],
    () => git(cwd, 'commit', '--amend', '-m', 'Begin'),
    () => {
      renameSync(cwd, join(parent, 'store'));
      cwd = join(parent, 'store');
    },
    () => git(cwd, 'remote', 'add', 'origin', 'git@example.com:team/store.git'),
    () => git(cwd, 'remote', 'set-url', 'origin', 'git@example.com:fork/store.git'),
  ];
  for (const step of steps) {
    step();
    expect(await sheaf.text(['context', 'refunds'], { cwd })).toContain('take a week');
    await expect.poll(() => linksOf(project), patiently).toEqual([[cwd, true]]);
  }
  expect((await get(`${project}/checkouts`)).checkouts[0].branch).toBe('main');
  expect((await sheaf.json(['project', 'list'])).projects).toEqual(before);
  expect(await splitsAt(cwd)).toEqual([]);

  // No command is run here after this change, so it is the link that tells the server.
  git(cwd, 'remote', 'set-url', 'origin', 'https://example.com/team/renamed');
  await expect.poll(async () => (await get(`${project}/names`)).aliases, patiently).toHaveLength(3);
  const { token } = await sheaf.json(['token', 'create', 'ben', '--project', project]);
  const clone = cloneAs(cwd, 'git@example.com:team/renamed.git');
  expect(await notesAt(clone, teammate, { SHEAF_URL: sheaf.url, SHEAF_TOKEN: token })).toContain(
    'take a week',
  );

  mkdirSync(join(parent, 'shop'));
  expect(await projectAt(join(parent, 'shop'))).not.toBe(project);
});

test('a note survives the deepening of a shallow clone, and a move to another disk', async () => {
  const source = makeRepo(CODE);
  git(source, 'commit', '--allow-empty', '-m', 'More');
  const cwd = scratchFolder();
  git(cwd, 'clone', '--depth=1', `file://${source}`, '.');
  await remember(cwd, 'Deep waters.');
  git(cwd, 'fetch', '--unshallow');
  expect(await notesAt(cwd)).toContain('Deep waters');
  const moved = join(scratchFolder(), 'elsewhere');
  execFileSync('cp', ['-a', cwd, moved]);
  rmSync(cwd, { recursive: true });
  expect(await notesAt(moved)).toContain('Deep waters');
});

test('repos made from one template stay apart', async () => {
  const template = makeRepo(CODE);
  const [first, second] = ['first', 'second'].map((name) => join(scratchFolder(), name));
  cpSync(template, first, { recursive: true });
  await remember(first, 'Only the first.');
  cpSync(template, second, { recursive: true });
  expect(await notesAt(second)).not.toContain('Only the first');
  expect(await splitsAt(second)).toEqual([]);

  const clone = cloneAs(template, 'git@example.com:all/template.git');
  await remember(clone, 'About the template.');
  rmSync(join(clone, '.git'), { recursive: true });
  git(clone, 'init');
  expect(await notesAt(clone)).not.toContain('About the template');
});

test('a repo stays on its server when its folder moves', async () => {
  const cwd = makeRepo(CODE);
  const { token } = await sheaf.json(['token', 'create', 'cy']);
  await teammate.text(['login', sheaf.url], { input: token });
  await teammate.text(['up', cwd, '--remote']);
  await teammate.text(['remember', 'Kept by the team.'], { cwd });
  renameSync(cwd, `${cwd}-moved`);
  expect(await notesAt(`${cwd}-moved`, teammate)).toContain('Kept by the team');
  expect(existsSync(join(teammate.home, 'postgres'))).toBe(false);
});

test('doctor finds the projects that 0.1.0 split, and merge joins them', async () => {
  const parent = scratchFolder();
  let cwd = writeFiles(join(parent, 'early'), CODE);
  // Without its records of folders, the CLI names a project as 0.1.0 did.
  const rememberAsBefore = (text) => {
    rmSync(join(sheaf.home, 'folders'), { recursive: true, force: true });
    return remember(cwd, text);
  };
  git(cwd, 'init');
  git(cwd, 'add', '.');
  git(cwd, 'commit', '-m', 'Start');
  await rememberAsBefore('First apples.');
  renameSync(cwd, join(parent, 'late'));
  cwd = join(parent, 'late');
  git(cwd, 'remote', 'add', 'origin', 'git@example.com:old/late.git');
  await rememberAsBefore('Second pears.');
  git(cwd, 'remote', 'set-url', 'origin', 'git@example.com:new/late.git');
  await rememberAsBefore('Third plums.');

  const splits = await splitsAt(cwd);
  expect(splits).toHaveLength(2);
  for (const { fix } of splits) await sheaf.text(/project merge [^`]+/.exec(fix)[0].split(' '), { cwd });
  const notes = await notesAt(cwd);
  for (const fruit of ['apples', 'pears', 'plums']) expect(notes).toContain(fruit);
  expect(await splitsAt(cwd)).toEqual([]);
});

test('a remote whose project has memory of its own is not joined unasked', async () => {
  const cwd = makeRepo(CODE);
  await remember(cloneAs(cwd, 'git@example.com:team/both.git'), 'Said by the team.');
  await remember(cwd, 'Said alone.');
  git(cwd, 'remote', 'add', 'origin', 'git@example.com:team/both.git');
  expect(await notesAt(cwd)).toMatch(/^(?!.*by the team).*Said alone/s);
  expect(await splitsAt(cwd)).toHaveLength(1);

  const empty = writeFiles(scratchFolder(), CODE);
  await sheaf.up(empty);
  git(empty, 'init');
  git(empty, 'remote', 'add', 'origin', 'git@example.com:team/both.git');
  expect(await notesAt(empty)).toContain('Said by the team');
});

test("a query with --project answers from that project's code, and a checkout can be removed", async () => {
  const other = makeRepo('--- ship.ts\nexport function shipParcel() {}');
  await sheaf.up(other, '--project', 'shipping');
  const cwd = makeRepo(CODE);
  expect(await sheaf.text(['search', 'shipParcel', '--project', 'shipping'], { cwd })).toContain('ship.ts');
  expect(await linksOf('shipping')).toEqual([[other, true]]);

  const clone = cloneAs(other, 'git@example.com:team/ship.git');
  await sheaf.text(['search', 'shipParcel', '--project', 'shipping'], { cwd: clone });
  expect(await linksOf('shipping')).toContainEqual([clone, true]);
  await sheaf.text(['project', 'remove-checkout', '--project', 'shipping'], { cwd: clone });
  expect(await linksOf('shipping')).toEqual([[other, true]]);
});

test('a renamed project answers to both names, with its code and one link', async () => {
  const cwd = makeRepo(CODE);
  const { project } = await sheaf.up(cwd);
  await remember(cwd, 'chargeCard must retry twice.');
  await sheaf.text(['project', 'rename', project, 'billing']);
  expect(await projectAt(cwd)).toBe('billing');
  for (const name of [project, 'billing']) {
    expect(await sheaf.text(['search', 'chargeCard', '--expand', '--project', name], { cwd })).toContain(
      'retry twice',
    );
  }
  await expect.poll(() => linksOf('billing'), patiently).toEqual([[cwd, true]]);
  expect((await sheaf.json(['project', 'list'])).projects).not.toContain(project);
  await sheaf.text(['project', 'rename', 'billing', project]);
  expect(await sheaf.tool('billing', 'get_project_context', { task: 'retry' })).toContain('retry twice');
});

test('a merge leaves one link for a folder that had one to each project', async () => {
  const cwd = makeRepo(CODE);
  for (const name of ['first-half', 'second-half']) await sheaf.up(cwd, '--project', name);
  await sheaf.text(['project', 'merge', 'first-half', 'second-half']);
  const linksHere = () =>
    readdirSync(join(sheaf.home, 'run')).filter(
      (name) => /^link-\w+\.json$/.test(name) && readPrivateJson(join(sheaf.home, 'run', name))?.root === cwd,
    );
  await expect.poll(linksHere, patiently).toHaveLength(1);
  expect(await linksOf('first-half')).toEqual([[cwd, true]]);
});

test('doctor finds the project of a plain folder that a repo has grown around', async () => {
  const root = writeFiles(scratchFolder(), '--- api/pay.ts\nexport function chargeCard() {}');
  await remember(join(root, 'api'), 'Said inside.');
  const inner = await projectAt(join(root, 'api'));
  git(root, 'init');
  expect(await splitsAt(root)).toMatchObject([{ fix: expect.stringContaining(`merge ${inner}`) }]);
});

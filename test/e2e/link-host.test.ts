import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { isAlive, patiently } from '../support/faults';
import { git, makeRepo, scratchFolder, writeFiles } from '../support/folders';
import { installation } from '../support/sheaf';
import { overLink } from '../support/syncing';

const sheaf = installation();
const run = (...names) => join(sheaf.home, 'run', ...names);
const links = () =>
  readdirSync(run())
    .filter((name) => /^link-\w+\.json$/.test(name))
    .map((name) => JSON.parse(readFileSync(run(name), 'utf8')));
const hostPid = () => JSON.parse(readFileSync(run('links.json'), 'utf8')).pid;

async function linked(name, options = {}, ...flags) {
  const root = makeRepo(`--- lib.ts\nexport function ${name}() {}`);
  const { project, url } = await sheaf.json(['up', root, ...flags], options);
  sheaf.url = url;
  const find = (query) => overLink(() => sheaf.tool(project, 'search', { query }));
  const expectFresh = async (added) => {
    appendFileSync(join(root, 'lib.ts'), `\nexport function ${added}() {}\n`);
    expect(await find(added)).toContain('lib.ts');
  };
  return { root, project, find, expectFresh };
}

afterAll(() => sheaf.stop());

test('checkouts that open at once share a process, and each keeps its own right to edit', async () => {
  const [one, two] = await Promise.all([linked('one'), linked('two', {}, '--allow-edit'), linked('three')]);
  expect(links().map(({ pid }) => pid)).toEqual([hostPid(), hostPid(), hostPid()]);
  const edit = ({ project }) =>
    overLink(() => sheaf.tool(project, 'edit', { edits: [{ path: 'lib.ts', start: '0', text: '// Top' }] }));
  await edit(two);
  expect(readFileSync(join(two.root, 'lib.ts'), 'utf8')).toContain('// Top');
  await expect(
    sheaf.tool(one.project, 'edit', { edits: [{ path: 'lib.ts', start: '0', text: '// Top' }] }),
  ).rejects.toThrow('--allow-edit');
});

test('a checkout that is deleted, turned off or broken leaves the others linked', async () => {
  const [kept, deleted, off, broken] = await Promise.all(['a', 'b', 'c', 'd'].map((name) => linked(name)));
  const pid = hostPid();
  rmSync(deleted.root, { recursive: true });
  await sheaf.text(['off', off.root]);
  writeFileSync(join(broken.root, '.sheaf.json'), '{ "exclude": 7');
  const roots = () => links().map(({ root }) => root);
  await expect.poll(roots, patiently).not.toContain(deleted.root);
  expect(roots()).not.toContain(off.root);
  await kept.expectFresh('stillHere');
  rmSync(join(broken.root, '.sheaf.json'));
  await broken.expectFresh('mended');
  expect(hostPid()).toBe(pid);
});

test('a flood of writes in one checkout hides no write in another', async () => {
  const [quiet, loud] = await Promise.all([linked('quiet'), linked('loud')]);
  mkdirSync(join(loud.root, 'data'));
  await loud.find('loud');
  process.kill(hostPid(), 'SIGSTOP');
  // Two names in turn, since the system merges an event with the same one before it.
  for (let at = 0; at < 17_000; at += 1) await writeFile(join(loud.root, 'data', `${at % 2}.txt`), '');
  appendFileSync(join(quiet.root, 'lib.ts'), '\nexport function pastTheQueue() {}\n');
  process.kill(hostPid(), 'SIGCONT');
  expect(await quiet.find('pastTheQueue')).toContain('lib.ts');
});

test("what one command set for git reaches its checkout and no other's", async () => {
  await sheaf.stop();
  const ignored = join(scratchFolder(), 'ignored');
  writeFileSync(ignored, 'draft.ts\n');
  const env = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.excludesFile', GIT_CONFIG_VALUE_0: ignored };
  const first = await linked('first', { env });
  const second = await linked('second');
  for (const { root } of [first, second])
    writeFileSync(join(root, 'draft.ts'), 'export function sketch() {}');
  expect(await first.find('sketch')).not.toContain('draft.ts');
  expect(await second.find('sketch')).toContain('draft.ts');
});

test('a killed process is started by the next command, and ends with its last link', async () => {
  await sheaf.stop();
  const { root, expectFresh } = await linked('again');
  const killed = hostPid();
  process.kill(killed, 'SIGKILL');
  await expect.poll(() => isAlive(killed), patiently).toBe(false);
  expect(await sheaf.text(['search', 'again'], { cwd: root })).toContain('lib.ts');
  await expectFresh('afterTheKill');
  const pid = hostPid();
  await sheaf.text(['off', root]);
  await expect.poll(() => isAlive(pid), patiently).toBe(false);
});

test('a repo with no .gitignore leaves out node_modules, but for what git tracks there', async () => {
  const { root, find } = await linked('app');
  writeFiles(
    root,
    '--- node_modules/loose/index.js\nfunction fromNpm() {}\n--- node_modules/kept/index.js\nfunction vendored() {}',
  );
  git(root, 'add', 'node_modules/kept');
  expect(await find('fromNpm')).not.toContain('node_modules/loose');
  expect(await find('vendored')).toContain('node_modules/kept');
  appendFileSync(join(root, 'node_modules/kept/index.js'), '\nfunction patched() {}');
  expect(await find('patched')).toContain('node_modules/kept');
});

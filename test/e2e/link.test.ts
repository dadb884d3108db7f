import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { git, makeRepo, scratchFolder, writeFiles } from '../support/folders';
import { checkHistories } from '../support/histories';
import { installation } from '../support/sheaf';
import { overLink, watching } from '../support/syncing';

const sheaf = installation();
const PATIENT = { timeout: 60_000, interval: 100 };
const LIB = '--- lib.ts\nexport function greet() {}';
const caller = (name, up = './') =>
  `import { greet } from '${up}lib'\nexport function ${name}() { greet() }\n`;
const links = [];

/** A link whose own timer never syncs, so that only the barrier can make an answer fresh. */
async function linked(repo, debounce = '600000') {
  const link = await watching(sheaf, repo, '--debounce', debounce);
  links.push(link);
  const ask = () => sheaf.tool(link.project, 'graph', { relation: 'callers', target: 'greet' });
  const callers = () => overLink(ask);
  const checkouts = async () =>
    (await (await sheaf.fetch(`/api/projects/${link.project}/checkouts`)).json()).checkouts;
  return { ...link, ask, callers, checkouts };
}

beforeAll(() => sheaf.up(scratchFolder()));
afterEach(() => Promise.all(links.splice(0).map((link) => link.stop())));
afterAll(() => sheaf.stop());

test('a query sees the write just before it, in new nested folders and in a folder that was replaced', async () => {
  const repo = makeRepo(LIB);
  const { callers } = await linked(repo);
  for (let round = 0; round < 10; round += 1) {
    if (round % 2 === 0) rmSync(join(repo, 'a'), { recursive: true, force: true });
    writeFiles(repo, `--- a/b/c/deep.ts\n${caller(`deep${round}`, '../../../')}`);
    expect(await callers()).toContain(`deep${round}`);
  }
  renameSync(join(repo, 'a'), join(repo, 'z'));
  expect(await callers()).toContain('z/b/c/deep.ts');
  writeFileSync(join(repo, 'z/b/c/draft'), caller('atomic', '../../../'));
  renameSync(join(repo, 'z/b/c/draft'), join(repo, 'z/b/c/deep.ts'));
  expect(await callers()).toContain('atomic');
  renameSync(join(repo, 'z'), join(scratchFolder(), 'z'));
  expect(await callers()).not.toContain('atomic');
});

test('a change of ignore rules or settings shows at once, and so does a tracked file in an ignored folder', async () => {
  const repo = makeRepo(`${LIB}\n--- .gitignore\nout/\n--- out/made.ts\n${caller('made', '../')}`);
  const { callers } = await linked(repo);
  expect(await callers()).not.toContain('made');
  git(repo, 'add', '--force', 'out/made.ts');
  expect(await callers()).toContain('made');
  writeFileSync(join(repo, 'out/made.ts'), caller('remade', '../'));
  expect(await callers()).toContain('remade');
  writeFileSync(join(repo, 'out/loose.ts'), caller('loose', '../'));
  expect(await callers()).not.toContain('loose');
  writeFileSync(join(repo, '.gitignore'), '');
  expect(await callers()).toContain('loose');
  writeFileSync(join(repo, '.sheaf.json'), '{ "exclude": ["out"] }');
  expect(await callers()).not.toMatch(/loose|remade/);
});

test('a link opens where git already tracks a file in an ignored folder, and follows that file', async () => {
  const repo = makeRepo(`${LIB}\n--- .gitignore\nout/\n--- out/deep/made.ts\n`);
  git(repo, 'add', '--force', 'out');
  const { callers } = await linked(repo);
  appendFileSync(join(repo, '.gitignore'), '*.log\n');
  await callers();
  writeFileSync(join(repo, 'out/deep/made.ts'), caller('remade', '../../'));
  expect(await callers()).toContain('remade');
});

test('the next query sees all of 20,000 files written while the link could not listen', async () => {
  const repo = makeRepo(LIB);
  mkdirSync(join(repo, 'data'));
  const { child, callers, checkouts } = await linked(repo);
  child.kill('SIGSTOP');
  // Not all in one turn of the event loop, which would miss the server closing an idle connection.
  for (let at = 0; at < 20_000; at += 1) await writeFile(join(repo, 'data', `${at}.txt`), '');
  // Its event falls past the end of the system's queue.
  appendFileSync(join(repo, 'lib.ts'), 'export function last() { greet() }\n');
  child.kill('SIGCONT');
  expect(await callers()).toContain('last');
  expect(await checkouts()).toMatchObject([{ files: 20_001 }]);
});

test('while the link sleeps a query says that it is from the snapshot, and on waking it is fresh', async () => {
  const repo = makeRepo(LIB);
  const { child, ask, callers, checkouts } = await linked(repo);
  child.kill('SIGSTOP');
  writeFileSync(join(repo, 'night.ts'), caller('night'));
  const asleep = await ask();
  expect(asleep).toContain('No link: from a snapshot 0 min old');
  expect(asleep).not.toContain('night');
  expect(await checkouts()).toMatchObject([{ linked: false }]);
  child.kill('SIGCONT');
  const awake = await callers();
  expect(awake).toContain('night');
  expect(await checkouts()).toMatchObject([{ linked: true }]);
});

test('recall does not ask the link, and tells of the code as last synced', async () => {
  const repo = makeRepo(LIB);
  const { project, callers } = await linked(repo);
  await sheaf.tool(project, 'save_context', { text: '`greet` in lib.ts must stay silent.' });
  const remark = async () =>
    (await (await sheaf.fetch(`/api/projects/${project}/memories`)).json()).memories[0].remark;
  writeFileSync(join(repo, 'lib.ts'), 'export function greet() { return 1 }');
  expect(await remark()).toBeUndefined();
  await callers();
  expect(await remark()).toBe('greet has changed since');
});

test('a write that another sync saw and that was then undone leaves no trace', async () => {
  const repo = makeRepo(LIB);
  const { callers } = await linked(repo);
  writeFileSync(join(repo, 'brief.ts'), caller('brief'));
  const { changed } = await sheaf.json(['sync', repo]);
  expect(changed).toEqual(['brief.ts']);
  rmSync(join(repo, 'brief.ts'));
  expect(await callers()).not.toContain('brief');
});

test('with no query, a write is synced after the debounce, and a new branch is noted', async () => {
  const repo = makeRepo(LIB);
  const { reports, checkouts } = await linked(repo, '20');
  writeFileSync(join(repo, 'idle.ts'), caller('idle'));
  await vi.waitFor(() => expect(reports.at(-1).changed).toEqual(['idle.ts']), PATIENT);
  git(repo, 'switch', '-c', 'topic');
  await vi.waitFor(async () => expect(await checkouts()).toMatchObject([{ branch: 'topic' }]), PATIENT);
});

test('recall takes the branch as last synced without waiting on the link, and a note takes the current one', async () => {
  const repo = makeRepo(LIB);
  const { project, callers, checkouts } = await linked(repo);
  const recall = () => sheaf.tool(project, 'get_project_context', { ids: [id] });
  git(repo, 'switch', '-c', 'topic');
  const saved = await sheaf.tool(project, 'save_context', { text: 'Invoices go out on Mondays.' });
  const [id] = /\b[0-9a-f]{6,}\b/.exec(saved);
  git(repo, 'switch', 'main');

  // Only a barrier would sync the switch.
  const beforeSync = await recall();
  expect(beforeSync).toContain('Mondays');
  expect(beforeSync).not.toContain('topic');
  expect(await checkouts()).toMatchObject([{ branch: 'topic' }]);
  await callers();
  expect(await recall()).toContain('topic');
});

test('when a worktree is deleted its link ends and its checkout goes', async () => {
  const repo = makeRepo(LIB);
  const worktree = scratchFolder();
  git(repo, 'worktree', 'add', '-b', 'brief', worktree);
  await sheaf.json(['sync', repo]);
  const { exited, checkouts } = await linked(worktree, '20');
  git(repo, 'worktree', 'remove', worktree);
  expect(await exited).toEqual([0, null]);
  expect(await checkouts()).toMatchObject([{ root: repo }]);
});

test('a base is a ref and never an option, and a branch means where it met HEAD', async () => {
  const repo = makeRepo(LIB);
  git(repo, 'switch', '-c', 'topic');
  writeFiles(repo, `--- mine.ts\n${caller('mine')}`);
  git(repo, 'add', '.');
  git(repo, 'commit', '-m', 'Mine');
  git(repo, 'switch', 'main');
  writeFiles(repo, `--- theirs.ts\n${caller('theirs')}`);
  git(repo, 'add', '.');
  git(repo, 'commit', '-m', 'Theirs');
  git(repo, 'switch', 'topic');
  const { project, callers } = await linked(repo);
  await callers();
  const review = (base) => sheaf.tool(project, 'review', { base });
  expect(await review('main')).toContain('mine');
  expect(await review('main')).not.toContain('theirs');
  await expect(review('--output=written')).rejects.toThrow('knows no branch, tag or commit');
  expect(git(repo, 'status', '--short')).toBe('');
});

test('after any edits, renames, deletions and branch switches the graph equals a fresh build', () =>
  checkHistories(sheaf, 'link', { seed: 3, numRuns: 2, bursts: 8 }));

test('the link finds a restarted server on its new port, and brings it up to date', async () => {
  const repo = makeRepo(LIB);
  const { callers, checkouts } = await linked(repo);
  const { server } = await sheaf.json(['status']);
  process.kill(server.pid);
  await vi.waitFor(async () => expect((await sheaf.json(['status'])).server).toBeNull(), PATIENT);
  writeFileSync(join(repo, 'meanwhile.ts'), caller('meanwhile'));
  await sheaf.up(scratchFolder());
  await vi.waitFor(
    async () => expect(await checkouts()).toMatchObject([{ linked: true, files: 2 }]),
    PATIENT,
  );
  expect(await callers()).toContain('meanwhile');
});

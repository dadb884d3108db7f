import { readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { git, makeRepo, scratchFolder, writeFiles } from '../support/folders';
import { installation } from '../support/sheaf';

const sheaf = installation();
afterAll(() => sheaf.stop());

const PAY = `
  --- pay.ts
  export function charge() {}
  export function refund() {}
  --- cart.ts
  export function total() {}
`;

const everyFileOf = (root) =>
  readdirSync(root, { recursive: true }).map((path) => [path, statSync(join(root, path)).mtimeMs]);

/** A repo whose branch `work` removed `refund`, while `main` went on to add `ship`. */
function origin() {
  const root = makeRepo(PAY);
  git(root, 'config', 'uploadpack.allowFilter', 'true');
  git(root, 'switch', '-c', 'work');
  writeFiles(root, '--- pay.ts\nexport function charge() {}\n--- cart.ts\nexport function total(tax) {}');
  git(root, 'commit', '-am', 'Drop refunds');
  git(root, 'switch', 'main');
  writeFiles(root, '--- ship.ts\nexport function ship() {}');
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'Ship');
  return `file://${root}`;
}

function cloneWith(...flags) {
  const root = scratchFolder();
  git(root, 'clone', ...flags, '--branch', 'work', origin(), '.');
  return root;
}

test('a sync and a review write nothing in the repo, though its index is stale', async () => {
  const cwd = makeRepo(PAY);
  utimesSync(join(cwd, 'cart.ts'), 1, 1);
  writeFiles(cwd, '--- pay.ts\nexport function charge() {}');
  const before = everyFileOf(cwd);
  await sheaf.up(cwd);
  const review = await sheaf.text(['review'], { cwd });
  expect(review).toContain('refund');
  expect(review).not.toContain('cart.ts');
  expect(everyFileOf(cwd)).toEqual(before);
});

test('a blobless clone is reviewed with one fetch, which does not go into its .git', async () => {
  const cwd = cloneWith('--filter=blob:none');
  const before = everyFileOf(cwd);
  expect(await sheaf.text(['review', '--base', 'origin/main'], { cwd })).toContain('refund');
  expect(everyFileOf(cwd)).toEqual(before);
  const fetched = readdirSync(join(sheaf.home, 'fetched'), { recursive: true });
  expect(fetched.filter((path) => path.endsWith('.pack'))).toHaveLength(1);
});

test('a shallow clone that lacks the merge base says so, and is reviewed once it is deepened', async () => {
  const cwd = cloneWith('--depth=1', '--no-single-branch');
  const { status, stderr } = await sheaf.run(['review', '--base', 'origin/main'], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/shallow.*git fetch --unshallow/)]);
  git(cwd, 'fetch', '--unshallow');
  const review = await sheaf.text(['review', '--base', 'origin/main'], { cwd });
  expect(review).toContain('refund');
  expect(review).not.toContain('ship');
});

test('a repo of another user is refused with the fix, and is not taken for a plain folder', async () => {
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1', GIT_CONFIG_NOSYSTEM: '1' };
  const root = makeRepo(PAY);
  const { status, stderr } = await sheaf.run(['sync', root], { env });
  expect(status).toBe(1);
  expect(stderr).toContain(`git config --global --add safe.directory ${root}`);
});

test('an unknown key in .sheaf.json is named, and a slip in "exclude" uploads nothing', async () => {
  const root = makeRepo(PAY);
  writeFiles(root, '--- private/plan.ts\nexport function plan() {}');
  const syncWith = (settings) => {
    writeFileSync(join(root, '.sheaf.json'), JSON.stringify({ project: 'keys', ...settings }));
    return sheaf.run(['sync', root]);
  };
  for (const key of ['excludes', 'Exclude', 'exlude', 'ignore']) {
    const { status, stderr } = await syncWith({ [key]: ['private'] });
    expect([status, stderr]).toEqual([1, expect.stringContaining(`unknown key "${key}". Write "exclude"`)]);
  }
  expect((await sheaf.json(['project', 'list'])).projects).not.toContain('keys');
  const { status, stderr } = await syncWith({ colour: 'red', $schema: './schema.json' });
  expect([status, stderr.match(/unknown key "[^"]+"/g)]).toEqual([0, ['unknown key "colour"']]);
});

test('with Postgres down, get_project_context gives the code and says that memory is missing', async () => {
  const down = installation({ SHEAF_DB_URL: 'postgres://sheaf@127.0.0.1:1/gone' });
  try {
    const reply = await down.text(['context', 'refund a charge'], { cwd: makeRepo(PAY) });
    expect(reply).toContain('Memory is missing');
    expect(reply).toContain('pay.ts');
  } finally {
    await down.stop();
  }
});

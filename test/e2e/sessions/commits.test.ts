import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { git, makeRepo, scratchFolder, writeFiles } from '../../support/folders';
import { installation } from '../../support/sheaf';

const REASON = 'It served stale prices after the nightly import.';
const SOON = { timeout: 30_000, interval: 200 };

const sheaf = installation();
const repoOf = (project) => makeRepo(`--- .sheaf.json\n{"project": "${project}", "exclude": ["hr/"]}`);
const shop = repoOf('shop');

function commit(root, message, files = '') {
  git(writeFiles(root, files), 'add', '.');
  git(root, 'commit', '--allow-empty', '-m', message, '--date', '2024-05-06T12:00:00Z');
  return git(root, 'rev-parse', 'HEAD');
}
const stored = async (project) =>
  (await (await sheaf.fetch(`/api/projects/${project}/memories?kind=commit&limit=1000`)).json()).memories;
const subjects = async (project) => (await stored(project)).map(({ text }) => text.split('\n')[0]).sort();
const ask = (task, budget = 1000) => sheaf.tool('shop', 'get_project_context', { task, budget });

let dropped: string;
beforeAll(async () => {
  commit(shop, 'wip', '--- src/cache.ts\nexport const cache = new Map();');
  commit(shop, 'Raise the salaries', '--- hr/pay.txt\nmore');
  dropped = commit(shop, `Drop the price cache\n\n${REASON}`, '--- src/cache.ts\n\n--- hr/pay.txt\nless');
  await sheaf.up(shop);
  await vi.waitFor(async () => expect(await subjects('shop')).toEqual(['Drop the price cache']), SOON);
});
afterAll(() => sheaf.stop());

test('a question about the past gets the commit with its date, its reason and the files that are not excluded', async () => {
  const expected = `commit ${dropped.slice(0, 7)} by Test (src/cache.ts): Drop the price cache\n${REASON}`;
  const reply = await ask('Why was the cache removed?');
  expect(reply).toContain(expected);
  expect(reply).toContain('\n2024-05-06\n');
  expect(await ask(`explain ${dropped.slice(0, 10)}`)).toContain(expected);
  expect(await ask('What changed in May 2024?')).toContain(expected);
  expect(await ask('Why is the logo green?')).not.toContain('commit');
});

test('commits stay out of exports, and of listings that do not ask for them', async () => {
  expect(await sheaf.text(['memory', 'list'], { cwd: shop })).toBe('No memories.');
  expect(await sheaf.text(['memory', 'list', 'stale prices'], { cwd: shop })).toContain('Drop the price');
  await sheaf.tool('shop', 'save_context', { text: 'Parcels go by bicycle.' });
  const exported = await sheaf.text(['export', 'memory'], { cwd: shop });
  expect(exported).toContain('bicycle');
  expect(exported).not.toContain(REASON);
});

test('hundreds of commits on a subject leave its note first', async () => {
  await sheaf.tool('shop', 'save_context', {
    text: 'An invoice is rounded half to even, as the auditor asked.',
  });
  const commits = Array.from({ length: 400 }, (_, at) => ({
    hash: at.toString(16).padEnd(40, 'f'),
    author: 'Test',
    authoredAt: 1_700_000_000 + at,
    committedAt: 1_700_000_000 + at,
    message: `Round the invoice, step ${at}`,
    files: [],
    changed: 0,
  }));
  await sheaf.fetch('/api/projects/shop/commits', { body: { commits } });
  expect(await ask('Why is an invoice rounded?', 150)).toContain('half to even');
  expect(await ask('Why is an invoice rounded?')).toMatch(/half to even[\s\S]*Round the invoice/);
  expect((await ask('round the invoice')).match(/ commit /g)).toHaveLength(2);
});

test('memory follows new commits, a rebase and a reset, and a clone that lags takes nothing away', async () => {
  const repo = repoOf('moving');
  commit(repo, 'Queue the mail', '--- mail.txt\nqueued');
  const clone = join(scratchFolder(), 'clone');
  git(repo, 'clone', '.', clone);
  await sheaf.up(repo);
  const regretted = commit(repo, 'Praise the intern', '--- praise.txt\nyes');
  commit(repo, 'Sign the cookies', '--- cookies.txt\nsigned');
  commit(repo, 'Name the wrong customer', '--- customer.txt\nwho');
  await expect.poll(() => stored('moving'), SOON).toHaveLength(4);
  await sheaf.tool('moving', 'save_context', { text: 'A note that stays.' });
  await sheaf.text(['memory', 'forget', '--match', 'wrong customer'], { cwd: repo });
  commit(clone, 'Compress the logs', '--- logs.txt\nsmall');
  await sheaf.up(clone);
  await expect.poll(() => subjects('moving'), SOON).toContain('Compress the logs');
  expect(await stored('moving')).toHaveLength(4);

  git(repo, 'rebase', '--onto', `${regretted}~`, regretted);
  await expect
    .poll(() => subjects('moving'), SOON)
    .toEqual(['Compress the logs', 'Queue the mail', 'Sign the cookies']);
  expect((await stored('moving')).map(({ details }) => details.hash)).toContain(
    git(repo, 'rev-parse', 'HEAD~'),
  );

  git(clone, 'reset', '--hard', 'HEAD~');
  await expect.poll(() => subjects('moving'), SOON).toEqual(['Queue the mail', 'Sign the cookies']);
});

test('a commit that deletes a file answers why it was removed, whatever its words', async () => {
  const repo = repoOf('farewell');
  commit(repo, 'Send orders by fax', '--- fax.ts\nexport const fax = 1;');
  commit(repo, 'Retry the fax', '--- fax.ts\nexport const fax = 2;');
  git(repo, 'rm', 'fax.ts');
  commit(repo, 'Nobody owns such a machine now');
  await sheaf.up(repo);
  await expect
    .poll(() => sheaf.tool('farewell', 'get_project_context', { task: 'Why was fax.ts removed?' }), SOON)
    .toContain('(deleted fax.ts): Nobody owns such a machine now');
});

test('turning history off takes its commits back', async () => {
  const repo = repoOf('quiet');
  commit(repo, 'Queue the mail');
  await sheaf.up(repo);
  await expect.poll(() => subjects('quiet'), SOON).toEqual(['Queue the mail']);
  writeFiles(repo, '--- .sheaf.json\n{"project": "quiet", "exclude": ["hr/"], "history": false}');
  await expect.poll(() => subjects('quiet'), SOON).toEqual([]);
});

test("a team's server gets what was pushed, and the current branch of a repo with no remote", async () => {
  const member = installation({ SHEAF_URL: sheaf.url, SHEAF_TOKEN: sheaf.token() });
  const origin = repoOf('team');
  commit(origin, 'Queue the mail');
  const clone = join(scratchFolder(), 'clone');
  git(origin, 'clone', '.', clone);
  commit(clone, 'Sign the cookies');
  const alone = repoOf('alone');
  git(alone, 'switch', '-c', 'aside');
  commit(alone, 'Try a carrier pigeon');
  git(alone, 'switch', 'main');
  commit(alone, 'Compress the logs');
  try {
    await Promise.all([member.up(clone), member.up(alone)]);
    await expect.poll(() => subjects('alone'), SOON).toEqual(['Compress the logs']);
    await expect.poll(() => subjects('team'), SOON).toEqual(['Queue the mail']);
    commit(clone, 'Rant about the boss');
    git(clone, 'push', 'origin', 'HEAD~:refs/heads/feature/cookies');
    await expect.poll(() => subjects('team'), SOON).toEqual(['Queue the mail', 'Sign the cookies']);
  } finally {
    await member.stop();
  }
});

test("a local server is a team's once somebody else has a token", async () => {
  const origin = repoOf('hosted');
  commit(origin, 'Queue the mail');
  const clone = join(scratchFolder(), 'clone');
  git(origin, 'clone', '.', clone);
  commit(clone, 'Rant about the boss');
  await sheaf.text(['token', 'create', 'ada', '--project', 'hosted']);
  await sheaf.up(clone);
  await expect.poll(() => subjects('hosted'), SOON).toEqual(['Queue the mail']);
});

test('a document is marked while its file differs, follows a commit, and is not taken back by a clone that lags', async () => {
  const repo = repoOf('manual');
  const recalled = () => sheaf.tool('manual', 'get_project_context', { task: 'mooring fee', cwd: repo });
  commit(repo, 'Describe the harbour', '--- fees.md\nThe mooring fee is ten crowns.');
  const clone = join(scratchFolder(), 'clone');
  git(repo, 'clone', '.', clone);
  await sheaf.up(repo);
  await sheaf.text(['doc', 'add', 'fees.md'], { cwd: repo });
  expect(await recalled()).toContain('fees.md:1: The mooring fee is ten crowns.');
  writeFiles(repo, '--- fees.md\nThe mooring fee is twelve crowns.');
  expect(await recalled()).toContain('fees.md:1 (fees.md has changed since): The mooring fee is ten');
  commit(repo, 'Charge more');
  await expect.poll(recalled, SOON).toContain('fees.md:1: The mooring fee is twelve crowns.');

  await sheaf.up(clone);
  for (const subject of ['Paint the pier', 'Light the pier']) {
    commit(clone, subject);
    await expect.poll(() => subjects('manual'), SOON).toContain(subject);
  }
  expect(await recalled()).not.toContain('ten crowns');
  git(repo, 'rm', 'fees.md');
  expect(await recalled()).toContain('(fees.md is gone)');
});

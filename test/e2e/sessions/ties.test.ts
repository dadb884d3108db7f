import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { git, makeRepo, scratchFolder, writeFiles } from '../../support/folders';
import { installation } from '../../support/sheaf';
import { plainTranscript } from '../../support/transcripts';

const CHARGE = 'export function chargeCard(cents: number) { return cents * 2; }';
const REFUND = 'export function refundCard(cents: number) { return -cents; }';
const NOTE = 'chargeCard in src/pay.ts must never retry, because the gateway bills twice.';

const sheaf = installation();
const repo = makeRepo(`
  --- .sheaf.json
  {"project": "ties"}
  --- src/pay.ts
  ${CHARGE}
  ${REFUND}
  --- src/old/pay.ts
  export function chargeCard() { return 'a namesake'; }
  --- src/mail.ts
  export class Mailer {
    send() { return 1; }
    close() { return 2; }
  }
  --- limits.yaml
  timeout: 30
`);

const tool = (name, args, cwd = repo) => sheaf.tool('ties', name, { ...args, cwd });
const save = async (text, args = {}) => /\d{9}/.exec(await tool('save_context', { text, ...args }))[0];
const read = (path) => tool('read', { paths: [path] });
/** What recall says, in brackets, of the note that has these words. */
const remark = async (words, cwd?) => {
  const line = (await tool('get_project_context', { task: words }, cwd))
    .split('\n')
    .find((each) => /^\d{9} note/.test(each) && each.includes(words));
  return /^\d{9} note[^(:]*(?:\((.*?)\))?:/.exec(line)[1];
};

beforeAll(async () => {
  await sheaf.up(repo);
  await save(NOTE);
});
beforeEach(() => {
  git(repo, 'reset', '--hard');
  git(repo, 'clean', '-fd');
});
afterAll(() => sheaf.stop());

test.each([
  ['is as it was', `--- src/pay.ts\n${CHARGE}\n${REFUND}`, undefined],
  ['has changed', `--- src/pay.ts\n${CHARGE.replace('2', '3')}`, 'chargeCard has changed since'],
  [
    'has only a changed neighbour',
    `--- src/pay.ts\n// New.\n${REFUND.replace('-', '')}\n${CHARGE}`,
    undefined,
  ],
  ['is deleted, and its namesake is not', `--- src/pay.ts\n${REFUND}`, 'chargeCard is gone'],
  ['has moved', `--- src/pay.ts\n${REFUND}\n--- src/card.ts\n${CHARGE}`, 'chargeCard moved to src/card.ts'],
  [
    'has moved and changed',
    `--- src/pay.ts\n${REFUND}\n--- src/card.ts\n${CHARGE.replace('2', '3')}`,
    'chargeCard moved to src/card.ts and has changed since',
  ],
  [
    'is renamed',
    `--- src/pay.ts\n${CHARGE.replace('chargeCard', 'billCard')}\n${REFUND}`,
    'chargeCard is now billCard',
  ],
  ['is replaced by other code', `--- src/pay.ts\n${REFUND.replace('refund', 'bill')}`, 'chargeCard is gone'],
  ['is reverted', `--- src/pay.ts\n${CHARGE}`, undefined],
])('recall of a note whose code %s', async (_, files, expected) => {
  writeFiles(repo, files);
  expect(await remark('gateway bills twice')).toBe(expected);
});

test('each checkout is told about its own code', async () => {
  const worktree = join(scratchFolder(), 'other');
  git(repo, 'worktree', 'add', worktree);
  writeFiles(worktree, `--- src/pay.ts\n${REFUND}`);
  await sheaf.text(['sync', worktree]);
  expect(await remark('gateway bills twice', worktree)).toBe('chargeCard is gone');
  expect(await remark('gateway bills twice')).toBeUndefined();
});

test('a note shows with the new name, also when the file is renamed with it', async () => {
  rmSync(join(repo, 'src/pay.ts'));
  writeFiles(repo, `--- src/bill.ts\n${CHARGE.replace('chargeCard', 'takeMoney')}`);
  expect(await read('src/bill.ts#takeMoney')).toContain(`chargeCard is now takeMoney] ${NOTE}`);
  expect(await tool('get_project_context', { task: 'takeMoney' })).toContain(
    `(chargeCard is now takeMoney in src/bill.ts): ${NOTE}`,
  );
});

test('a deleted function is not taken for the copy that it always had', async () => {
  const copy = 'export function lastPage() { return 7; }';
  writeFiles(repo, `--- src/pages.ts\n${copy}\n${copy.replace('last', 'first')}`);
  await save('firstPage counts the cover.');
  writeFiles(repo, `--- src/pages.ts\n${copy}`);
  expect(await remark('counts the cover')).toBe('firstPage is gone');
});

test("a name means the source's definition, and the reply says what was tied and what was not", async () => {
  const tests = [1, 2, 3, 4].map(
    (at) =>
      `--- test/${at}.test.ts\ndescribe('joinUrl', () => {});\nfunction joinUrl() {}\n--- src/${at}.ts\nfunction setUp() {}`,
  );
  writeFiles(repo, ['--- src/url.ts\nexport function joinUrl() {}', ...tests].join('\n'));
  const reply = await tool('save_context', {
    text: 'joinUrl, setUp and splitUrl suit PostgreSQL, e.g. on iOS.',
  });
  expect(reply.split('\n').slice(1)).toEqual([
    'Tied to src/url.ts#joinUrl.',
    'Not tied, as no definition was found: splitUrl.',
    'Not tied, as several places fit: setUp. Name the file by its path.',
  ]);
});

test('a Ruby name is tied with its bang', async () => {
  writeFiles(repo, '--- story.rb\nclass Story\n  def mark_read!\n  end\nend');
  expect(await tool('save_context', { text: 'mark_read! skips callbacks.' })).toContain(
    'Tied to story.rb#Story.mark_read!.',
  );
});

test('a file is followed too', async () => {
  await save('limits.yaml is owned by the platform team.');
  writeFiles(repo, '--- limits.yaml\ntimeout: 60');
  expect(await remark('platform team')).toBe('limits.yaml has changed since');
  rmSync(join(repo, 'limits.yaml'));
  writeFiles(repo, '--- config/limits.yaml\ntimeout: 30');
  expect(await remark('platform team')).toBe('limits.yaml moved to config/limits.yaml');
});

test('read, an expanded search and review show the decisions about the code in view, after a move too', async () => {
  expect(await read('src/pay.ts')).toContain(NOTE);
  expect(await read('src/pay.ts#refundCard')).not.toContain(NOTE);
  expect(await read('src/old/pay.ts')).not.toContain(NOTE);
  expect(await tool('search', { query: 'chargeCard', expand: 2 })).toContain(NOTE);
  writeFiles(repo, `--- src/pay.ts\n${CHARGE.replace('2', '3')}\n${REFUND}`);
  expect(await tool('review', {})).toContain(`chargeCard has changed since] ${NOTE}`);
  writeFiles(repo, `--- src/pay.ts\n${REFUND}\n--- src/card.ts\n${CHARGE}`);
  expect(await read('src/card.ts')).toContain(NOTE);
  expect(await read('src/pay.ts')).not.toContain(NOTE);
});

test('a replaced or forgotten note leaves the code tools', async () => {
  const old = await save('Mailer.send is synchronous on purpose.');
  const fresh = await save('Mailer.send goes through the outbox.', { replaces: [old] });
  expect(await read('src/mail.ts')).toMatch(/^(?![\s\S]*synchronous)[\s\S]*through the outbox/);
  await sheaf.fetch('/api/projects/ties/memories/forget', { body: { ids: [fresh] } });
  expect(await read('src/mail.ts')).not.toContain('outbox');
});

test("a summary's decisions are tied, its account of the work is not shown, and a decision goes with its passage", async () => {
  const body = plainTranscript(
    ['user', 'Never call refundCard from a webhook.'],
    ['assistant', 'I updated `Mailer.close` and its test.'],
  );
  await sheaf.fetch('/api/projects/ties/transcripts?event=end', { body, headers: { 'x-sheaf-cwd': repo } });
  expect(await read('src/pay.ts#refundCard')).toContain('summary] Never call refundCard from a webhook.');
  expect(await read('src/mail.ts')).not.toContain('updated');
  await sheaf.fetch('/api/projects/ties/memories/forget', { body: { match: 'and its test' } });
  expect(await read('src/pay.ts')).toContain('webhook');
  await sheaf.fetch('/api/projects/ties/memories/forget', { body: { match: 'from a webhook' } });
  expect(await read('src/pay.ts')).not.toContain('webhook');
});

test('an import brings its ties, and a note from before the first sync gets its own', async () => {
  await sheaf.tool('copy', 'save_context', { text: 'Mailer.close must be idempotent.' });
  const exported = join(
    writeFiles(
      scratchFolder(),
      `--- memory.jsonl\n${await sheaf.text(['export', 'memory', '--project', 'ties'])}`,
    ),
    'memory.jsonl',
  );
  await sheaf.text(['import', exported, '--project', 'copy']);
  writeFiles(repo, `--- src/pay.ts\n${CHARGE.replace('2', '3')}`);
  await sheaf.text(['sync', repo, '--project', 'copy']);
  const inCopy = (path) => sheaf.tool('copy', 'read', { paths: [path] });
  expect(await inCopy('src/pay.ts')).toContain(`chargeCard has changed since] ${NOTE}`);
  await expect.poll(() => inCopy('src/mail.ts'), { timeout: 30_000 }).toContain('idempotent');
});

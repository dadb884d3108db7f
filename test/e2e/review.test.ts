import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { git, makeRepo, writeFiles } from '../support/folders';
import { installation } from '../support/sheaf';

const sheaf = installation();
const repo = makeRepo(`
  --- src/price.ts
  export function net(amount: number) { return amount }
  export function round(amount: number) { return amount }
  export class Till {
    open() { return 1 }
    close() { return 2 }
  }
  --- src/cart.ts
  import { net, round } from './price'
  export function total() { return net(1) }
  export function display() { return round(1) }
  --- test/cart.test.ts
  import { total } from '../src/cart'
  test('adds up', () => { total() })
  --- README.md
  # Shop
`);
const start = git(repo, 'rev-parse', 'HEAD');
let project;

beforeAll(async () => {
  ({ project } = await sheaf.up(repo));
});
beforeEach(() => {
  git(repo, 'reset', '--hard', start);
  git(repo, 'clean', '-fd');
});
afterAll(() => sheaf.stop());

const review = (args = {}) => sheaf.tool(project, 'review', args);
const PRICE = git(repo, 'show', 'HEAD:src/price.ts');
const editPrice = (from, to) => writeFiles(repo, `--- src/price.ts\n${PRICE.replace(from, to)}`);

test('a clean tree has nothing to review', async () => {
  expect(await review()).toMatch(/^No uncommitted changes/);
});

test('a changed body that a test reaches is low risk, and names the test and the callers', async () => {
  editPrice('return amount }', 'return amount * 2 }');
  expect(await review()).toBe(
    [
      `1 file against ${start.slice(0, 7)}. Risk low: no caller left behind, no test gap.`,
      'Symbols (1):',
      'src/price.ts:1 net body changed',
      'Tests to run (1):',
      'test/cart.test.ts indirect',
      'Callers (1):',
      'src/cart.ts:2 total',
    ].join('\n'),
  );
});

test('a removal leaves its callers behind', async () => {
  editPrice(/export function round.*\n/, '');
  const text = await review();
  expect(text).toContain('Risk high');
  expect(text).toContain('src/cart.ts:3 display still uses round');
  expect(text).toContain('round removed');
});

test('a new signature leaves behind only the callers that were not touched', async () => {
  editPrice('net(amount: number)', 'net(amount: number, rate: number)');
  expect(await review()).toContain('src/cart.ts:2 total not updated for net');
  expect(await review({ detail: 'standard' })).toMatch(/net\(amount: number\) → .*rate: number/);

  const cart = git(repo, 'show', 'HEAD:src/cart.ts').replace('net(1)', 'net(1, 2)');
  writeFiles(repo, `--- src/cart.ts\n${cart}`);
  expect(await review()).not.toContain('Left behind');
});

test('a changed method stands for its class, and one that no test reaches is a gap', async () => {
  editPrice('return 2', 'return 3');
  const text = await review();
  expect(text).toContain('Risk low: no caller left behind; 1 function with no static link to a test.');
  expect(text).toContain('Symbols (1):\nsrc/price.ts:5 Till.close body changed, no test');
  expect(text).not.toContain('return 3');
  expect(await review({ detail: 'full' })).toContain('-  close() { return 2 }\n+  close() { return 3 }');
});

test('a renamed file moves its symbols, and strands those who import the old path', async () => {
  writeFiles(repo, `--- src/money.ts\n${PRICE}`);
  rmSync(join(repo, 'src/price.ts'));
  const text = await review();
  expect(text).toContain('src/money.ts:1 net moved from src/price.ts');
  expect(text).toContain('src/cart.ts:2 total still uses net');
});

test('base takes in commits, and files narrows the review', async () => {
  editPrice('return 1', 'return 0');
  git(repo, 'commit', '-am', 'Open at zero');
  writeFiles(repo, '--- README.md\n# The shop');
  expect(await review()).not.toContain('Till.open');
  expect(await review({ base: start })).toMatch(/Till\.open body changed[\s\S]*README\.md/);
  const narrowed = await sheaf.text(['review', 'src', '--base', start], { cwd: repo });
  expect(narrowed).toContain('Till.open');
  expect(narrowed).not.toContain('README');
  await expect(review({ files: ['nowhere.ts'] })).rejects.toThrow('There is no file nowhere.ts');
});

test('a named file with no change is reviewed as it stands', async () => {
  expect(await review({ files: ['src/price.ts'] })).toContain('src/cart.ts:2 total');
});

test('many callers left behind share one heading, and support code is no test to run', async () => {
  const callers = Array.from({ length: 9 }, (_, at) => `export function line${at}() { return net(${at}) }`);
  writeFiles(repo, `--- src/bill.ts\nimport { net } from './price'\n${callers.join('\n')}`);
  git(repo, 'add', '.');
  git(repo, 'commit', '-m', 'Add the bill');
  editPrice('net(amount: number)', 'net(amount: string)');
  writeFiles(repo, '--- test/shelves.ts\nexport function stock() {}');
  const text = await review();
  expect(text).toContain('Left behind, not updated for net (10):\nsrc/bill.ts:2 line0\n :3 line1');
  expect(text).toContain('Other files (1):\ntest/shelves.ts');
});

test('a range is reviewed with neither end checked out, as Markdown and as a gate', async () => {
  editPrice(/export function round.*\n/, '');
  git(repo, 'commit', '-am', 'Drop rounding');
  const end = git(repo, 'rev-parse', 'HEAD');
  git(repo, 'rm', '-r', 'src');
  git(repo, 'commit', '-m', 'Start again');
  const args = ['review', '--base', `${start}..${end}`];
  const gated = await sheaf.run([...args, '--format', 'markdown', '--fail-on', 'high'], { cwd: repo });
  expect(gated.stdout).toMatch(/^### 1 file .*Risk high/);
  expect(gated.stdout).toContain(
    '```\nsrc/cart.ts:1 still imports round\nsrc/cart.ts:3 display still uses round\n```',
  );
  expect(gated.status).toBe(1);
  expect((await sheaf.run(args, { cwd: repo })).status).toBe(0);
  expect((await sheaf.run(['review', '--fail-on', 'medium'], { cwd: repo })).status).toBe(0);
});

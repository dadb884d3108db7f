import { writeFileSync } from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { git, makeRepo } from '../support/folders';
import { installation } from '../support/sheaf';

const sheaf = installation();
let project;

beforeAll(async () => {
  ({ project } = await sheaf.up(
    makeRepo(`
      --- src/upload.ts
      import { backoffDelay } from './backoff'
      // Retries a failed upload.
      export function retryUpload(attempt: number) { return backoffDelay(attempt) }
      --- src/backoff.ts
      export function backoffDelay(attempt: number) { return 2 ** attempt }
      --- docs/upload-delay.png
      \0PNG
      --- src/theme.ts
      export function darkColours() {}
      --- test/upload.test.ts
      test('retries a failed upload with a delay', () => { retryUpload(); retryUpload(); backoffDelay() })
    `),
  ));
});
afterAll(() => sheaf.stop());

const context = (args) => sheaf.tool(project, 'get_project_context', args);
const TASK = 'cap the delay when an upload is retried';

const data = async (args) =>
  (await (await sheaf.fetch(`/api/projects/${project}/tools/get_project_context`, { body: args })).json())
    .data;

test('a task in plain words gives the source before tests, and who uses it', async () => {
  const reply = await context({ task: TASK });
  expect(reply.split('\n')[1]).toBe('src/upload.ts:1-3 retryUpload');
  expect(reply).toContain('export function retryUpload(attempt: number) { return backoffDelay(attempt) }');
  expect(reply).toMatch(/^Tests named like its file: test\/upload.test.ts$/m);
  expect(reply).not.toContain('theme');
});

test('the data says how sure the ranking is, what it shows and how it connects', async () => {
  const { confidence, spans, start } = await data({ task: TASK });
  expect(confidence).toBeGreaterThan(0.5);
  expect(spans[0]).toMatchObject({ path: 'src/upload.ts', start: 1, end: 3, symbols: ['retryUpload'] });
  expect(start[0]).toMatchObject({
    imports: ['src/backoff.ts'],
    symbols: [{ name: 'retryUpload', line: 3, calls: ['backoffDelay'] }],
  });
});

test('lines that the caller has are only named, and so is everything in minimal detail', async () => {
  for (const args of [{ skip: ['src/upload.ts:1-3'] }, { detail: 'minimal' }]) {
    const reply = await context({ task: TASK, ...args });
    expect(reply.split('\n')[1]).toBe('src/upload.ts:3 retryUpload');
    expect(reply).not.toContain('function retryUpload');
  }
  await expect(context({ task: TASK, skip: ['src/upload.ts'] })).rejects.toThrow('path:start-end');
});

test('search takes plain words', async () => {
  const reply = await sheaf.tool(project, 'search', { query: 'where is a failed upload retried?' });
  expect(reply.split('\n')[1]).toContain('src/upload.ts:3 retryUpload');
});

test('a task may have 64,000 characters, and no more', async () => {
  const task = `${TASK}\n${'"the log goes on '.repeat(4000)}`.slice(0, 64_000);
  expect(await context({ task })).toContain('export function retryUpload');
  await expect(context({ task: `x${task}x` })).rejects.toThrow(/64,?000/);
});

test('sync --history returns once commits are stored, and their files are then likelier', async () => {
  const root = makeRepo(`
    --- a.ts
    export const importerLimit = 1
    --- b.ts
    export const importerLimit = 2
  `);
  writeFileSync(`${root}/b.ts`, 'export const importerLimit = 3\n');
  git(root, 'commit', '-am', 'Raise the limit for the nightly importer');
  const synced = await sheaf.json(['sync', root, '--history']);
  const task = 'lower the limit for the importer';
  expect(await sheaf.tool(synced.project, 'get_project_context', { task })).toContain('Start from:\nb.ts');
});

test('changed files come first, and a glob leaves files out', async () => {
  expect(await context({ task: TASK, files: ['src/theme.ts'] })).toContain(
    'Start from:\nsrc/theme.ts; changed',
  );
  expect(await context({ task: TASK, glob: '!**/upload*' })).not.toContain('upload');
  const task = 'the backoff delay of an attempt';
  expect(await context({ task })).toContain('src/upload.ts');
  const narrowed = await context({ task, glob: '!**/upload*' });
  expect(narrowed).toContain('src/backoff.ts');
  expect(narrowed).not.toContain('upload');
});

test('a question that is not about the code names no file', async () => {
  expect(await context({ task: 'Which train leaves for Lisbon after the delay on Sunday?' })).not.toContain(
    'src/',
  );
});

test('memory and code share one budget', async () => {
  await sheaf.tool(project, 'save_context', {
    text: 'An upload is retried five times, with a growing delay.',
  });
  const reply = await context({ task: TASK, budget: 150, detail: 'full' });
  expect(reply).toContain('five times');
  expect(reply).toContain('src/upload.ts');
  expect(countTokens(reply)).toBeLessThanOrEqual(150);
});

test('the best lines come with what they call, and the other places follow the source', async () => {
  const steps = Array.from({ length: 26 }, (_, at) => `total += weigh(parcel, ${at}) * ${at + 100}`);
  const { project: shop } = await sheaf.up(
    makeRepo(`
      --- postage.ts
      import { weigh } from './scale'
      export function postageOf(parcel, total) {
      ${steps.join('\n      ')}
      }
      export default postageOf
      --- scale.ts
      export function weigh(thing, side) { return thing[side] }
      --- label.ts
      export function postageLabel() {}
    `),
  );
  const ask = (budget) =>
    sheaf.tool(shop, 'get_project_context', { task: 'round the postageOf a parcel', budget });
  const whole = await ask(2500);
  expect(whole).toContain('postage.ts:1-30 postageOf');
  expect(whole).not.toContain('is used by');
  expect(whole).toContain('postageOf calls scale.ts:1-1 weigh');
  // The best span is cut to fit, and does not give way to a smaller one.
  const cut = (await ask(200)).split('\n');
  expect(cut[1]).toMatch(/^postage.ts:\d-\d+ in postageOf \(2-29\)$/);
  expect(cut[cut.indexOf('Other places:') + 1]).toMatch(/^label.ts:/);
});

test('spans with only a blank line between them share a heading', async () => {
  const filler = Array.from({ length: 200 }, (_, at) => `export function other${at}() { return ${at} }`);
  const { project: post } = await sheaf.up(
    makeRepo(`
      --- post.ts
      export function stampOne() {}

      export function stampTwo() {}
      ${filler.join('\n      ')}
    `),
  );
  expect(await sheaf.tool(post, 'get_project_context', { task: 'stamp' })).toMatch(
    /^post.ts:1-\d+ stampOne, stampTwo/m,
  );
});

test('a search for a name lists its twin and its module', async () => {
  const { project: web } = await sheaf.up(
    makeRepo(`
      --- state.ts
      export function session() {}
      --- inner.ts
      export function _session() {}
      --- sessions.ts
      export const lifetime = 60
    `),
  );
  expect(await sheaf.tool(web, 'search', { query: 'session' })).toContain(
    'named alike (2):\ninner.ts:1 _session\nsessions.ts',
  );
});

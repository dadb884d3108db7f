import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo } from '../support/folders';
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

test('a task in plain words gives source before tests, how it connects, and the next call', async () => {
  const lines = (await context({ task: TASK })).split('\n');
  expect(lines[1]).toBe('src/upload.ts:3 retryUpload (calls backoffDelay); imports backoff.ts');
  expect(lines.at(-1)).toContain('read src/upload.ts#retryUpload');
  expect(lines.join()).not.toContain('theme');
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

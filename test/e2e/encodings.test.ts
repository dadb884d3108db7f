import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeRepo, scratchFolder } from '../support/folders';
import { installation } from '../support/sheaf';
import { plainTranscript } from '../support/transcripts';

const TEXT = '“café” €5';
/** Each character stands for one byte of Windows-1252. */
const WINDOWS = '\x93caf\xe9\x94 \x805';
const bytes = (text) => Buffer.from(text, 'latin1');
const BROKEN = bytes('\xef\xbb\xbfone\ncaf\xe9\n');

const sheaf = installation();
const cwd = makeRepo('--- README.md\nA menu.');
let project;

beforeAll(async () => {
  writeFileSync(join(cwd, 'menu.txt'), bytes(`${WINDOWS}\r\nsoup\r\n`));
  writeFileSync(join(cwd, 'edited.txt'), bytes('\x93a\x94 \x81\r\nold\r\n'));
  writeFileSync(join(cwd, 'broken.txt'), BROKEN);
  writeFileSync(join(cwd, 'short.txt'), 'é');
  ({ project } = await sheaf.up(cwd, '--allow-edit'));
});
afterAll(() => sheaf.stop());

const read = (path) => sheaf.text(['read', path], { cwd });
const stored = async () =>
  (await (await sheaf.fetch(`/api/projects/${project}/memories?kind=passage`)).json()).memories.map(
    ({ text }) => text,
  );

async function replaceLine(path, index, text) {
  const start = (await read(path)).match(/^\d+:\w{3}(?=\|)/gm)[index];
  return sheaf.run(['edit'], { cwd, input: JSON.stringify({ path, start, text }) });
}

test('read shows Windows-1252, and one letter of UTF-8', async () => {
  expect(await read('menu.txt')).toContain(`|${TEXT}\n`);
  expect(await read('short.txt')).toMatch(/\|é$/m);
});

test.each(['€5', '€5\nsoup'])('search finds %j in Windows-1252', async (query) => {
  expect(await sheaf.tool(project, 'search', { query, kind: 'text' })).toContain(TEXT);
});

test('doc add stores Windows-1252', async () => {
  await sheaf.text(['doc', 'add', 'menu.txt'], { cwd });
  expect(await sheaf.tool(project, 'get_project_context', { task: 'café soup' })).toContain(TEXT);
});

test('ingest-transcript stores a line of Windows-1252 beside one of UTF-8', async () => {
  const file = join(scratchFolder(), 'session.jsonl');
  const asked = bytes(`${plainTranscript(['user', `Is it ${WINDOWS}?`])}\n`);
  writeFileSync(file, Buffer.concat([asked, Buffer.from(plainTranscript(['assistant', `Yes, ${TEXT}.`]))]));
  await sheaf.text(['ingest-transcript', file], { cwd });
  expect(await stored()).toEqual(expect.arrayContaining([`Is it ${TEXT}?`, `Yes, ${TEXT}.`]));
});

test('edit writes Windows-1252, and keeps the bytes of other lines', async () => {
  expect(await replaceLine('edited.txt', 1, TEXT)).toMatchObject({ status: 0 });
  expect(readFileSync(join(cwd, 'edited.txt'))).toEqual(bytes(`\x93a\x94 \x81\r\n${WINDOWS}\r\n`));
});

test('edit leaves alone a file whose other lines would change', async () => {
  const { status, stderr } = await replaceLine('broken.txt', 0, 'two');
  expect([status, stderr]).toEqual([1, expect.stringContaining('not valid UTF-8')]);
  expect(readFileSync(join(cwd, 'broken.txt'))).toEqual(BROKEN);
});

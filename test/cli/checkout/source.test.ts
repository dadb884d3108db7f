import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../../cli/checkout/source/edit';
import { excerpts } from '../../../cli/checkout/source/excerpts';
import { spliceBytes } from '../../../cli/checkout/source/stored-text';
import { scratchFolder } from '../../support/folders';

const root = scratchFolder();
const context = { checkout: { root }, syncer: { has: () => true }, allowEdit: true };
const write = (lines) => writeFileSync(join(root, 'a.txt'), `${lines.join('\n')}\n`);
const anchors = (kind = 'shortAnchors') =>
  excerpts({ ranges: [{ path: 'a.txt', start: 1, end: 99 }] }, context)[0][kind].map(
    (hash, at) => `${at + 1}:${hash}`,
  );

test('the CLI refuses an edit without --allow-edit, whatever the server asks', async () => {
  write(['one']);
  const edits = [{ path: 'a.txt', start: anchors()[0], text: 'two' }];
  await expect(applyEdits({ edits }, { ...context, allowEdit: false })).rejects.toThrow('--allow-edit');
  expect(readFileSync(join(root, 'a.txt'), 'utf8')).toBe('one\n');
});

test('an edit is refused exactly when a line of its range has changed', async () => {
  const line = fc.integer({ min: 0, max: 11 });
  const property = fc.asyncProperty(line, line, line, async (first, second, changed) => {
    const [start, end] = [Math.min(first, second), Math.max(first, second)];
    const lines = Array.from({ length: 12 }, (_, at) => `line ${at}`);
    write(lines);
    const read = anchors();
    write(lines.with(changed, 'changed'));
    const edits = [{ path: 'a.txt', start: read[start], end: read[end], text: 'new' }];
    const isRefused = await applyEdits({ edits }, context).then(
      () => false,
      () => true,
    );
    expect(isRefused).toBe(start <= changed && changed <= end);
  });
  await fc.assert(property, { seed: 4, numRuns: 100 });
});

test.each(['anchors', 'shortAnchors'])(
  'none of the %s of 60 earlier versions of a line edits it',
  async (kind) => {
    const read = Array.from({ length: 61 }, (_, version) => {
      write([`${kind} ${version}`]);
      return anchors(kind)[0];
    });
    const editBy = (start) => applyEdits({ edits: [{ path: 'a.txt', start, text: 'new' }] }, context);
    for (const start of read.slice(0, -1)) await expect(editBy(start)).rejects.toThrow('changed since');
    await editBy(read.at(-1));
    expect(readFileSync(join(root, 'a.txt'), 'utf8')).toBe('new\n');
  },
);

test('a folder without git takes a new file only where its ignore rules do', async () => {
  writeFileSync(join(root, '.gitignore'), 'out/\n*.log\n');
  const plain = {
    ...context,
    checkout: { root, settings: { exclude: ['old'] } },
    syncer: { has: () => false },
  };
  const create = (path) => applyEdits({ edits: [{ path, text: 'x' }] }, plain);
  for (const path of ['out/a.txt', 'src/a.log', 'node_modules/a.txt', 'old/a.txt']) {
    await expect(create(path)).rejects.toThrow('refused');
  }
  await create('src/a.txt');
  expect(readFileSync(join(root, 'src/a.txt'), 'utf8')).toBe('x\n');
});

test('a lookalike that has moved into the range is not edited', async () => {
  write(['a {', 'b {', '}', '}']);
  const edits = [{ path: 'a.txt', start: anchors()[3], text: '' }];
  write(['new', 'a {', 'b {', '}', '}']);
  await expect(applyEdits({ edits }, context)).rejects.toThrow('changed since');
});

test.each([
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
])('%s and mixed line ends are kept', (_, encode) => {
  const edited = spliceBytes('a', encode('é\r\nb\nc\r\n'), [{ at: 1, count: 1, lines: ['ü', 'x'] }]);
  expect(edited).toEqual(encode('é\r\nü\nx\nc\r\n'));
});

test('text that Latin-1 cannot hold is refused', () => {
  const splices = [{ at: 0, count: 1, lines: ['語'] }];
  expect(() => spliceBytes('a', Buffer.from('é\n', 'latin1'), splices)).toThrow('Latin-1');
});

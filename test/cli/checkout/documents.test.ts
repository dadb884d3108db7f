import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { readDocument } from '../../../cli/checkout/documents';
import { saveOffFolders } from '../../../cli/home/off';
import { scratchFolder, writeFiles } from '../../support/folders';

beforeEach(() => void vi.stubEnv('SHEAF_HOME', scratchFolder()));

function read(bytes) {
  const root = scratchFolder();
  writeFileSync(join(root, 'notes.md'), bytes);
  return readDocument(root, join(root, 'notes.md'));
}

test.each([
  ['a BOM and CRLF', Buffer.from('\uFEFFThe café\r\nopens at six.')],
  ['UTF-16', Buffer.from('\uFEFFThe café\nopens at six.', 'utf16le')],
  ['Latin-1', Buffer.from('The café\nopens at six.', 'latin1')],
  ['a stray NUL', Buffer.from('The café\0\nopens at six.')],
])('a document with %s reads like a clean one', (_, bytes) => {
  expect(read(bytes)).toEqual({ name: 'notes.md', text: 'The café\nopens at six.' });
});

test.each([
  ['an image', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13]), 'is not text'],
  ['a PDF', '%PDF-1.7\n', 'is not text'],
  ['an empty file', ' \n', 'is empty'],
  ['a huge file', 'x'.repeat(2_000_001), 'over the limit of 2,000,000 characters'],
])('%s is refused with the cause', (_, bytes, message) => {
  expect(() => read(bytes)).toThrow(message);
});

test('a file in a folder that is off is refused', () => {
  const root = writeFiles(scratchFolder(), '--- client/terms.md\nNet 30.\n');
  saveOffFolders([join(root, 'client')]);
  expect(() => readDocument(root, join(root, 'client/terms.md'))).toThrow('Sheaf is off in');
});

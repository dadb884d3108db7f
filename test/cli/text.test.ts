import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spliceBytes } from '../../cli/checkout/source/stored-text';
import { decode, decodeText } from '../../cli/system/text';

const SEEDED = { seed: 1252, numRuns: 500 };
const texts = fc.string({ unit: 'binary' }).filter((text) => !text.startsWith('\ufeff'));
const WRITERS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
];

test('any text comes back from UTF-8, and from UTF-16 with a BOM', () => {
  const property = fc.property(texts, fc.constantFrom(...WRITERS), (text, write) => {
    expect(decode(write(text))).toBe(text);
  });
  fc.assert(property, SEEDED);
});

test.each(['', 'é', '€', 'Ã©', 'GIF89a é', '<meta charset="windows-1252">é'])('%j stays UTF-8', (text) => {
  expect(decodeText(Buffer.from(text))).toBe(text);
});

test.each([
  ['one letter', 'é'],
  ['a letter at the very end', 'café'],
  ['a letter after 300 kB', `${'x = 1\n'.repeat(50_000)}é = 2\n`],
])('Latin-1 with %s is read', (_, text) => {
  expect(decodeText(Buffer.from(text, 'latin1'))).toBe(text);
});

test('an edit of any bytes leaves the other lines as they were', () => {
  const line = fc.uint8Array().map((bytes) => Buffer.from(bytes.filter((byte) => byte !== 10)));
  const property = fc.property(line, line, (above, below) => {
    const file = (middle) => Buffer.concat([Buffer.from(`#\n${middle}\n`), above, Buffer.from('\n'), below]);
    expect(spliceBytes('a', file('old'), [{ at: 1, count: 1, lines: ['new'] }])).toEqual(file('new'));
  });
  fc.assert(property, { ...SEEDED, examples: [[Buffer.of(0x81, 0x9d), Buffer.from('ends in CR\r')]] });
});

test.each([
  ['UTF-8', Buffer.from('\xef\xbb\xbfa\n\xe9\n', 'latin1')],
  ['UTF-16LE', Buffer.from('\ufeffa\n\ud800\n', 'utf16le')],
  ['UTF-16LE', Buffer.from('\xff\xfea\0\n\0b', 'latin1')],
])('an edit of broken %s is refused', (name, bytes) => {
  expect(() => spliceBytes('a', bytes, [{ at: 0, count: 1, lines: ['b'] }])).toThrow(`not valid ${name}`);
});

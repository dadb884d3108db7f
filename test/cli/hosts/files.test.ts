import {
  chmodSync,
  existsSync,
  lstatSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { Draft } from '../../../cli/hosts/files/draft';
import { JsonSettings } from '../../../cli/hosts/files/json';
import { TomlSettings } from '../../../cli/hosts/files/toml';
import { scratchFolder } from '../../support/folders';

const folder = scratchFolder();
const ENTRY = { command: 'C:\\Program Files\\node', args: ['mcp', 'é "x"'] };
const SEEDED = { seed: 8, numRuns: 300 };

function draftOf(content, name = 'settings') {
  writeFileSync(join(folder, name), content);
  return new Draft(join(folder, name));
}

function isSubsequence(short, long) {
  let at = 0;
  for (const character of long) if (character === short[at]) at += 1;
  return at === short.length;
}

describe('JSON', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\n\n\t', ' // a, "b" }\n', '/* ], */', '\n  /* x */\n  ');
  const container = (open, close, member) =>
    fc
      .tuple(fc.array(fc.tuple(gap, member, gap), { maxLength: 3 }), fc.boolean(), gap)
      .map(([members, trailing, last]) => {
        const comma = trailing && members.length > 0 ? ',' : '';
        return `${open}${members.map((parts) => parts.join('')).join(',')}${comma}${last}${close}`;
      });
  const other = fc.constantFrom('"a": 1', '"url": "http://x//y"', '"big": 12345678901234567890', '"o": {}');
  const member = fc.oneof(
    other,
    container('{', '}', other).map((text) => `"servers": ${text}`),
    container('[', ']', fc.constant('{"n": 1}')).map((text) => `"list": ${text}`),
  );
  const file = fc
    .tuple(gap, container('{', '}', member), gap, fc.constantFrom('\n', '\r\n'))
    .map(([before, body, after, newline]) => (before + body + after).replaceAll('\n', newline));

  test('adding only inserts, adding again changes nothing, and removing restores every byte', () => {
    fc.assert(
      fc.property(file, (text) => {
        const draft = draftOf(text);
        const settings = new JsonSettings(draft);
        const before = parseJsonc(text);
        const end = before.list?.length ?? 0;
        settings.set(['servers', 'sheaf'], ENTRY);
        settings.set(['list', end], ENTRY);
        const added = draft.text;
        const servers = { ...before.servers, sheaf: ENTRY };
        expect(parseJsonc(added)).toEqual({ ...before, servers, list: [...(before.list ?? []), ENTRY] });
        expect(isSubsequence(text, added)).toBe(true);
        settings.set(['servers', 'sheaf'], ENTRY);
        expect(draft.text).toBe(added);
        settings.remove(['list', end]);
        settings.remove(['servers', 'sheaf']);
        expect(draft.text).toBe(text);
      }),
      SEEDED,
    );
  });

  test("a strict file stays strict, and gets the file's indentation", () => {
    const draft = draftOf('{\n\t"servers": {\n\t\t"a": 1\n\t}\n}\n');
    new JsonSettings(draft).set(['servers', 'sheaf'], { url: 'u' });
    expect(draft.text).toBe(
      '{\n\t"servers": {\n\t\t"a": 1,\n\t\t"sheaf": {\n\t\t\t"url": "u"\n\t\t}\n\t}\n}\n',
    );
  });

  test.each([
    ['{"s": {"sheaf": 1, "b": 2}}', '{"s": { "b": 2}}'],
    ['{"s": {\n "a": 1, // mine\n "sheaf": 1 }}', '{"s": {\n "a": 1 // mine\n  }}'],
    ['{"s": {\n "sheaf": 1,\n // about b\n "b": 2\n}}', '{"s": {\n // about b\n "b": 2\n}}'],
  ])('an entry that was moved comes out of %j', (text, expected) => {
    const draft = draftOf(text);
    new JsonSettings(draft).remove(['s', 'sheaf']);
    expect(draft.text).toBe(expected);
  });

  test.each([
    ['{\n"a": 1\n"b": 2}', 'is not valid JSON at line 3'],
    ['{"servers": []}', 'has no object at servers'],
    ['[]', 'has no object at its top'],
  ])('%j is refused', (text, fault) => {
    expect(() => new JsonSettings(draftOf(text)).set(['servers', 'sheaf'], ENTRY)).toThrow(fault);
  });
});

describe('TOML', () => {
  const top = fc.subarray([
    '#:schema x.json',
    '# mine',
    'model = "m" # best',
    '',
    'big = 9223372036854775807',
  ]);
  const tables = fc.shuffledSubarray([
    '[mcp_servers.other]\nargs = [\n  [1],\n]',
    '# about it\n[mcp_servers."sheaf two"]\nurl = "u"\n',
    '[notes]\ntext = """\n[mcp_servers.sheaf]\nnot a table\n"""',
    '[[rules]]\nx = 1\n\n\n# the end',
  ]);
  const file = fc
    .tuple(top, tables, fc.constantFrom('', '\n'), fc.constantFrom('\n', '\r\n'))
    .map(([keys, rest, end, newline]) => ([...keys, ...rest].join('\n') + end).replaceAll('\n', newline));

  test('adding only inserts, and removing restores every byte', () => {
    fc.assert(
      fc.property(file, (text) => {
        const draft = draftOf(text);
        const settings = new TomlSettings(draft);
        const entry = { ...ENTRY, tools: { a: { mode: 'x' } } };
        settings.set(['provider'], 'sheaf');
        settings.set(['mcp_servers', 'sheaf'], entry);
        const parsed = parseToml(draft.text, { integersAsBigInt: true });
        expect(parsed).toMatchObject({ provider: 'sheaf', mcp_servers: { sheaf: entry } });
        expect(isSubsequence(text, draft.text)).toBe(true);
        settings.remove(['provider']);
        settings.remove(['mcp_servers', 'sheaf']);
        expect(draft.text).toBe(text);
      }),
      SEEDED,
    );
  });

  test('a file with mixed line ends gets its own back', () => {
    const draft = draftOf('a = 1\r\nb = 2\n');
    const settings = new TomlSettings(draft);
    settings.set(['s', 'sheaf'], ENTRY);
    settings.remove(['s', 'sheaf']);
    expect(draft.text).toBe('a = 1\r\nb = 2\n');
  });

  test('what was added after the entry stays, with its comment', () => {
    const draft = draftOf('a = 1\n\n[s.sheaf]\nurl = "u"\n\n# trusted\n[hooks.state]\nx = 1\n');
    new TomlSettings(draft).remove(['s', 'sheaf']);
    expect(draft.text).toBe('a = 1\n\n# trusted\n[hooks.state]\nx = 1\n');
  });

  test.each([
    ['a = 1\nb = \n', 'is not valid TOML at line 2'],
    ['s = { other = { url = "u" } }\n', 'has s in an inline form'],
  ])('%j is refused', (text, fault) => {
    expect(() => new TomlSettings(draftOf(text)).set(['s', 'sheaf'], ENTRY)).toThrow(fault);
  });
});

describe('saving', () => {
  const text = '{\r\n  "name": "café"\r\n}\r\n';

  test.each([
    ['a BOM', Buffer.from(`\uFEFF${text}`)],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['Latin-1', Buffer.from(text, 'latin1')],
    ['nothing in it', Buffer.from('')],
    ['only a comment', Buffer.from('// later')],
  ])('a file with %s has the same bytes after an entry came and went', (_, bytes) => {
    const first = draftOf(bytes);
    new JsonSettings(first).set(['s', 'sheaf'], ENTRY);
    first.save();
    const second = new Draft(first.path, first.blanks);
    expect(new JsonSettings(second).get(['s', 'sheaf'])).toEqual(ENTRY);
    new JsonSettings(second).remove(['s', 'sheaf']);
    second.save();
    expect(readFileSync(first.path)).toEqual(bytes);
  });

  test('a link stays a link, and its target keeps its mode', () => {
    const { path: target } = draftOf('{}', 'dotfile');
    chmodSync(target, 0o640);
    symlinkSync(target, join(folder, 'link'));
    const draft = new Draft(join(folder, 'link'));
    new JsonSettings(draft).set(['a'], 1);
    draft.save();
    expect(lstatSync(draft.path).isSymbolicLink()).toBe(true);
    expect([JSON.parse(readFileSync(target, 'utf8')), statSync(target).mode & 0o777]).toEqual([
      { a: 1 },
      0o640,
    ]);
  });

  test('a read-only file is left alone', () => {
    const draft = draftOf('{}', 'locked');
    chmodSync(draft.path, 0o444);
    new JsonSettings(draft).set(['a'], 1);
    expect(() => draft.save()).toThrow('is read-only');
    expect(existsSync(draft.path) && readFileSync(draft.path, 'utf8')).toBe('{}');
  });
});

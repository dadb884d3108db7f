import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { extractFacts } from '../../../cli/parse/extract';
import { runJob } from '../../../cli/parse/job';

async function outline(path, ...lines) {
  const { definitions } = await extractFacts(path, `${lines.join('\n')}\n`);
  const depthOf = ({ parent }) => (parent < 0 ? 0 : 1 + depthOf(definitions[parent]));
  return definitions.map(
    (entry) => `${'  '.repeat(depthOf(entry))}${entry.start}-${entry.end} ${entry.signature}`,
  );
}

test('Markdown gives its headings, but not those in front matter or code', async () => {
  const lines = [
    '---',
    'title: x',
    '---',
    '# Guide {#top}',
    '```sh',
    '# comment',
    '```',
    '',
    'Usage',
    '-----',
    'Text',
    '',
    '# End',
  ];
  expect(await outline('guide.md', ...lines)).toEqual(['4-11 # Guide', '  9-11 ## Usage', '13-13 # End']);
});

test('JSON gives its shape and no value', async () => {
  const lines = [
    '{ // settings',
    '"users": [',
    '{ "name": "ada" },',
    '{ "name": "bob" },',
    '],',
    '"port": 80 }',
  ];
  expect(await outline('a.json', ...lines)).toEqual([
    '2-5 users: [2]',
    '  3-3 name: string',
    '6-6 port: number',
  ]);
});

test('YAML gives its keys, but not those in a block of text', async () => {
  const lines = [
    'jobs:',
    '  steps:',
    '  - run: |',
    '      note: text',
    '    env: {{ .Env }}',
    '  - run: ls',
    '"a b": 1',
  ];
  expect(await outline('a.yml', ...lines)).toEqual([
    '1-6 jobs',
    '  2-6 steps',
    '    3-4 run',
    '    5-5 env',
    '7-7 a b',
  ]);
});

test('TOML gives its tables and keys, but not those in a string or a list', async () => {
  const lines = ['text = """', '[not]', '"""', '[tool.lint]', 'pairs = [', '  [1]', ']', 'strict = true'];
  expect(await outline('a.toml', ...lines)).toEqual([
    '1-3 text',
    '4-8 [tool.lint]',
    '  5-7 pairs',
    '  8-8 strict',
  ]);
});

test('Bash gives its functions and settings, but not those in a here-document', async () => {
  const lines = [
    'PORT=80',
    'usage() {',
    '  cat <<END',
    '}',
    'fake() {',
    'END',
    '}',
    'function quit { exit; }',
  ];
  expect(await outline('a.sh', ...lines)).toEqual(['1-1 PORT', '2-7 usage()', '8-8 quit()']);
});

test('a Makefile gives its targets and variables', async () => {
  const lines = [
    'CC := gcc \\',
    '  a: b',
    '.PHONY: all',
    'all docs: app',
    '\techo a: b',
    '',
    'define RUN',
    'x: y',
    'endef',
  ];
  expect(await outline('Makefile', ...lines)).toEqual(['1-2 CC', '4-5 all:', '4-5 docs:', '7-9 RUN']);
});

test('any table has the same top-level keys in JSON and in TOML', async () => {
  const value = fc.oneof(fc.integer(), fc.string(), fc.array(fc.array(fc.string())));
  await fc.assert(
    fc.asyncProperty(fc.dictionary(fc.stringMatching(/^[a-z][a-z -]{0,6}[a-z]$/), value), async (table) => {
      for (const [path, text] of [
        ['a.json', JSON.stringify(table, null, 1)],
        ['a.toml', stringify(table)],
      ]) {
        expect((await extractFacts(path, text)).definitions.map(({ name }) => name)).toEqual(
          Object.keys(table),
        );
      }
    }),
    { seed: 1 },
  );
});

test.each(['a.md', 'a.json', 'a.yml', 'a.toml', 'a.sh', 'Makefile'])(
  'any text as %s gives ranges inside the file',
  async (path) => {
    const piece = fc.constantFrom(
      '\n',
      '\n',
      ' ',
      '\t',
      'a',
      'A=',
      ': ',
      '# ',
      '{',
      '}',
      '[',
      ']',
      '"',
      '"a":',
      '()',
      '```',
      '- ',
      '\\',
    );
    expect.hasAssertions();
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 60, size: 'max' }), async (pieces) => {
        const source = pieces.join('');
        for (const [index, { start, end, parent }] of (
          await extractFacts(path, source)
        ).definitions.entries()) {
          expect(1 <= start && start <= end && end <= source.split('\n').length && parent < index).toBe(true);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  },
);

test('front matter may have spaces after its rules', async () => {
  expect(await outline('a.md', '--- ', 'title: x', '---  ', '# Guide')).toEqual(['4-4 # Guide']);
});

test('source whose lines end in CR alone is listed, with the reason', async () => {
  const bytes = Buffer.from('# Settings\rdef load():\r    pass\r');
  expect((await runJob({ root: '', path: 'a.py', size: bytes.length, bytes })).skipped).toMatch(/CR alone/);
});

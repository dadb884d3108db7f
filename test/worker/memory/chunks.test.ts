import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf } from '../../../worker/memory/documents/chunks';

test('Markdown splits at headings, but not at those in front matter or a code fence', () => {
  const text = [
    '---',
    'title: x',
    '---',
    '# Guide',
    '',
    '## Install',
    '```sh',
    '# a comment',
    '```',
    'Usage',
    '-----',
    'Run it.',
  ];
  expect(chunksOf('guide.md', text.join('\n')).map(({ heading, line }) => [line, heading])).toEqual([
    [1, ''],
    [4, 'Guide > Install'],
    [10, 'Guide > Usage'],
  ]);
});

test.each([
  ['jobs.py', (at) => `# Job ${at}.\ndef job_${at}():\n${'    step()\n\n'.repeat(25)}`, /^# Job \d+\.\ndef /],
  [
    'jobs.ts',
    (at) => `// Job ${at}.\nfunction job${at}() {\n${'  step();\n\n'.repeat(25)}}\n`,
    /^\/\/ Job \d+\.\nfunction /,
  ],
])('%s splits between definitions, each with its comment', (name, definition, start) => {
  const chunks = chunksOf(name, Array.from({ length: 12 }, (_, at) => definition(at)).join(''));
  expect(chunks.length).toBeGreaterThan(2);
  for (const { text } of chunks) expect(text).toMatch(start);
});

test('no chunk is too long, and no character but white space is lost', () => {
  const line = fc.oneof(
    fc.constantFrom('', '# Title', '### Deep', '---', '===', '```', '}', '    x'),
    fc.string({ unit: 'grapheme', maxLength: 60 }),
    fc.constantFrom('word '.repeat(100), 'word '.repeat(700), 'x'.repeat(3000)),
  );
  fc.assert(
    fc.property(
      fc.constantFrom('a.md', 'a.go'),
      fc.array(line, { maxLength: 40, size: 'max' }),
      (name, lines) => {
        const texts = chunksOf(name, lines.join('\n')).map(({ text }) => text);
        expect(texts.join('').replace(/\s/g, '')).toBe(lines.join('').replace(/\s/g, ''));
        for (const text of texts) expect([...text].length).toBeLessThanOrEqual(1200);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

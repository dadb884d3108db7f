import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readingsOf } from '../../../cli/parse/conditionals';
import { extractFacts } from '../../../cli/parse/extract';

const wordsOf = (source) => readingsOf(source).map((text) => text.trim().replace(/\s+/g, ' '));

test('branches that hold whole statements are read together, once', () => {
  const source = 'a();\n#ifdef X\nb();\n#else\nc();\n#endif\n';
  expect(readingsOf(source)).toEqual([source]);
});

test('each reading answers one condition the same way throughout', () => {
  const source = '#ifdef X\nif (a) {\n#endif\n#if !defined(X)\nif (b) {\n#endif\n}\n';
  expect(wordsOf(source)).toEqual(['if (a) { }', 'if (b) { }']);
});

test('a directive in a comment or a raw string is text', () => {
  const source = '/*\n#if 0\n*/ a(R"(\n#if 0\n)");\n';
  expect(readingsOf(source)).toEqual([source]);
});

test('a definition that only a later reading has stands in its place', async () => {
  const source =
    '#if A\nint one() {\n#else\nint two() { return 2; }\nint one() {\n#endif\n}\nint three() { return two(); }\n';
  const { definitions, calls } = await extractFacts('a.c', source);
  expect(definitions.map(({ name }) => name)).toEqual(['one', 'two', 'three']);
  expect(calls.map(([, name, , owner]) => `${definitions[owner].name} ${name}`)).toEqual(['three two']);
});

test('every reading keeps each offset, however the directives are nested', () => {
  const line = fc.constantFrom(
    '#if A',
    '#ifndef A',
    '#if 0',
    '#elif B',
    '#else',
    '#endif',
    'f(x) {',
    '}',
    'g();',
    '/*',
    '*/',
  );
  const property = fc.property(fc.array(line, { maxLength: 30 }), (lines) => {
    const source = lines.join('\n');
    for (const reading of readingsOf(source)) {
      expect(reading.length).toBe(source.length);
      expect(
        [...reading].every((char, at) => char === source[at] || (char === ' ' && source[at] !== '\n')),
      ).toBe(true);
    }
  });
  fc.assert(property, { seed: 7 });
});

import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { patternOf } from '../../../worker/codebase/stored/pattern';
import { searchTree } from '../../../worker/codebase/stored/search';
import { redactSource } from '../../../worker/core/redact';

const RUNS = { seed: 19, numRuns: 500 };
const joined = (pieces: string[], minLength = 0) =>
  fc.array(fc.constantFrom(...pieces), { minLength, maxLength: 12 }).map((parts) => parts.join(''));

const treeOf = (texts: Record<string, string>) => ({
  candidates: () => Object.keys(texts),
  text: (path) => texts[path],
  oversized: () => [],
  skipped: () => new Map(),
});

/** Has each pause of a search take a second on a clock of the test's own. */
function slowPauses(): void {
  vi.useFakeTimers({ toFake: ['Date'] });
  vi.stubGlobal('scheduler', { wait: async () => vi.setSystemTime(Date.now() + 1000) });
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** Whether a text meets a query of the index, which ignores case. */
function meets(text: string, query: string | undefined): boolean {
  const holds = (_: string, trigram: string) => String(text.toLowerCase().includes(trigram.toLowerCase()));
  let left = query?.replace(/"([^"]+)"/g, holds) ?? 'true';
  while (left.includes('(')) {
    left = left.replace(/\(([^()]+)\)/, (_, inner) =>
      String(inner.includes('OR') ? inner.includes('true') : !inner.includes('false')),
    );
  }
  return left === 'true';
}

test('a regex finds the lines that JavaScript finds, and the index rules out no text that has one', () => {
  const pieces = [
    'abc',
    'cab',
    'Abc',
    'b',
    '(abc)?',
    '(abc|bca)',
    '(cab|b)+',
    '[ab]',
    '.*',
    '\\b',
    '(bca){2}',
  ];
  fc.assert(
    fc.property(joined(pieces, 1), joined(['abc', 'Abc', 'bca', 'cab', 'b', ' ', '\n']), (all, text) => {
      const regex = all.replace(/^((?:\([^)]*\)(?:[?+]|\{2\})?|\[ab\]|\.\*|\\b|\w{1,3}){1,3}).*/, '$1');
      const pattern = patternOf({ pattern: regex, isRegex: true, most: 10 });
      const lines = text.split('\n');
      const found = [...pattern.steps(text, lines, true)].flatMap((step) =>
        Array.isArray(step) ? step : [],
      );
      const oracle = new RegExp(regex, regex.includes('A') ? '' : 'i');
      expect(found).toEqual(
        lines.flatMap((line, at) => (oracle.test(line) ? [[at + 1, line.search(oracle)]] : [])),
      );
      if (found.length > 0) expect(meets(text, pattern.trigrams)).toBe(true);
    }),
    RUNS,
  );
});

test('the index is asked for the literals of a regex', () => {
  const { trigrams } = patternOf({ pattern: '(?i)def (save|load)_\\w+', isRegex: true, most: 10 });
  expect([meets('def load_all', trigrams), meets('def drop_all', trigrams)]).toEqual([true, false]);
});

test('redacting a file leaves every line at its number, and no secret', () => {
  const secret = 'Zx9Qw8Er7Ty6Ui5Op4As3Df2';
  const pieces = [
    `-----BEGIN PRIVATE KEY-----\n${secret}\n${secret}\n-----END PRIVATE KEY-----\n`,
    `Private-Lines: 1\n${secret}\nPrivate-MAC: 0\n`,
    `<private>\n${secret}\n</private>\n`,
    `password = "${secret}"\n`,
    `url = "postgres://app:${secret}@db/app"\n`,
    `<private reason="x">\n${secret}\n</private>\n`,
    `<private>${secret}\n<private>a</private>\n${secret}</private>\n`,
    `\x1b[1;32mghp_${secret}\x1b[0m\n`,
    `echo "\\033[32mghp_${secret}"\n`,
    `token: \x1b[32m${secret}\x1b[0m\n`,
    '<private>\n',
    '<Private>\n',
    '\n',
  ];
  fc.assert(
    fc.property(joined(pieces), (text) => {
      const lines = redactSource(`${text}return total;`).split('\n');
      expect(lines.join()).not.toContain(secret);
      expect(lines.indexOf('return total;')).toBe(text.split('\n').length - 1);
    }),
    RUNS,
  );
});

test('redacting a file keeps harmless colour codes, and a tag that is never closed', () => {
  const text = '\x1b[32mpassed\x1b[0m\nWrite <private> before it.\n';
  expect(redactSource(`${text}<private>a</private>`)).toBe(`${text}[redacted]`);
});

test.each([0, 1])('a text that is deleted after %i reads ends the search with a conflict', async (reads) => {
  const texts = Array(reads).fill('needle');
  const tree = { ...treeOf({ 'a.ts': '' }), text: () => texts.pop() };
  const search = searchTree(tree, { pattern: 'needle', isRegex: false, most: 10 });
  await expect(search).rejects.toMatchObject({ code: 'conflict' });
});

test('at its deadline a search gives what it has, from the best files', async () => {
  slowPauses();
  const line = `${'7'.repeat(500)}\n`;
  const tree = treeOf({ 'docs/a.md': line.repeat(400), 'src/z.ts': line });
  expect(await searchTree(tree, { pattern: '\\d{500}', isRegex: true, most: 8 })).toMatchObject({
    isPartial: true,
    files: [['src/z.ts', 1]],
    matches: [{ path: 'src/z.ts', line: 1 }],
  });
});

test('a regex that reads the rest of a file for each match meets its deadline too', async () => {
  slowPauses();
  const query = { pattern: 'a(?s:.*\\nend)?', isRegex: true, most: 8 };
  expect((await searchTree(treeOf({ 'a.ts': 'a\n'.repeat(50_000) }), query)).isPartial).toBe(true);
});

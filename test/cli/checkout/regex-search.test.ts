import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRegex } from '../../../cli/checkout/source/regex-search';
import { ripgrep } from '../../../cli/checkout/source/ripgrep';
import { scratchFolder, writeFiles } from '../../support/folders';

const root = writeFiles(
  scratchFolder(),
  `--- a.ts
export function getPath(request) { return getPathNoStrict(request, 12); }
const GETPATH = get_path("a-b") + path.get;
\tget  Path
--- b.md
A café has a menu.
get(path)[0]`,
);
const paths = ['a.ts', 'b.md'];
const files = new Map(
  paths.map((path) => [path, { key: path, size: readFileSync(join(root, path)).length }]),
);
const context = { checkout: { root }, syncer: { has: () => true, state: { files } } };

async function byRipgrep(pattern) {
  const flags = ['--smart-case', '--crlf', '--line-number', '--column', `--regexp=${pattern}`];
  const rows = await ripgrep(root, flags, paths, AbortSignal.timeout(60_000));
  return rows.map(([path, rest]) => `${path}:${rest.split(':', 2).join(':')}`).sort();
}

test('a regex that is matched in the link gives the lines and columns that ripgrep gives', async () => {
  const piece = fc.constantFrom(
    ...String.raw`get path Path \w+ \W \s* \d{1,2} \b .* . ? * [A-Z] [^a-z] [\w.-]+ \( (get|request) (?:No)? | ^ $ _ ) [a[b]] \<`.split(
      ' ',
    ),
  );
  const patterns = fc.sample(fc.array(piece, { minLength: 2, maxLength: 4 }), { seed: 1, numRuns: 300 });
  let compared = 0;
  for (const pattern of patterns.map((pieces) => pieces.join(''))) {
    const found = findRegex(pattern, paths, context);
    if (!found) continue;
    const places = [...found].flatMap(([path, hits]) => hits.map((hit) => `${path}:${hit.join(':')}`));
    expect(places.sort(), pattern).toEqual(await byRipgrep(pattern));
    compared += 1;
  }
  expect(compared).toBeGreaterThan(30);
});

test('lines outside ASCII, and regexes without a literal, are left to ripgrep', () => {
  expect(findRegex(String.raw`caf\w`, paths, context)).toBeUndefined();
  expect(findRegex(String.raw`\w+`, paths, context)).toBeUndefined();
});

import { expect, test } from 'vitest';
import { globFilter } from '../../../worker/core/glob';

const PATHS = ['a.ts', 'src/a.ts', 'src/a.test.ts', 'src/deep/b.go', 'app/[id]/page.tsx', '.github/ci.yml'];

test.each([
  ['*.go', ['src/deep/b.go']],
  ['src/*.ts', ['src/a.ts', 'src/a.test.ts']],
  ['./src/**/*.{go,tsx}', ['src/deep/b.go']],
  ['src !*.test.ts', ['src/a.ts', 'src/deep/b.go']],
  ['!src/,!app,!.github', ['a.ts']],
  ['/?.ts', ['a.ts']],
  ['[b-c].*', ['src/deep/b.go']],
  ['app/[id]/*', ['app/[id]/page.tsx']],
  ['**/*.yml', ['.github/ci.yml']],
  ['', PATHS],
])('%s', (glob, expected) => {
  expect(PATHS.filter(globFilter(glob))).toEqual(expected);
});

test.each([`${'*a'.repeat(40)}*b`, '(a+)+b', '{a,b}'.repeat(150)])('a hostile glob ends: %#', (glob) => {
  expect(globFilter(glob)('a'.repeat(200))).toBe(false);
});

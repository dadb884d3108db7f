import picomatch from 'picomatch/posix';

/** Commas and spaces part patterns, but not inside braces. */
const PATTERN = /(?:\{[^{}]*\}|[^\s,])+/g;

function matcherOf(pattern: string): (path: string) => boolean {
  const bare = pattern.replace(/^\.?\//, '').replace(/\/$/, '') || '**';
  const anchored = pattern.replace(/\/$/, '').includes('/') ? bare : `**/${bare}`;
  const matches = picomatch([anchored, `${anchored}/**`], { dot: true, noextglob: true });
  return (path) => matches(path);
}

/**
 * A test of paths against patterns such as `src/** !*.test.ts`. As in .gitignore, one without a slash
 * matches at any depth, and one that names a folder matches all in it.
 */
export function globFilter(glob: string | undefined): (path: string) => boolean {
  const patterns = glob?.match(PATTERN) ?? [];
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!')).map(matcherOf);
  const unwanted = patterns
    .filter((pattern) => pattern.startsWith('!') && pattern.length > 1)
    .map((pattern) => matcherOf(pattern.slice(1)));
  return (path) =>
    (wanted.length === 0 || wanted.some((matches) => matches(path))) &&
    !unwanted.some((matches) => matches(path));
}

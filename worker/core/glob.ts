// Libraries compile a glob to a regex, and `*a*a*a*a*a*a*b` then backtracks for hours. This matcher can't.

/** Commas and spaces part patterns, but not inside braces. */
const PATTERN = /(?:\{[^{}]*\}|[^\s,])+/g;
const MOST_ALTERNATIVES = 64;
/** `*`, `?`, a class such as `[a-c]`, or one character. */
const ATOM = /\[[^\]]+\]|./gsu;

function expandBraces(pattern: string): string[] {
  const expanded: string[] = [];
  const pending = [pattern];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const braces = /\{([^{},]*,[^{}]*)\}/.exec(next);
    if (!braces) expanded.push(next);
    if (expanded.length >= MOST_ALTERNATIVES) break;
    for (const choice of braces?.[1]?.split(',') ?? [])
      pending.push(next.replace(braces?.[0] ?? '', () => choice));
  }
  return expanded;
}

/** Whether `items` match `pattern`, in which `star` stands for any number of them. */
function matchesRun(
  pattern: string[],
  items: string[],
  star: string,
  matchesOne: (wanted: string, item: string) => boolean,
): boolean {
  let at = 0;
  let lastStar = -1;
  let starEnd = 0;
  for (let item = 0; item < items.length; ) {
    const wanted = pattern[at];
    if (wanted === star) {
      lastStar = at++;
      starEnd = item;
    } else if (wanted !== undefined && matchesOne(wanted, items[item] ?? '')) {
      at += 1;
      item += 1;
    } else if (lastStar < 0) {
      return false;
    } else {
      at = lastStar + 1;
      item = ++starEnd;
    }
  }
  return pattern.slice(at).every((wanted) => wanted === star);
}

function matchesCharacter(atom: string, character: string): boolean {
  if (atom === '?' || atom === character) return true;
  const [, negated, members] = /^\[([!^]?)(.+)\]$/s.exec(atom) ?? [];
  if (members === undefined) return false;
  const ranges = [...members.matchAll(/(.)(?:-(.))?/gsu)];
  const isMember = ranges.some(([, from = '', to = from]) => from <= character && character <= to);
  return isMember !== Boolean(negated);
}

/** A name such as `[id]` also matches itself. */
function matchesName(pattern: string, name: string): boolean {
  if (pattern === name) return true;
  return /[*?[]/.test(pattern) && matchesRun(pattern.match(ATOM) ?? [], [...name], '*', matchesCharacter);
}

function segmentsOf(pattern: string): string[] {
  const isAnchored = pattern.replace(/\/$/, '').includes('/');
  const names = pattern.split('/').filter((name) => name !== '' && name !== '.');
  return [...(isAnchored ? [] : ['**']), ...names, '**'];
}

/**
 * A test of paths against patterns such as `src/** !*.test.ts`. As in .gitignore, one without a slash
 * matches at any depth, and one that names a folder matches all in it.
 */
export function globFilter(glob: string | undefined): (path: string) => boolean {
  const patterns = (glob?.match(PATTERN) ?? []).filter((pattern) => pattern !== '!');
  if (patterns.length === 0) return () => true;
  const compile = (chosen: string[]): string[][] => chosen.flatMap(expandBraces).map(segmentsOf);
  const wanted = compile(patterns.filter((pattern) => !pattern.startsWith('!')));
  const unwanted = compile(patterns.filter((pattern) => pattern.startsWith('!')).map((not) => not.slice(1)));
  return (path) => {
    const names = path.split('/');
    const matches = (segments: string[]): boolean => matchesRun(segments, names, '**', matchesName);
    return (wanted.length === 0 || wanted.some(matches)) && !unwanted.some(matches);
  };
}

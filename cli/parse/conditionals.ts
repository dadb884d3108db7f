// A grammar reads `#if` only around whole statements and declarations. Where one cuts through them, the file is
// read several times, each with the branches that one build would keep.

const STRING_OR_COMMENT =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\bR"(\w*)\([\s\S]*?(?:\)\1"|$)|"""[\s\S]*?"""|@"(?:[^"]|"")*"|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\.){1,10}'/g;
const DIRECTIVE = /^[ \t]*#[ \t]*(\w*)((?:\\\r?\n|.)*)/gm;
const CONTINUES_STATEMENT = /^(?:\{|(?:else|catch|finally)\b)/;
const MOST_READINGS = 3;

type Span = [start: number, end: number];

interface Branch {
  directive: Span;
  end: number;
  /** What it tests, and the answer that it needs. `#else` has none. */
  test?: [subject: string, wanted: boolean];
  inner: Conditional[];
  isRead?: boolean;
}

interface Conditional {
  branches: Branch[];
  closer?: Span;
  /** Every branch holds whole statements or declarations. */
  isWhole: boolean;
}

/** How many brackets are open at a point, and the last character of code. */
interface Position {
  depth: number;
  last: string;
}

/** As many spaces as the text is long, with its line breaks kept. */
export function blanked(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** The source without the text of its comments and strings. Every offset stays. */
export function codeOf(source: string): string {
  return source.replace(STRING_OR_COMMENT, (text) =>
    text.startsWith('/') ? blanked(text) : `"${blanked(text.slice(2))}"`,
  );
}

function testOf(keyword: string, condition: string): Branch['test'] {
  if (keyword === 'else') return undefined;
  const text = condition.replace(/\bdefined\b|[\s()]/g, '');
  const isNegated = /^!\w+$/.test(text);
  return [isNegated ? text.slice(1) : text, isNegated === keyword.endsWith('ndef')];
}

function after({ depth }: Position, code: string): Position {
  const count = (brackets: RegExp): number => code.match(brackets)?.length ?? 0;
  return { depth: depth + count(/[({]/g) - count(/[)}]/g), last: code.slice(-1) };
}

function conditionalsIn(source: string): Conditional[] {
  const code = codeOf(source);
  const top: Conditional[] = [];
  const open: { conditional: Conditional; start: Position; firstEnd?: Position }[] = [];
  let position: Position = { depth: 0, last: ';' };
  let from = 0;
  /** Those with a directive since the last code, which that next code may continue. */
  let adjacent: Conditional[] = [];
  const readTo = (offset: number): void => {
    const text = code.slice(from, offset).trim();
    if (text === '') return;
    if (CONTINUES_STATEMENT.test(text) || /^(case|default)\b/.test(text))
      for (const each of adjacent) each.isWhole = false;
    adjacent = [];
    position = after(position, text);
  };
  for (const { 0: line, 1: keyword = '', 2: condition = '', index } of code.matchAll(DIRECTIVE)) {
    readTo(index);
    from = index + line.length;
    if (!/^(if|el|endif)/.test(keyword)) continue;
    if (keyword.startsWith('if')) {
      const conditional = { branches: [], isWhole: true };
      (open.at(-1)?.conditional.branches.at(-1)?.inner ?? top).push(conditional);
      open.push({ conditional, start: position });
    }
    const current = open.at(-1);
    if (!current) continue;
    const { conditional, start } = current;
    const previous = conditional.branches.at(-1);
    const directive: Span = [index, index + line.trimEnd().length];
    if (previous) {
      previous.end = index;
      current.firstEnd ??= position;
      const isWhole =
        position.depth === start.depth && /[;}]/.test(position.last) && /[;{}:]/.test(start.last);
      conditional.isWhole &&= isWhole || position === start;
    }
    adjacent.push(conditional);
    position = keyword === 'endif' ? (current.firstEnd ?? start) : start;
    if (keyword === 'endif') {
      conditional.closer = directive;
      open.pop();
    } else {
      conditional.branches.push({
        directive,
        end: source.length,
        test: testOf(keyword, condition),
        inner: [],
      });
    }
  }
  readTo(code.length);
  return top;
}

function isDead({ test }: Branch): boolean {
  return test?.[1] === true && /^(0|false)$/.test(test[0]);
}

function hasUnread(branch: Branch): boolean {
  return !isDead(branch) && (!branch.isRead || branch.inner.some(({ branches }) => branches.some(hasUnread)));
}

/** The branch to read next, which must agree with the answers that this reading has assumed so far. */
function choose(branches: Branch[], assumed: Map<string, boolean>): Branch | undefined {
  const holds = ({ test }: Branch): boolean | undefined =>
    test && assumed.has(test[0]) ? assumed.get(test[0]) === test[1] : undefined;
  const last = branches.findIndex((branch) => holds(branch) === true);
  const possible = branches
    .slice(0, last < 0 ? undefined : last + 1)
    .filter((branch) => holds(branch) !== false && !isDead(branch));
  const chosen = possible.find(hasUnread) ?? possible[0];
  for (const branch of possible) {
    if (branch.test) assumed.set(branch.test[0], branch.test[1] === (branch === chosen));
    if (branch === chosen) break;
  }
  return chosen;
}

/** The answers that lead to the first branch that is still unread. */
function aimed(conditionals: Conditional[], assumed = new Map<string, boolean>()): Map<string, boolean> {
  const next = conditionals.find(({ branches }) => branches.some(hasUnread));
  const branch = next && choose(next.branches, assumed);
  return branch ? aimed(branch.inner, assumed) : assumed;
}

/** What one reading leaves out, in order. */
function omitted(conditionals: Conditional[], assumed: Map<string, boolean>): Span[] {
  return conditionals.flatMap(({ branches, closer, isWhole }) => {
    const keepsAll = isWhole && !branches.some(isDead);
    const chosen = keepsAll ? undefined : choose(branches, assumed);
    const spans = branches.flatMap((branch): Span[] => {
      if (!keepsAll && branch !== chosen) return [[branch.directive[0], branch.end]];
      branch.isRead = true;
      return [...(keepsAll ? [] : [branch.directive]), ...omitted(branch.inner, assumed)];
    });
    return closer && !keepsAll ? [...spans, closer] : spans;
  });
}

/** Texts that a grammar can read, with every offset kept. Together they hold each branch but those of `#if 0`. */
export function readingsOf(source: string): string[] {
  const conditionals = /^[ \t]*#[ \t]*if/m.test(source) ? conditionalsIn(source) : [];
  const readings: string[] = [];
  do {
    let text = '';
    for (const [start, end] of omitted(conditionals, aimed(conditionals)))
      text += source.slice(text.length, start) + blanked(source.slice(start, end));
    readings.push(text + source.slice(text.length));
  } while (readings.length < MOST_READINGS && conditionals.some(({ branches }) => branches.some(hasUnread)));
  return readings;
}

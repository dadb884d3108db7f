import { blanked } from './conditionals';

// After an unclosed bracket a parser reads the rest of the file as part of the broken code. Indentation still
// shows where that code ends, so it can be blanked and the file parsed again.

const STRING_OR_COMMENT =
  /^[ \t]*#[ \t]*(?:if|el|endif|define|include|pragma|region)(?:\\\r?\n|.)*|\/\/.*|\/\*(?:[\s\S]*?\*\/|[\s\S]*)|(?<=^|\s)# .*|"""[\s\S]*?"""|`[^`]*`|(?<!\\)"(?:[^"\\\n]|\\.)*"|(?<![&<\\])'(?:[^'\\\n]|\\.)*'/gm;
const CONTINUES_BLOCK = /^\s*(?:[)\]}>{]|where\b|$)/;
const OPENERS = '([{';
const CLOSERS = ')]}';
const DEEPEST_BLOCK = 12;

function isBalanced(lines: string[], start: number, end: number): boolean {
  const open: number[] = [];
  for (const [bracket] of lines
    .slice(start, end)
    .join('')
    .matchAll(/[()[\]{}]/g)) {
    if (OPENERS.includes(bracket)) open.push(OPENERS.indexOf(bracket));
    else if (open.pop() !== CLOSERS.indexOf(bracket)) return false;
  }
  return open.length === 0;
}

function indentOf(line: string | undefined): number {
  return line?.search(/\S/) ?? -1;
}

/** The line after the block that starts at `start`: what is indented under it, and its closing brackets. */
function endOfBlock(lines: string[], start: number, limit: number): number {
  const indent = indentOf(lines[start]);
  let end = start + 1;
  for (; end < limit; end++) {
    const own = indentOf(lines[end]);
    if (own !== -1 && (own < indent || (own === indent && !CONTINUES_BLOCK.test(lines[end] ?? '')))) break;
  }
  return end;
}

/** Empties the innermost blocks in a range of `lines` whose brackets don't match, and notes their lines. */
function emptyBrokenBlocks(
  lines: string[],
  from: number,
  to: number,
  broken: Set<number>,
  depth: number,
): void {
  for (let start = from; start < to; ) {
    const end = CONTINUES_BLOCK.test(lines[start] ?? '') ? start + 1 : endOfBlock(lines, start, to);
    const isBroken = (): boolean =>
      !CONTINUES_BLOCK.test(lines[start] ?? '') && !isBalanced(lines, start, end);
    if (depth < DEEPEST_BLOCK && isBroken()) emptyBrokenBlocks(lines, start + 1, end, broken, depth + 1);
    if (isBroken()) {
      for (let line = start; line < end; line++) broken.add(line);
      lines.fill('', start, end);
    }
    start = end;
  }
}

/** The source with its unbalanced blocks blanked and every offset kept, or undefined if it has none. */
export function withoutBrokenBlocks(source: string): string | undefined {
  const lines = source.replace(STRING_OR_COMMENT, blanked).split('\n');
  if (isBalanced(lines, 0, lines.length)) return undefined;
  const broken = new Set<number>();
  emptyBrokenBlocks(lines, 0, lines.length, broken, 0);
  if (broken.size === 0) return undefined;
  return source
    .split('\n')
    .map((line, at) => (broken.has(at) ? blanked(line) : line))
    .join('\n');
}

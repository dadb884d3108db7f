import type { SyntaxNode } from './syntax';

export type Span = Pick<SyntaxNode, 'start' | 'end'>;

const LITERAL =
  /(^|_)(string|heredoc|nowdoc|regex|subshell|char|character|rune)(_(literal|expression|body|array))?$|^(symbol_array|text_block|uninterpreted)$/;

/** Python's docstrings are its comments. */
function isDocstring({ parent, source, start }: SyntaxNode): boolean {
  return parent?.type === 'expression_statement' && source.text.startsWith('"""', start);
}

/** Adds the places of the literals under `root`, each with all that it holds. */
export function addLiterals(root: SyntaxNode, literals: Span[]): void {
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (!isLiteralType(node.type)) for (const child of node.children) waiting.push(child);
    else if (!isDocstring(node)) literals.push({ start: node.start, end: node.end });
  }
}

const literalTypes = new Map<string, boolean>();

function isLiteralType(type: string): boolean {
  let isLiteral = literalTypes.get(type);
  if (isLiteral === undefined) {
    isLiteral = LITERAL.test(type);
    literalTypes.set(type, isLiteral);
  }
  return isLiteral;
}

/** A source with a space in place of each literal. */
export function withoutLiterals(source: string, literals: Span[]): string {
  let kept = '';
  let copied = 0;
  for (const { start, end } of literals.toSorted((left, right) => left.start - right.start)) {
    if (start >= copied) kept += `${source.slice(copied, start)} `;
    copied = Math.max(copied, end);
  }
  return kept + source.slice(copied);
}

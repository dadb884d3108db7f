import type { SyntaxNode } from '../../syntax';

export const FUNCTION_VALUES = new Set<string | undefined>([
  'arrow_function',
  'function_expression',
  'generator_function',
]);

const WRAPPERS = new Set<string | undefined>([
  'parenthesized_expression',
  'as_expression',
  'satisfies_expression',
  'non_null_expression',
]);

export function stringValue(node: SyntaxNode): string {
  return node.text.slice(1, -1);
}

/** The name of a property. It is empty for a computed one. */
export function keyOf(key: SyntaxNode | undefined): string {
  if (key?.type === 'string') return stringValue(key);
  return key?.type.endsWith('identifier') ? key.text : '';
}

/** An expression without the parentheses and casts around it. */
export function unwrapped(node: SyntaxNode | undefined): SyntaxNode | undefined {
  let inner = node;
  while (WRAPPERS.has(inner?.type)) inner = inner?.first;
  return inner;
}

/** A declaration with the `export` or `declare` before it. */
export function withExport(node: SyntaxNode): SyntaxNode {
  const isWrapped = node.parent?.type === 'export_statement' || node.parent?.type === 'ambient_declaration';
  return isWrapped && node.parent ? withExport(node.parent) : node;
}

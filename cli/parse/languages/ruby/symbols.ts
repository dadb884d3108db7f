import { SyntaxNode } from '../../syntax';

const PLAIN_NAME = /^(?:[a-z]\w*\/)*[A-Za-z_][\w.]*[?!]?$/;

/** The name in `:name`, `name:` or `"name"`, as a token without its marks. */
export function nameIn(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (node?.type === 'simple_symbol')
    return new SyntaxNode('identifier', undefined, node.start + 1, node.end, node, node.source);
  if (node?.type === 'hash_key_symbol') return node;
  const isLiteral =
    node && /^(?:string|bare_symbol|bare_string)$/.test(node.type) && node.children.length === 1;
  return isLiteral && PLAIN_NAME.test(node.first?.text ?? '') ? node.first : undefined;
}

/** The symbols among some arguments, and in their arrays. */
export function symbolsIn(nodes: (SyntaxNode | undefined)[]): SyntaxNode[] {
  return nodes.flatMap((node) => {
    if (node?.type.endsWith('array')) return symbolsIn(node.children);
    return (node?.type.endsWith('_symbol') && nameIn(node)) || [];
  });
}

/** The value of a keyword argument. */
export function optionIn(args: SyntaxNode[], key: string): SyntaxNode | undefined {
  return args.find((pair) => pair.type === 'pair' && nameIn(pair.field('key'))?.text === key)?.field('value');
}

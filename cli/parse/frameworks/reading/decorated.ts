import type { SyntaxNode } from '../../syntax';
import { type CallParts, callOf } from './calls';

/** The decorators of a TypeScript class, method or parameter that are calls of one name. */
export function decoratorsNamed(node: SyntaxNode | undefined, name: string): CallParts[] {
  const siblings = node?.parent?.children ?? [];
  const marks = node?.fields('decorator') ?? [];
  // Those of a method, or of a class that is exported, stand before it.
  for (let at = node ? siblings.indexOf(node) - 1 : -1; siblings[at]?.type === 'decorator'; at--)
    marks.push(siblings[at] as SyntaxNode);
  return marks.flatMap((mark) => callOf(mark.first) ?? []).filter((call) => call.name === name);
}

/** The decorators of a Python definition, each with its last name, and its parts if it is a call. */
export function pythonDecorators(node: SyntaxNode): { name: string; call?: CallParts }[] {
  return node.childrenOf('decorator').map(({ first }) => {
    const call = callOf(first);
    return { name: call?.name ?? (first?.field('attribute') ?? first)?.text ?? '', call };
  });
}

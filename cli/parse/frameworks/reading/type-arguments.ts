import type { Draft } from '../../drafts';
import type { SyntaxNode } from '../../syntax';
import type { Hook } from '../framework';

const values = new WeakMap<SyntaxNode, Draft>();

/** A type may define fields, so it can't be visited again for its value. These hooks keep it. */
export const TYPE_ARGUMENTS: Record<string, Hook> = {
  'type_identifier nested_type_identifier generic_type object_type array_type union_type'(node, _, read) {
    if (node.parent?.type === 'type_arguments') values.set(node, read());
  },
};

/** The first type argument of a TypeScript call that has been read. */
export function typeArgumentOf(call: SyntaxNode): Draft {
  const type = call.field('type_arguments')?.first;
  return type && values.get(type);
}

/** The value of an argument, from what reading its call gave. */
export function argumentOf(result: Draft, position: number): Draft {
  return Array.isArray(result) && result[0] === 'call' ? result[position + 2] : undefined;
}

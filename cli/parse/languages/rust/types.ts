import { SELF } from '../../../../worker/core/facts';
import { builtin, type Draft, either, functionOf, instance, member, THIS_FILE } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rules } from '../../language';
import { firstChild, forTypes, ignored, lastChild } from '../../rules';
import type { SyntaxNode } from '../../syntax';

/** What `self` and `super` name at the start of a path. An inline module binds them. */
export const OWN_MODULE = '[self]';
export const OUTER_MODULE = '[super]';

/** What a path such as `crate::a::B::<T>::c` names. */
export function pathOf(
  node: SyntaxNode | undefined,
  file: Extraction,
  kind: 'type' | 'read' = 'type',
): Draft {
  switch (node?.type) {
    case 'crate':
      return file.import('crate', '*', node);
    case 'self':
      return file.isBound(OWN_MODULE) ? file.lookup(OWN_MODULE) : THIS_FILE;
    case 'super':
      return file.isBound(OUTER_MODULE) ? file.lookup(OUTER_MODULE) : file.import('super', '*', node);
    case 'identifier':
    case 'type_identifier':
      return node.text === SELF ? file.lookup(SELF) : file.mention(node, file.lookup(node.text, true), kind);
    case 'scoped_identifier':
    case 'scoped_type_identifier': {
      const [path, name] = [node.field('path'), node.field('name')];
      if (name?.type === 'super')
        return file.import(file.isBound(OUTER_MODULE) ? 'super' : node.text, '*', node);
      return path
        ? file.mention(name, member(pathOf(path, file), name?.text), kind)
        : pathOf(name, file, kind);
    }
    default:
      return file.visit(node);
  }
}

/** Declares an item's type parameters, with the bounds of its `where` clause. */
export function typeParameters(node: SyntaxNode, file: Extraction, isOwn = true): void {
  const predicates = node.child('where_clause')?.children ?? [];
  const declared = node.field('type_parameters')?.childrenOf('type_parameter') ?? [];
  const names = declared.map((parameter) => parameter.field('name')?.text ?? '');
  for (const [at, name] of names.entries()) {
    const clauses = [
      declared[at],
      ...predicates.filter((predicate) => predicate.field('left')?.text === name),
    ];
    const bound = either(clauses.flatMap((clause) => file.visitAll(clause?.field('bounds')?.children)));
    if (isOwn) file.typeParameter(name, bound);
    else file.declare(name, ['variable', name, bound]);
  }
}

export const typeRules: Rules = {
  ...forTypes('type_identifier scoped_type_identifier', (node, file) => instance(pathOf(node, file))),
  ...forTypes('generic_type generic_type_with_turbofish', (node, file) => {
    const args = node.field('type_arguments')?.children.filter(({ type }) => type !== 'lifetime');
    return instance(pathOf(node.field('type'), file), file.visitAll(args));
  }),
  ...forTypes(
    'reference_type pointer_type abstract_type dynamic_type type_binding higher_ranked_trait_bound',
    (node, file) => file.visit(node.field('type') ?? node.field('trait')),
  ),
  bracketed_type: firstChild,
  qualified_type: (node, file) => file.visitAll(node.children)[0],
  bounded_type: (node, file) => either(file.visitAll(node.children)),
  primitive_type: (node) => builtin(node.text),
  array_type: (node, file) => builtin('slice', file.visit(node.field('element'))),
  tuple_type: (node, file) =>
    node.children.length === 1
      ? lastChild(node, file, undefined)
      : builtin('tuple', ...file.visitAll(node.children)),
  function_type: (node, file) =>
    functionOf(file.visit(node.field('return_type')), file.visitAll(node.field('parameters')?.children)),
  ...forTypes(
    'lifetime label attribute_item inner_attribute_item removed_trait_bound visibility_modifier',
    ignored,
  ),
};

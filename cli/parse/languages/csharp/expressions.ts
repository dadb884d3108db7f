import { AWAITED, INDEXED } from '../../../../worker/core/facts';
import { closure } from '../../callables';
import { builtin, type Draft, instance, member, superOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { assignment, binary, conditional, firstChild, forTypes, lastChild, literal } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { parametersIn } from './declarations';

const TYPE_FIELDS = new Set<string | undefined>(['type', 'returns']);
const TYPE_HOLDERS = new Set<string | undefined>(['base_list', 'type_argument_list', 'attribute']);

/** The grammar writes a type as it writes a value, so only its place tells them apart. */
function isType({ fieldName, parent }: SyntaxNode): boolean {
  return (
    TYPE_FIELDS.has(fieldName) ||
    TYPE_HOLDERS.has(parent?.type) ||
    (parent?.type === 'as_expression' && fieldName === 'right')
  );
}

/** The token that a name, a member access or a generic ends in. */
function nameOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (node?.type === 'generic_name') return node.first;
  if (node?.type === 'conditional_access_expression') return nameOf(node.last);
  return node?.type === 'identifier' ? node : node && nameOf(node.field('name'));
}

function namedType(node: SyntaxNode | undefined, file: Extraction): Draft {
  const name = nameOf(node);
  const qualifier = node?.field('qualifier');
  const type = qualifier
    ? member(namedType(qualifier, file), name?.text)
    : name && file.lookup(name.text, true);
  return file.mention(name, type, 'type');
}

const named: Rule = (node, file) => {
  const typeArguments = file.visitAll((node.field('name') ?? node).child('type_argument_list')?.children);
  if (isType(node) || node.type === 'qualified_name') return instance(namedType(node, file), typeArguments);
  const name = nameOf(node);
  return name && file.mention(name, file.lookup(name.text));
};

const memberAccess: Rule = (node, file) => {
  const owner = file.visit(node.first);
  if (node.last?.type === 'element_binding_expression') return member(owner, INDEXED);
  const name = nameOf(node);
  file.visitAll(name?.parent?.child('type_argument_list')?.children);
  return file.mention(name, member(owner, name?.text));
};

const invocation: Rule = (node, file) => {
  const callee = node.field('function');
  const args = node.field('arguments')?.children;
  if (callee?.text === 'nameof') return builtin('string');
  const name = nameOf(callee);
  return file.call(name, file.visit(callee), args);
};

const creation: Rule = (node, file, expected) => {
  const type = node.field('type');
  const created = type ? file.visit(type) : expected;
  file.call(type ? nameOf(type) : node.token(/new/), created, node.child('argument_list')?.children, 'new');
  for (const item of node.child('initializer_expression')?.children ?? []) {
    const target = item.type === 'assignment_expression' ? item.field('left') : undefined;
    if (target)
      file.visit(item.field('right'), file.mention(target, member(created, nameOf(target)?.text), 'write'));
    else file.visit(item);
  }
  return created;
};

const lambda: Rule = (node, file, expected) => {
  const list = node.field('parameters');
  const parameters = list?.type === 'implicit_parameter' ? [{ name: list.text }] : parametersIn(list);
  return closure(parameters, expected, file, () =>
    node.last?.type === 'block' ? file.visit(node.last) : file.returns(node.last),
  );
};

export const expressionRules: Rules = {
  ...forTypes('identifier generic_name qualified_name', named),
  predefined_type: (node) => builtin(node.text),
  ...forTypes('nullable_type ref_type pointer_type scoped_type', (node, file) =>
    file.visit(node.field('type')),
  ),
  array_type: (node, file) => builtin('Array', file.visit(node.field('type'))),
  this: (_, file) => file.thisOf(),
  base: (_, file) => superOf(file.enclosingType?.draft),
  ...forTypes('member_access_expression conditional_access_expression', memberAccess),
  element_access_expression: (node, file) => member(file.visitAll(node.children)[0], INDEXED),
  invocation_expression: invocation,
  ...forTypes('argument attribute_argument', (node, file, expected) => file.visit(node.last, expected)),
  ...forTypes('object_creation_expression implicit_object_creation_expression', creation),
  ...forTypes('lambda_expression anonymous_method_expression', lambda),
  ...forTypes(
    'parenthesized_expression postfix_unary_expression cast_expression array_creation_expression',
    firstChild,
  ),
  as_expression: lastChild,
  await_expression: (node, file) => member(file.visit(node.first), AWAITED),
  assignment_expression: assignment('left', 'right'),
  conditional_expression: conditional,
  binary_expression: binary('bool'),
  ...forTypes(
    'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression',
    literal('string'),
  ),
  character_literal: literal('char'),
  boolean_literal: literal('bool'),
  integer_literal: literal('int'),
  real_literal: literal('double'),
  null_literal: literal('null'),
};

import { AWAITED, INDEXED } from '../../../../worker/core/facts';
import { closure } from '../../callables';
import { builtin, type Draft, either, instance, isKind, member, record, superOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { assignment, binary, conditional, firstChild, forTypes, lastChild, literal } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { nullableType, parametersIn } from './declarations';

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

function typeArgumentsOf(name: SyntaxNode | undefined, file: Extraction): Draft[] {
  return file.visitAll(name?.parent?.child('type_argument_list')?.children);
}

function labelsOf(args: SyntaxNode[] = []): string[] | undefined {
  return args.some((each) => each.field('name'))
    ? args.map((each) => each.field('name')?.text ?? '_')
    : undefined;
}

/** Its members go by position and by name. */
function tupleOf(parts: SyntaxNode[], values: Draft[]): Draft {
  const named = record(parts.map((part, at) => [part.field('name')?.text ?? '', values[at]]));
  return either([builtin('tuple', ...values), named]);
}

const named: Rule = (node, file) => {
  const isCalled = node.fieldName === 'function';
  if (isType(node) || (node.type !== 'identifier' && !isCalled)) {
    const typeArguments = typeArgumentsOf(nameOf(node), file);
    return instance(namedType(node, file), typeArguments);
  }
  const name = nameOf(node);
  return name && file.mention(name, file.lookup(name.text));
};

const memberAccess: Rule = (node, file) => {
  const owner = file.visit(node.first);
  if (node.last?.type === 'element_binding_expression') return member(owner, INDEXED);
  const name = nameOf(node);
  if (node.fieldName !== 'function') typeArgumentsOf(name, file);
  return file.mention(name, member(owner, name?.text));
};

const invocation: Rule = (node, file) => {
  const callee = node.field('function');
  const args = node.field('arguments')?.children;
  if (callee?.text === 'nameof') return builtin('string');
  const name = nameOf(callee);
  const value = file.visit(callee);
  return file.call(name, value, args, 'call', labelsOf(args), typeArgumentsOf(name, file));
};

const creation: Rule = (node, file, expected) => {
  const type = node.field('type');
  const created = type ? file.visit(type) : expected;
  const args = node.child('argument_list')?.children;
  file.call(type ? nameOf(type) : node.token(/new/), created, args, 'new', labelsOf(args));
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

const operation = binary('bool');

export const expressionRules: Rules = {
  ...forTypes('identifier generic_name qualified_name', named),
  predefined_type: (node) => builtin(node.text),
  nullable_type: nullableType,
  tuple_type: (node, file) =>
    tupleOf(
      node.children,
      node.children.map((part) => file.visit(part.field('type'))),
    ),
  tuple_expression: (node, file) => tupleOf(node.children, file.visitAll(node.children)),
  ...forTypes('ref_type pointer_type scoped_type', (node, file) => file.visit(node.field('type'))),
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
    'parenthesized_expression postfix_unary_expression cast_expression array_creation_expression default_expression with_expression checked_expression',
    firstChild,
  ),
  as_expression: lastChild,
  prefix_unary_expression: (node, file) => file.visit(node.first),
  implicit_array_creation_expression: (node, file) => builtin('Array', file.visitAll(node.last?.children)[0]),
  collection_expression: literal('collection'),
  switch_expression: (node, file, expected) =>
    either(node.children.map((child) => file.visit(child, expected)).slice(1)),
  switch_expression_arm: (node, file, expected) => file.scoped(() => lastChild(node, file, expected)),
  typeof_expression: literal('Type'),
  ...forTypes('is_pattern_expression is_expression', literal('bool')),
  await_expression: (node, file) => member(file.visit(node.first), AWAITED),
  assignment_expression: assignment('left', 'right'),
  conditional_expression: conditional,
  binary_expression(node, file, expected) {
    if (!node.has('+')) return operation(node, file, expected);
    const operands = [file.visit(node.field('left')), file.visit(node.field('right'))];
    return (
      operands.find((each) => Array.isArray(each) && isKind(each, 'builtin') && each[1] === 'string') ??
      operands[0]
    );
  },
  ...forTypes(
    'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression',
    literal('string'),
  ),
  character_literal: literal('char'),
  boolean_literal: literal('bool'),
  integer_literal: (node) => builtin(/l$/i.test(node.text) ? 'long' : 'int'),
  real_literal: (node) =>
    builtin(/f$/i.test(node.text) ? 'float' : /m$/i.test(node.text) ? 'decimal' : 'double'),
  null_literal: literal('null'),
};

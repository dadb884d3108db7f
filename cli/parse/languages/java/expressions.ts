import { INDEXED } from '../../../../worker/core/facts';
import { closure } from '../../callables';
import { builtin, type Draft, either, functionOf, instance, member, resultOf, superOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import {
  assignment,
  firstChild,
  forTypes,
  ignored,
  lastChild,
  literal,
  memberAccess,
  variable,
} from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { anonymousClass, parameter } from './declarations';

const BOOLEAN = builtin('boolean');
const COMPARISON = /^([<>]=?|[=!]=|&&|\|\|)$/;

/** The token that names a type. */
function nameOf(type: SyntaxNode | undefined): SyntaxNode | undefined {
  if (type?.type === 'generic_type') return nameOf(type.first);
  return type?.type === 'scoped_type_identifier' ? type.last : type;
}

function namedType(node: SyntaxNode | undefined, file: Extraction): Draft {
  if (node?.type === 'generic_type') return namedType(node.first, file);
  if (node?.type !== 'scoped_type_identifier')
    return node && file.mention(node, file.lookup(node.text, true), 'type');
  return file.mention(node.last, member(namedType(node.first, file), node.last?.text), 'type');
}

const typeRule: Rule = (node, file) =>
  node.text === 'var'
    ? undefined
    : instance(namedType(node, file), file.visitAll(node.child('type_arguments')?.children));

function arrayOf(element: Draft, dimensions: SyntaxNode[]): Draft {
  const depth = dimensions.reduce(
    (sum, part) => sum + (part.type === 'dimensions' ? part.text.split('[').length - 1 : 1),
    0,
  );
  return Array.from({ length: depth }).reduce<Draft>((inner) => builtin('Array', inner), element);
}

const invocation: Rule = (node, file) => {
  const name = node.field('name');
  const object = node.field('object');
  if (!name) return undefined;
  const callee = object ? member(file.visit(object), name.text) : file.lookup(name.text, true);
  return file.call(name, callee, node.field('arguments')?.children);
};

const creation: Rule = (node, file) => {
  const type = node.field('type');
  const name = nameOf(type);
  if (node.first !== type) file.visit(node.first);
  const created = file.visit(type);
  file.call(name, created, node.field('arguments')?.children, 'new');
  const body = node.child('class_body');
  if (body && name) anonymousClass(name, body, created, file);
  return created;
};

const lambda: Rule = (node, file, expected) => {
  const list = node.field('parameters');
  const parameters = (list?.type === 'identifier' ? [list] : (list?.children ?? [])).map((each) =>
    each.type === 'identifier' ? { name: each.text } : () => parameter(each, file),
  );
  const body = node.field('body');
  return closure(parameters, expected, file, () =>
    body?.type === 'block' ? file.visitChildren(body) : file.returns(body),
  );
};

export const expressionRules: Rules = {
  ...forTypes('type_identifier scoped_type_identifier generic_type', typeRule),
  ...forTypes('integral_type floating_point_type boolean_type void_type', (node) => builtin(node.text)),
  ...forTypes('annotated_type wildcard', lastChild),
  array_type: (node, file) => arrayOf(file.visit(node.field('element')), node.fields('dimensions')),
  ...forTypes('annotation marker_annotation', (node, file) => {
    if (node.first?.type === 'identifier') namedType(node.first, file);
    file.visit(node.field('arguments'));
  }),
  element_value_pair: (node, file) => file.visit(node.field('value')),
  ...forTypes('break_statement continue_statement', ignored),

  identifier: variable,
  this: (_, file) => file.thisOf(),
  super: (_, file) => superOf(file.enclosingType?.draft),
  field_access: (node, file, expected) =>
    node.last?.type === 'this'
      ? instance(namedType(node.first, file))
      : memberAccess('object', 'field')(node, file, expected),
  method_invocation: invocation,
  object_creation_expression: creation,
  explicit_constructor_invocation(node, file) {
    const keyword = node.field('constructor');
    file.call(keyword, file.visit(keyword), node.field('arguments')?.children, 'new');
  },
  method_reference(node, file) {
    const owner = file.visit(node.first);
    if (node.has('new')) return functionOf(instance(owner));
    return functionOf(resultOf(file.mention(node.last, member(owner, node.last?.text), 'value')));
  },
  lambda_expression: lambda,
  parenthesized_expression: firstChild,
  cast_expression(node, file) {
    const type = either(file.visitAll(node.fields('type')));
    file.visit(node.field('value'), type);
    return type;
  },
  instanceof_expression(node, file) {
    file.visit(node.field('left'));
    file.bind(node.field('name')?.text, file.visit(node.field('right') ?? node.field('pattern')));
    return BOOLEAN;
  },
  assignment_expression: assignment('left', 'right'),
  update_expression: (node, file) => file.written(node.first),
  ternary_expression: (node, file) =>
    either(file.visitAll(node.children.filter(({ type }) => type !== 'null_literal')).slice(1)),
  unary_expression: (node, file) => file.visit(node.field('operand')),
  binary_expression(node, file) {
    const [left, right] = [file.visit(node.field('left')), file.visit(node.field('right'))];
    if (COMPARISON.test(node.field('operator')?.type ?? '')) return BOOLEAN;
    return node.field('right')?.type === 'string_literal' ? right : left;
  },
  array_access: (node, file) => member(file.visitAll(node.children)[0], INDEXED),
  array_creation_expression(node, file) {
    file.visitAll(node.children.filter(({ fieldName }) => fieldName !== 'type'));
    return arrayOf(file.visit(node.field('type')), node.fields('dimensions'));
  },
  class_literal: (node, file) => builtin('Class', file.visit(node.first)),
  string_literal: literal('String'),
  character_literal: literal('char'),
  null_literal: literal('null'),
  ...forTypes('true false', () => BOOLEAN),
  ...forTypes(
    'decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal',
    (node) => builtin(/l$/i.test(node.text) ? 'long' : 'int'),
  ),
  decimal_floating_point_literal: (node) => builtin(/f$/i.test(node.text) ? 'float' : 'double'),
};

import { ELEMENT, INDEXED } from '../../../../worker/core/facts';
import { builtin, type Draft, instance, member, record } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { firstChild, forTypes, memberAccess, variable } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { typeName } from './declarations';

const PREDECLARED = /^(?:string|bool|byte|rune|error|any|u?int\d*|float\d+)$/;

const call: Rule = (node, file) => {
  const written = node.field('function');
  const args = node.field('arguments')?.children ?? [];
  if (written?.text === 'make' || written?.text === 'new') return instance(file.visitAll(args)[0]);
  // The grammar also reads `f[T](x)` as an index.
  const index = written?.type === 'index_expression' ? (written.last?.text ?? '') : '';
  const callee = /^\*?(?:\w+\.)?[A-Z]\w*$/.test(index) || PREDECLARED.test(index) ? written?.first : written;
  const name = callee?.type === 'identifier' ? callee : callee?.field('field');
  file.visit(node.field('type_arguments'));
  return file.call(name, file.visit(callee), args);
};

/** The grammar reads `f[T](x)` as a conversion to a generic type. */
const conversion: Rule = (node, file) => {
  const type = node.field('type');
  if (type?.type !== 'generic_type') return file.visitAll(node.children)[0];
  const head = type.field('type');
  const callee =
    head?.type === 'qualified_type'
      ? member(file.lookup(head.first?.text ?? ''), head.last?.text)
      : file.lookup(head?.text ?? '');
  file.visit(type.field('type_arguments'));
  return file.call(typeName(type), callee, node.fields('operand'));
};

/** The elements of a composite literal of a type. A key that is a name writes that field. */
function elements(body: SyntaxNode | undefined, type: Draft, file: Extraction): void {
  for (const element of body?.children ?? []) {
    const key = element.field('key')?.first;
    const value = (element.field('value') ?? element).first;
    if (key?.type === 'identifier')
      file.mention(key, type && ['within', type, key.text, file.lookup(key.text)], 'write');
    else file.visit(key);
    if (value?.type === 'literal_value') elements(value, member(type, ELEMENT), file);
    else file.visit(value);
  }
}

export const expressionRules: Rules = {
  type_identifier: (node, file) =>
    PREDECLARED.test(node.text)
      ? builtin(node.text)
      : instance(file.mention(node, file.lookup(node.text, true), 'type')),
  qualified_type: (node, file) =>
    instance(
      file.mention(node.last, member(file.lookup(node.first?.text ?? '', true), node.last?.text), 'type'),
    ),
  ...forTypes(
    'pointer_type parenthesized_type parenthesized_expression type_elem type_constraint slice_expression',
    firstChild,
  ),
  ...forTypes('slice_type array_type implicit_length_array_type', (node, file) =>
    builtin('slice', file.visit(node.field('element'))),
  ),
  map_type: (node, file) => builtin('map', ...file.visitAll(node.children)),
  channel_type: (node, file) => builtin('chan', file.visit(node.field('value'))),
  struct_type: (node, file) =>
    record(
      (node.first?.children ?? []).flatMap((field) => {
        const type = file.visit(field.field('type'));
        return field.fields('name').map(({ text }): [string, Draft] => [text, type]);
      }),
    ),
  identifier: variable,
  selector_expression: memberAccess('operand', 'field'),
  call_expression: call,
  type_conversion_expression: conversion,
  type_assertion_expression: (node, file) => file.visitAll(node.children)[1],
  index_expression: (node, file) => member(file.visitAll(node.children)[0], INDEXED),
  unary_expression(node, file) {
    const operand = file.visit(node.field('operand'));
    return node.has('<-') ? member(operand, ELEMENT) : operand;
  },
  composite_literal(node, file) {
    const type = file.visit(node.field('type'));
    elements(node.field('body'), type, file);
    return type;
  },
};

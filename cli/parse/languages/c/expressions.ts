import { INDEXED } from '../../../../worker/core/facts';
import { closure } from '../../callables';
import { builtin, type Draft, either, instance, member } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { assignment, binary, conditional, firstChild, forTypes, lastChild, literal } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { C_STRING, isCString, parametersIn, pathOf, readDeclarator, valueOfPath } from './declarators';

/** Templates that give a value of their first argument, or a pointer to one. */
const MAKERS = /^((static|dynamic|reinterpret|const)(_pointer)?_cast|make_(unique|shared))$/;

function typeArgumentsOf(node: SyntaxNode | undefined, file: Extraction): Draft[] {
  if (node?.type === 'qualified_identifier') return typeArgumentsOf(node.field('name'), file);
  return node?.type.startsWith('template_') ? file.visitAll(node.field('arguments')?.children) : [];
}

const named: Rule = (node, file) => {
  const isType =
    node.fieldName === 'type' || /type/.test(node.type) || node.parent?.type === 'base_class_clause';
  const value = valueOfPath(node, file, isType);
  return isType ? instance(value, typeArgumentsOf(node, file)) : value;
};

const call: Rule = (node, file) => {
  const callee = node.field('function');
  const { name } = pathOf(callee?.type === 'field_expression' ? callee.field('field') : callee);
  const args = node.field('arguments')?.children;
  if (!MAKERS.test(name?.text ?? '')) {
    const value = file.visit(callee);
    const types = typeArgumentsOf(callee?.field('field') ?? callee, file);
    return file.call(name, value, args, 'call', undefined, types);
  }
  const [made] = typeArgumentsOf(callee, file);
  file.visitAll(args);
  return made;
};

const creation: Rule = (node, file) => {
  const created = file.visit(node.field('type'));
  file.call(pathOf(node.field('type')).name, created, node.field('arguments')?.children, 'new');
  return created;
};

export const expressionRules: Rules = {
  ...forTypes('identifier type_identifier qualified_identifier template_type template_function', named),
  ...forTypes('primitive_type sized_type_specifier', (node) =>
    builtin(node.type === 'primitive_type' ? node.text : 'int'),
  ),
  type_descriptor: (node, file) =>
    isCString(node.field('type'), readDeclarator(node.field('declarator')))
      ? C_STRING
      : file.visit(node.field('type')),
  this: (_, file) => file.lookup('this'),
  field_expression(node, file) {
    const { name } = pathOf(node.field('field'));
    return file.mention(name, member(file.visit(node.field('argument')), name?.text));
  },
  field_initializer(node, file) {
    const { name } = pathOf(node.first);
    file.mention(name, member(file.lookup('this'), name?.text), 'write');
    file.visit(node.last);
  },
  initializer_list(node, file, expected) {
    for (const item of node.children) {
      const name = item.field('designator')?.child('field_identifier');
      file.visit(
        item.field('value') ?? item,
        name && file.mention(name, member(expected, name.text), 'write'),
      );
    }
  },
  call_expression: call,
  new_expression: creation,
  lambda_expression: (node, file, expected) =>
    closure(parametersIn(node.field('declarator')?.field('parameters')), expected, file, () =>
      file.visit(node.field('body')),
    ),
  // An item of a container, or of an array or a pointer, which are typed as their element.
  subscript_expression(node, file) {
    const [indexed] = file.visitAll(node.children);
    return either([member(indexed, INDEXED), indexed]);
  },
  ...forTypes('cast_expression compound_literal_expression parenthesized_expression', firstChild),
  pointer_expression: lastChild,
  assignment_expression: assignment('left', 'right'),
  update_expression: (node, file) => file.written(node.field('argument')),
  conditional_expression: conditional,
  binary_expression: binary('bool'),
  ...forTypes('string_literal concatenated_string raw_string_literal', literal('chars')),
  null: literal('null'),
  sizeof_expression: literal('size_t'),
  unary_expression: (node, file) => {
    const operand = file.visit(node.field('argument'));
    return node.has('!') ? builtin('bool') : operand;
  },
  char_literal: literal('char'),
  number_literal: (node) => builtin(node.text.includes('.') ? 'double' : 'int'),
  ...forTypes('true false', literal('bool')),
};

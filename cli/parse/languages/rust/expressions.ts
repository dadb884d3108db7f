import { AWAITED, INDEXED } from '../../../../worker/core/facts';
import { closureResult, type Parameter } from '../../callables';
import { builtin, type Draft, either, functionOf, instance, member } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { block, firstChild, forTypes, lastChild, literal, variable } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { bindPattern, positional } from './patterns';
import { pathOf } from './types';

const call: Rule = (node, file, expected) => {
  const written = node.field('function');
  const callee = written?.type === 'generic_function' ? written.field('function') : written;
  const name = callee?.type === 'identifier' ? callee : (callee?.field('name') ?? callee?.field('field'));
  const args = node.field('arguments')?.children.filter(({ type }) => type !== 'attribute_item');
  const target = file.visit(callee);
  const [given] = file.visitAll(written?.field('type_arguments')?.children);
  // A capital at the end of a path marks a variant or a tuple struct, which is built and not called.
  const isBuilt = callee?.type === 'scoped_identifier' && /^[A-Z]/.test(name?.text ?? '');
  const isPrelude = /^(Some|Ok|Err|Self)$/.test(name?.text ?? '');
  const result = file.call(isBuilt || isPrelude ? undefined : name, target, args);
  if (isBuilt || name?.text === 'Self') return instance(target);
  if (name?.text === 'collect') return given ?? expected;
  if (name?.text === 'parse' && given) return builtin('Result', given);
  return result;
};

/** The grammar leaves a macro's arguments as tokens. Most are expressions or items, and parse as such. */
function macroArguments(tokens: SyntaxNode | undefined, file: Extraction): Draft {
  if (!tokens?.children.some(({ type }) => type === 'identifier' || type === 'self' || type === 'token_tree'))
    return undefined;
  const root = file.reparse(tokens, ';');
  const content = root.first?.first;
  if (content?.type === 'block' && !file.inFunction) return void file.visitChildren(content);
  return root.children.map((statement) =>
    file.visit(statement === root.first && content ? content : statement),
  )[0];
}

const macro: Rule = (node, file) => {
  const path = node.field('macro');
  const name = path?.field('name') ?? path;
  if (name && file.isBound(`${name.text}!`)) file.call(name, file.lookup(`${name.text}!`));
  const value = macroArguments(node.child('token_tree'), file);
  if (name?.text === 'format') return builtin('String');
  return name?.text === 'vec' || name?.text === 'dbg' ? value : undefined;
};

/** A `_` is no node of the tree, but it takes a position. */
function closureParameters(list: SyntaxNode | undefined, file: Extraction): Parameter[] {
  const parameters: Parameter[] = [];
  for (const each of list?.children ?? []) {
    const before = list?.has('_') ? list.source.text.slice(list.start, each.start).split(',').length - 1 : 0;
    while (parameters.length < before) parameters.push({});
    parameters.push({
      type: each.type === 'parameter' ? each.field('type') : undefined,
      bind: (value) => bindPattern(each.field('pattern') ?? each, value, file),
    });
  }
  return parameters;
}

const closure: Rule = (node, file, expected) =>
  functionOf(
    closureResult(closureParameters(node.field('parameters'), file), expected, file, () => {
      file.returnType(file.visit(node.field('return_type')));
      file.returns(node.field('body'));
    }),
  );

const structExpression: Rule = (node, file) => {
  const type = instance(pathOf(node.field('name'), file));
  for (const part of node.field('body')?.children ?? []) {
    const name = part.field('field') ?? (part.type === 'shorthand_field_initializer' ? part.last : undefined);
    const field = file.mention(name, member(type, name?.text), 'write');
    file.visit(part.field('value') ?? part.last, field);
  }
  return type;
};

export const expressionRules: Rules = {
  identifier: (node, file, expected) => (node.text === 'None' ? undefined : variable(node, file, expected)),
  self: (_, file) => file.lookup('self'),
  scoped_identifier: (node, file) => pathOf(node, file, 'read'),
  generic_function: firstChild,
  field_expression(node, file) {
    const [owner, name] = [file.visit(node.field('value')), node.field('field')];
    return name?.type === 'integer_literal'
      ? positional(owner, name.text)
      : file.mention(name, member(owner, name?.text));
  },
  call_expression: call,
  macro_invocation: macro,
  closure_expression: closure,
  struct_expression: structExpression,
  block: (node, file, expected) =>
    file.scoped(() =>
      node.children.map((child) => file.visit(child, child === node.last ? expected : undefined)).at(-1),
    ),
  expression_statement: (node, file, expected) => {
    const value = file.visit(node.first, expected);
    return node.end === node.first?.end ? value : undefined;
  },
  if_expression(node, file, expected) {
    const consequence = file.scoped(() => {
      file.visit(node.field('condition'));
      return file.visit(node.field('consequence'), expected);
    });
    return either([consequence, file.visit(node.field('alternative'), expected)]);
  },
  while_expression: block,
  ...forTypes(
    'else_clause unsafe_block async_block parenthesized_expression reference_expression unary_expression type_cast_expression',
    lastChild,
  ),
  try_expression: (node, file) => member(file.visit(node.first), '[try]'),
  await_expression: (node, file) => member(file.visit(node.first), AWAITED),
  index_expression(node, file) {
    const [owner] = file.visitAll(node.children);
    return node.last?.type === 'range_expression' ? owner : member(owner, INDEXED);
  },
  ...forTypes('assignment_expression compound_assignment_expr', (node, file) => {
    const left = node.field('left');
    // In a macro's arguments this is a name for an argument.
    if (left?.type === 'identifier' && !file.isBound(left.text)) return void file.visit(node.field('right'));
    const target = file.written(left);
    const value = file.visit(node.field('right'), target);
    // A variable that was declared with no value or type takes this one's.
    if (left?.type === 'identifier') file.assign(left.text, either([target, value]));
  }),
  tuple_expression: (node, file) => builtin('tuple', ...file.visitAll(node.children).slice(0, 8)),
  array_expression: (node, file) => builtin('Vec', file.visitAll(node.children)[0]),
  ...forTypes('string_literal raw_string_literal', literal('str')),
};

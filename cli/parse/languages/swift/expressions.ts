import { INDEXED } from '../../../../worker/core/facts';
import { closure, type Parameter, returnLast } from '../../callables';
import { builtin, type Draft, functionOf, instance, member, parameterOf, superOf } from '../../drafts';
import type { Rule, Rules } from '../../language';
import {
  assignment,
  conditional,
  dottedType,
  firstChild,
  forTypes,
  lastChild,
  literal,
  setField,
  variable,
} from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { typeIn } from './declarations';

/** The token that a callee ends in. */
function nameOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (node?.type === 'navigation_expression') return node.field('suffix')?.field('suffix');
  if (node?.type === 'user_type') return node.childrenOf('type_identifier').at(-1);
  if (node?.type === 'prefix_expression') return nameOf(node.field('target'));
  return node?.type === 'simple_identifier' ? node : undefined;
}

const call: Rule = (node, file, expected) => {
  const suffix = node.last;
  const list = suffix?.child('value_arguments');
  const name = nameOf(node.first);
  const isInit = name?.text === 'init';
  const created = (): Draft =>
    node.first?.type === 'prefix_expression' ? expected : file.visit(node.first?.first);
  const callee = isInit ? created() : file.visit(node.first, expected);
  if (list?.text.startsWith('[')) {
    file.visitChildren(list);
    return member(callee, INDEXED);
  }
  const written = list?.children ?? [];
  const trailing = suffix?.childrenOf('lambda_literal') ?? [];
  const labels = [
    ...written.map((argument) => argument.field('name')?.text ?? '_'),
    ...trailing.map(() => '*'),
  ];
  if (isInit || /^[A-Z]/.test(name?.text ?? ''))
    for (const argument of written) setField(argument.field('name'), instance(callee), file);
  return file.call(
    name,
    callee,
    [...written, ...trailing],
    isInit || node.first?.type === 'user_type' ? 'new' : 'call',
    labels,
  );
};

const lambda: Rule = (node, file, expected) => {
  const list = node.field('type')?.child('lambda_function_type_parameters');
  const parameters = (list?.children ?? []).map(
    (each): Parameter => ({ name: each.child('simple_identifier')?.text, type: typeIn(each) }),
  );
  return closure(parameters, expected, file, () => {
    for (const position of list ? [] : [0, 1]) file.bind(`$${position}`, parameterOf(expected, position));
    returnLast(node.child('statements')?.children, file);
  });
};

export const expressionRules: Rules = {
  user_type: (node, file) =>
    instance(
      dottedType(node.childrenOf('type_identifier'), file),
      file.visitAll(node.child('type_arguments')?.children),
    ),
  ...forTypes('optional_type postfix_expression directly_assignable_expression', firstChild),
  ...forTypes(
    'existential_type opaque_type tuple_type_item try_expression await_expression as_expression value_argument',
    lastChild,
  ),
  array_type: (node, file) => builtin('Array', file.visit(node.first)),
  dictionary_type: (node, file) => builtin('Dictionary', ...file.visitAll(node.children)),
  ...forTypes('tuple_type tuple_expression', (node, file) => {
    const parts = file.visitAll(node.children);
    return parts.length === 1 ? parts[0] : builtin('tuple', ...parts);
  }),
  function_type: (node, file) => functionOf(file.visit(node.last), file.visitAll(node.first?.children)),
  simple_identifier: variable,
  self_expression: (_, file) => file.lookup('self'),
  super_expression: (_, file) => superOf(file.enclosingType?.draft),
  navigation_expression: (node, file) =>
    file.mention(nameOf(node), member(file.visit(node.first), nameOf(node)?.text)),
  // `.name` is a member of the type that the context expects.
  prefix_expression: (node, file, expected) =>
    node.text.startsWith('.')
      ? file.mention(nameOf(node), member(expected, nameOf(node)?.text))
      : file.visit(node.field('target')),
  ...forTypes('call_expression constructor_expression', call),
  lambda_literal: lambda,
  assignment: assignment('target', 'result'),
  ternary_expression: conditional,
  nil_coalescing_expression: firstChild,
  array_literal: (node, file) => builtin('Array', file.visitAll(node.children)[0]),
  ...forTypes('line_string_literal multi_line_string_literal', literal('String')),
  integer_literal: literal('Int'),
  real_literal: literal('Double'),
  boolean_literal: literal('Bool'),
};

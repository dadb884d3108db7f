import { INDEXED } from '../../../../worker/core/facts';
import { closure, type Parameter, returnLast } from '../../callables';
import { builtin, type Draft, functionOf, instance, member, parameterOf, superOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import {
  assignment,
  binary,
  block,
  dottedType,
  firstChild,
  forTypes,
  lastChild,
  literal,
  setField,
  variable,
} from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { memberOrExtension, readType, receiving, typeIn } from './declarations';

const CONSTANTS: Record<string, Draft> = {
  true: builtin('Boolean'),
  false: builtin('Boolean'),
  null: builtin('null'),
};

/** The lambdas of `apply` and `run`, each with the value that it runs on. */
const receivers = new WeakMap<SyntaxNode, Draft>();

const userType: Rule = (node, file) =>
  instance(
    dottedType(node.childrenOf('identifier'), file),
    file.visitAll(node.child('type_arguments')?.children),
  );

const navigation: Rule = (node, file) => {
  const owner = file.visit(node.first);
  return node.last?.text === 'class' ? undefined : file.mention(node.last, member(owner, node.last?.text));
};

function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  return [...(call.child('value_arguments')?.children ?? []), ...call.childrenOf('annotated_lambda')];
}

const call: Rule = (node, file) => {
  // `f(a) { … }` is read as a call of a call.
  const inner = node.first?.type === 'call_expression' && !node.child('value_arguments') ? node.first : node;
  const args = inner === node ? argumentsOf(node) : [...argumentsOf(inner), ...argumentsOf(node)];
  const callee = inner.first;
  file.visit(inner.child('type_arguments'));
  if (callee?.type === 'identifier') return file.call(callee, file.lookup(callee.text), args);
  if (callee?.type !== 'navigation_expression') return file.call(undefined, file.visit(callee), args);

  const name = callee.last;
  const owner = file.visit(callee.first);
  const lambda = args.at(-1)?.last;
  if (lambda && /^(apply|run)$/.test(name?.text ?? '')) receivers.set(lambda, owner);
  return file.call(name, memberOrExtension(owner, name?.text ?? '', file), args);
};

const lambda: Rule = (node, file, expected) => {
  const list = node.child('lambda_parameters');
  const parameters = (list?.children ?? []).map(
    (each): Parameter => ({ name: each.child('identifier')?.text, type: typeIn(each) }),
  );
  return closure(parameters, expected, file, () => {
    if (!list && !receivers.has(node)) file.bind('it', parameterOf(expected, 0));
    const statements = node.children.filter((child) => child !== list);
    receiving(receivers.get(node), file, () => returnLast(statements, file));
  });
};

/** After `x is T`, the rest of the block may use `x` as a T. */
function smartCast(subject: SyntaxNode | undefined, type: Draft, file: Extraction): void {
  if (subject?.type === 'identifier') file.bind(subject.text, type);
}

export const expressionRules: Rules = {
  user_type: userType,
  ...forTypes(
    'nullable_type type_projection parenthesized_type annotated_lambda as_expression annotated_expression',
    lastChild,
  ),
  function_type: (node, file) =>
    functionOf(file.visit(node.last), file.visitAll(node.child('function_type_parameters')?.children)),
  parameter: (node, file) => file.visit(typeIn(node)),
  constructor_invocation(node, file) {
    const base = file.visit(node.first);
    file.call(node.first?.childrenOf('identifier').at(-1), base, argumentsOf(node), 'new');
    return base;
  },
  ...forTypes('explicit_delegation parenthesized_expression', firstChild),
  identifier: (node, file, expected) =>
    Object.hasOwn(CONSTANTS, node.text) ? CONSTANTS[node.text] : variable(node, file, expected),
  this_expression: (node, file) =>
    node.first ? instance(file.lookup(node.first.text, true)) : file.lookup('this'),
  super_expression: (_, file) => superOf(file.enclosingType?.draft),
  navigation_expression: navigation,
  callable_reference: (node, file) => file.mention(node.last, file.lookup(node.last?.text ?? ''), 'value'),
  call_expression: call,
  value_argument(node, file, expected) {
    const callee = node.parent?.parent?.first;
    if (node.has('=') && callee?.type === 'identifier' && /^[A-Z]/.test(callee.text))
      setField(node.first, instance(file.lookup(callee.text, true)), file);
    return file.visit(node.last, expected);
  },
  infix_expression(node, file) {
    const [left, name, right] = node.children;
    return file.call(name, member(file.visit(left), name?.text), right && [right]);
  },
  lambda_literal: lambda,
  object_literal(node, file) {
    const keyword = node.token(/object/);
    return keyword && readType(node, 'class', keyword, file, '(object)');
  },
  index_expression: (node, file) => member(file.visitAll(node.children)[0], INDEXED),
  unary_expression: (node, file) => file.visit(node.field('argument')),
  assignment: assignment('left', 'right'),
  binary_expression: binary('Boolean'),
  is_expression(node, file) {
    const [, type] = file.visitAll(node.children);
    smartCast(node.first, type, file);
    return builtin('Boolean');
  },
  // `if (x !is T) return` narrows what follows, so only a positive test gets a scope of its own.
  if_expression: (node, file, expected) =>
    node.first?.has('!is') ? file.visitChildren(node) : block(node, file, expected),
  when_entry: block,
  type_test: (node, file) =>
    smartCast(node.parent?.parent?.child('when_subject')?.last, file.visit(node.last), file),
  ...forTypes('string_literal multiline_string_literal', literal('String')),
  character_literal: literal('Char'),
  number_literal: (node) => builtin(node.text.endsWith('L') ? 'Long' : 'Int'),
  float_literal: literal('Double'),
};

import { ELEMENT, IMPLICIT, INDEXED, RECEIVER } from '../../../../worker/core/facts';
import { closure, type Parameter, returnLast } from '../../callables';
import {
  builtin,
  type Draft,
  either,
  functionOf,
  instance,
  member,
  parameterOf,
  superOf,
} from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import {
  assignment,
  binary,
  dottedType,
  firstChild,
  forTypes,
  lastChild,
  literal,
  setField,
  variable,
} from '../../rules';
import { Lookup } from '../../scope';
import type { SyntaxNode } from '../../syntax';
import { bindVariable, memberOrExtension, parametersIn, readType, receiving, typeIn } from './declarations';

const CONSTANTS: Record<string, Draft> = {
  true: builtin('Boolean'),
  false: builtin('Boolean'),
  null: builtin('null'),
};

const userType: Rule = (node, file) =>
  instance(
    dottedType(node.childrenOf('identifier'), file),
    file.visitAll(node.child('type_arguments')?.children),
  );

const functionType: Rule = (node, file) => {
  const list = node.child('function_type_parameters');
  const receiver = node.first === list ? [] : [builtin(RECEIVER, file.visit(node.first))];
  return functionOf(file.visit(node.last), [...file.visitAll(list?.children), ...receiver]);
};

const navigation: Rule = (node, file) => {
  const owner = file.visit(node.first);
  if (node.last?.text === 'class') return builtin('KClass', instance(owner));
  return file.mention(node.last, member(owner, node.last?.text));
};

function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  return [...(call.child('value_arguments')?.children ?? []), ...call.childrenOf('annotated_lambda')];
}

function labelsOf(args: SyntaxNode[]): string[] | undefined {
  const labels = args.map((each) =>
    each.type === 'annotated_lambda' ? '*' : each.has('=') ? (each.first?.text ?? '_') : '_',
  );
  return labels.some((label) => label !== '_') ? labels : undefined;
}

/** A variable hides a function of its name only if it can be called. */
function calleeNamed(name: string, file: Extraction): Draft {
  const variable = file.lookup(name);
  const isVariable = variable instanceof Lookup && file.isBound(name) && variable.resolve().isVariable;
  return isVariable ? ['within', variable, 'invoke', file.lookup(name, true)] : variable;
}

const call: Rule = (node, file) => {
  // `f(a) { … }` is read as a call of a call.
  const inner = node.first?.type === 'call_expression' && !node.child('value_arguments') ? node.first : node;
  const args = inner === node ? argumentsOf(node) : [...argumentsOf(inner), ...argumentsOf(node)];
  // So is `!f(a)`, of which the grammar takes `!f` for the callee.
  let callee = inner.first;
  while (callee?.type === 'unary_expression' && callee.first?.fieldName === 'operator')
    callee = callee.field('argument');
  const types = file.visitAll(inner.child('type_arguments')?.children);
  const called = (name: SyntaxNode | undefined, value: Draft): Draft =>
    file.call(name, value, args, 'call', labelsOf(args), types);
  if (callee?.type === 'identifier') return called(callee, calleeNamed(callee.text, file));
  if (callee?.type !== 'navigation_expression') return called(undefined, file.visit(callee));
  return called(callee.last, memberOrExtension(file.visit(callee.first), callee.last?.text ?? '', file));
};

const lambda: Rule = (node, file, expected) => {
  const list = node.child('lambda_parameters');
  const parameters = (list?.children ?? []).map(
    (each): Parameter => ({ type: typeIn(each), bind: (value) => bindVariable(each, value, file) }),
  );
  const outer = { self: file.lookup('this'), it: file.isBound('it') && file.lookup('it') };
  return closure(parameters, expected, file, () => {
    // A lambda that takes nothing leaves `it` to the one around it.
    if (!list)
      file.bind(
        'it',
        expected && outer.it ? ['within', expected, IMPLICIT, outer.it] : parameterOf(expected, 0),
      );
    const statements = node.children.filter((child) => child !== list);
    receiving(member(expected, RECEIVER), file, () => returnLast(statements, file), [
      'within',
      expected,
      RECEIVER,
      outer.self,
    ]);
  });
};

/** The value of an `if`, a `when` or a `try` is that of any branch. */
const branches: Rule = (node, file, expected) => {
  const isTest = (child: SyntaxNode): boolean =>
    child.fieldName === 'condition' || child.type === 'when_subject';
  return either(
    node.children.map((child) => (isTest(child) ? void file.visit(child) : file.visit(child, expected))),
  );
};

const scopedBranches: Rule = (node, file, expected) => file.scoped(() => branches(node, file, expected));

const operation = binary('Boolean');

/** After `x is T`, the rest of the block may use `x` as a T. */
function smartCast(subject: SyntaxNode | undefined, type: Draft, file: Extraction): void {
  if (subject?.type === 'identifier') file.bind(subject.text, type);
  if (subject?.text !== 'this') return;
  file.bind('this', type);
  file.open(type);
}

export const expressionRules: Rules = {
  user_type: userType,
  ...forTypes(
    'nullable_type type_projection parenthesized_type annotated_lambda as_expression annotated_expression',
    lastChild,
  ),
  function_type: functionType,
  parameter: (node, file) => file.visit(typeIn(node)),
  constructor_invocation(node, file) {
    const base = file.visit(node.first);
    file.call(
      node.first?.childrenOf('identifier').at(-1),
      base,
      argumentsOf(node),
      'new',
      labelsOf(argumentsOf(node)),
    );
    return base;
  },
  ...forTypes('explicit_delegation parenthesized_expression', firstChild),
  identifier: (node, file, expected) =>
    Object.hasOwn(CONSTANTS, node.text) ? CONSTANTS[node.text] : variable(node, file, expected),
  this_expression: (node, file) => (file.isBound(node.text) ? file.lookup(node.text) : undefined),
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
  anonymous_function: (node, file, expected) =>
    closure(parametersIn(node.child('function_value_parameters')), expected, file, () =>
      file.visit(node.child('function_body')),
    ),
  spread_expression: (node, file) => member(file.visit(node.first), ELEMENT),
  range_expression: (node, file) => builtin('IntRange', file.visitAll(node.children)[0]),
  in_expression: literal('Boolean'),
  object_literal(node, file) {
    const keyword = node.token(/object/);
    return keyword && readType(node, 'class', keyword, file, '(object)');
  },
  index_expression: (node, file) => member(file.visitAll(node.children)[0], INDEXED),
  unary_expression: (node, file) => file.visit(node.field('argument')),
  assignment: assignment('left', 'right'),
  binary_expression: (node, file, expected) =>
    node.has('?:')
      ? either([file.visit(node.field('left'), expected), file.visit(node.field('right'), expected)])
      : operation(node, file, expected),
  is_expression(node, file) {
    const [, type] = file.visitAll(node.children);
    smartCast(node.first, type, file);
    return builtin('Boolean');
  },
  // `if (x !is T) return` narrows what follows, so only a positive test gets a scope of its own.
  if_expression: (node, file, expected) =>
    node.first?.has('!is') ? branches(node, file, expected) : scopedBranches(node, file, expected),
  ...forTypes('when_expression when_entry try_expression', scopedBranches),
  when_subject(node, file) {
    bindVariable(node.child('variable_declaration'), file.visit(node.last), file);
  },
  type_test(node, file) {
    const subject = node.parent?.parent?.child('when_subject')?.first;
    const type = file.visit(node.last);
    if (!node.has('!is'))
      smartCast(subject?.type === 'variable_declaration' ? subject.first : subject, type, file);
  },
  ...forTypes('string_literal multiline_string_literal', literal('String')),
  character_literal: literal('Char'),
  number_literal: (node) => builtin(node.text.endsWith('L') ? 'Long' : 'Int'),
  float_literal: literal('Double'),
};

import { INDEXED } from '../../../../worker/core/facts';
import { closure, returnLast } from '../../callables';
import {
  builtin,
  type Draft,
  functionOf,
  instance,
  member,
  namespace,
  parameterOf,
  superOf,
} from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { conditional, firstChild, forTypes, lastChild, literal, setField, variable } from '../../rules';
import { Lookup } from '../../scope';
import type { SyntaxNode } from '../../syntax';
import { constantAssignment, parametersIn, readMadeClass } from './declarations';
import { MACROS } from './macros';
import { readDeclaration } from './rails-macros';
import { nameIn, symbolsIn } from './symbols';

/** Methods that call the one that their first argument names. */
const SENDS = /^(?:send|public_send|__send__|try!?)$/;

/** The class itself in its body and its singleton methods, and elsewhere one of its objects. */
function selfOf(file: Extraction): Draft {
  return file.inType || file.owner?.isStatic ? file.enclosingType?.draft : file.thisOf();
}

/** A method that is called with no receiver: one of `self`, else one at the top level. */
function bareMethod(name: string, file: Extraction): Draft {
  const self = selfOf(file);
  return self ? ['within', self, name, file.lookup(name, true)] : file.lookup(name, true);
}

function callOf(
  name: SyntaxNode,
  owner: Draft | 'self',
  args: SyntaxNode[],
  file: Extraction,
  typeName?: SyntaxNode,
): Draft {
  if (owner !== 'self' && typeName && /^(new|create!?|find_by!?|where)$/.test(name.text))
    for (const pair of args.filter(({ first }) => first?.type === 'hash_key_symbol'))
      setField(pair.first, instance(owner), file);
  if (name.text === 'new')
    return file.call(typeName ?? name, owner === 'self' ? selfOf(file) : owner, args, 'new');
  return file.call(name, owner === 'self' ? bareMethod(name.text, file) : member(owner, name.text), args);
}

/** A bare word is a variable if one was assigned before it, and otherwise a call. */
const word: Rule = (node, file) => {
  const local = file.lookup(node.text);
  const isVariable = local instanceof Lookup && local.resolve().isVariable;
  return isVariable || node.text === 'described_class' ? local : callOf(node, 'self', [], file);
};

function superCall(keyword: SyntaxNode, args: SyntaxNode[], file: Extraction): Draft {
  return file.call(keyword, member(superOf(file.enclosingType?.draft), file.owner?.definition.name), args);
}

const call: Rule = (node, file) => {
  const name = node.field('method');
  const receiver = node.field('receiver');
  const written = node.field('arguments')?.children ?? [];
  const macro = !receiver || receiver.text === 'RSpec' ? MACROS.get(name?.text ?? '') : undefined;
  if (macro?.(node, written, file) || (!receiver && readDeclaration(node, written, file))) return undefined;

  const args = [...written, ...node.fields('block')];
  if (!name) return file.call(undefined, file.visit(receiver), args);
  if (name.type === 'super') return superCall(name, args, file);
  if (name.text === 'class' && receiver?.type === 'self') return file.enclosingType?.draft;
  const typeName = [receiver, receiver?.field('name')].find((each) => each?.type === 'constant');
  const owner = receiver ? file.visit(receiver) : 'self';
  const [sent] = SENDS.test(name.text) ? symbolsIn(written.slice(0, 1)) : [];
  return sent ? callOf(sent, owner, args.slice(1), file) : callOf(name, owner, args, file, typeName);
};

const assignment: Rule = (node, file) => {
  if (readMadeClass(node, file)) return undefined;
  const left = node.field('left');
  const value = file.visit(node.field('right'));
  const type = file.enclosingType;
  if (left?.type === 'identifier') {
    file.assign(left.text, value, true);
  } else if (left?.type === 'constant') {
    constantAssignment(node, left, value, file);
  } else if (left?.type === 'instance_variable' && type) {
    const field =
      file.memberOf(type, left.text) ?? file.define({ kind: 'field', name: left, range: node, parent: type });
    field.value ??= value;
    file.written(left);
  } else if (left?.type === 'call') {
    file.mention(
      left.field('method'),
      member(file.visit(left.field('receiver')), left.field('method')?.text),
      'write',
    );
  } else if (left?.type === 'left_assignment_list') {
    for (const target of left.childrenOf('identifier')) file.assign(target.text, undefined, true);
  } else {
    file.visit(left);
  }
  return value;
};

export const expressionRules: Rules = {
  identifier: word,
  constant: variable,
  scope_resolution(node, file) {
    const name = node.field('name');
    const scope = node.field('scope');
    return file.mention(name, scope ? member(file.visit(scope), name?.text) : namespace(name?.text ?? ''));
  },
  self: (_, file) => selfOf(file),
  super: (node, file) => superCall(node, [], file),
  instance_variable: (node, file) => file.mention(node, member(file.thisOf(), node.text)),
  call,
  ...forTypes('assignment operator_assignment', assignment),
  ...forTypes('block do_block', (node, file, expected) =>
    closure(parametersIn(node.field('parameters')), expected, file, () =>
      returnLast(node.field('body')?.children, file),
    ),
  ),
  // `&:name` calls that method of each item.
  block_argument(node, file, expected) {
    const name = node.first?.type === 'simple_symbol' ? nameIn(node.first) : undefined;
    if (!name) return file.visit(node.first);
    return functionOf(file.call(name, member(parameterOf(expected, 0), name.text)));
  },
  lambda: (node, file, expected) =>
    closure(parametersIn(node.field('parameters')), expected, file, () =>
      file.visitChildren(node.field('body')),
    ),
  exception_variable: (node, file) =>
    file.bind(node.first?.text, instance(file.lookup(node.parent?.field('exceptions')?.first?.text ?? ''))),
  element_reference: (node, file) => member(file.visitAll(node.children)[0], INDEXED),
  parenthesized_statements: lastChild,
  binary: (node, file, expected) =>
    node.has('||') ? firstChild(node, file, expected) : file.visitChildren(node),
  conditional,
  alias: () => undefined,
  array: (node, file) => builtin('Array', file.visitAll(node.children)[0]),
  hash: literal('Hash'),
  string: literal('String'),
  integer: literal('Integer'),
};

import { AWAITED, ELEMENT, INDEXED } from '../../../../worker/core/facts';
import { builtin, type Draft, either, instance, member, parameterOf, record } from '../../drafts';
import type { Rule, Rules } from '../../language';
import {
  firstChild,
  forTypes,
  ignored,
  lastChild,
  literal,
  memberAccess,
  setField,
  variable,
} from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { readFunction } from './functions';
import { FUNCTION_VALUES, keyOf, stringValue, unwrapped } from './names';
import { narrowed } from './narrowing';
import { testBlock } from './tests';
import { wrappedBy, writtenInside } from './wrappers';

/** The token that names a callee. */
function nameOf(callee: SyntaxNode | undefined): SyntaxNode | undefined {
  const inner = unwrapped(callee);
  if (inner?.type === 'member_expression') return inner.field('property');
  return inner?.type === 'identifier' || inner?.type === 'super' ? inner : undefined;
}

/** The module that a `require` or an `import()` names. */
export function required(node: SyntaxNode | undefined): string | undefined {
  const callee = node?.type === 'call_expression' ? node.field('function') : undefined;
  const argument = node?.field('arguments')?.first;
  const isImport = callee?.type === 'import' || (callee?.type === 'identifier' && callee.text === 'require');
  return isImport && argument?.type === 'string' ? stringValue(argument) : undefined;
}

const call: Rule = (node, file) => {
  const module = required(node);
  if (module !== undefined) return file.import(module, '*', node);
  if (testBlock(node, file)) return undefined;
  // The grammar reads `await f<T>(x)` and `!f<T>(x)` with the operator inside the callee.
  const outer = node.field('function');
  const isMisplaced = outer?.type === 'await_expression' || outer?.type === 'unary_expression';
  const callee = isMisplaced ? outer.last : outer;
  const list = node.field('arguments');
  const args = list?.type === 'arguments' ? list.children : node.fields('arguments');
  const name = nameOf(callee);
  const target = file.visit(callee);
  file.visit(node.field('type_arguments'));
  const called = file.call(name, target, args);
  const result = wrappedBy(node, file) ?? writtenInside(node, file) ?? called;
  return outer?.type === 'await_expression' ? member(result, AWAITED) : result;
};

const construction: Rule = (node, file) => {
  const callee = node.field('constructor');
  const type = file.visit(callee);
  const typeArguments = file.visitAll(node.field('type_arguments')?.children);
  const created = file.call(nameOf(callee), type, node.field('arguments')?.children, 'new');
  return typeArguments.length > 0 ? instance(type, typeArguments) : created;
};

/** The type that a literal must have. What an async function returns is awaited. */
function wantedBy(literal: SyntaxNode, expected: Draft): Draft {
  const holder = literal.parent?.type === 'parenthesized_expression' ? literal.parent.parent : literal.parent;
  const isReturned = holder?.type === 'return_statement' || holder?.type === 'arrow_function';
  return isReturned ? member(expected, AWAITED) : expected;
}

const object: Rule = (node, file, expected) => {
  const wanted = wantedBy(node, expected);
  const spread: Draft[] = [];
  const entries: [string, Draft][] = [];
  file.scoped(() => {
    for (const part of node.children) {
      const name = part.field('key') ?? part.field('name') ?? part;
      const key = keyOf(name);
      const callable = part.type === 'pair' ? part.field('value') : part;
      if (name.type === 'computed_property_name') file.visit(name);
      else if (name.type.endsWith('property_identifier')) setField(name, wanted, file);
      if (part.type === 'spread_element') spread.push(file.visit(part.first));
      // A table of strings is data, keys and all.
      else if (callable?.type === 'string') continue;
      else if (part.type !== 'method_definition' && !FUNCTION_VALUES.has(callable?.type))
        entries.push([key, file.visit(callable, member(wanted, key))]);
      else if (callable) {
        const kind = part.has('get') || part.has('set') ? 'field' : 'method';
        // A callback among a call's options is part of its caller.
        const isNamed = key !== '' && !(file.inFunction && node.parent?.type === 'arguments');
        const declared = isNamed
          ? file.define({ kind, name, title: key, range: part, body: callable.field('body'), unbound: true })
          : undefined;
        readFunction(callable, file, declared, {
          expected: member(expected, key),
          self: file.lookup('[object]'),
        });
        entries.push([key, declared?.draft]);
      }
    }
    file.bind('[object]', record(entries), 'hoisted');
  });
  return either([record(entries), ...spread]);
};

const binary: Rule = (node, file, expected) => {
  const operator = node.field('operator')?.type;
  const left = file.visit(node.field('left'), expected);
  if (operator === '&&')
    return narrowed(node.field('left'), file, () => file.visit(node.field('right'), expected));
  const right = file.visit(node.field('right'), expected);
  return operator === '||' || operator === '??' ? either([left, right]) : undefined;
};

const element: Rule = (node, file) => {
  const name = node.field('name');
  // A tag in lower case is the host's own.
  const isComponent = name && !/^[a-z][^.]*$/.test(name.text);
  const component = isComponent ? file.visit(name) : undefined;
  if (isComponent) file.call(nameOf(name), component);
  const props = either([parameterOf(component, 0), member(instance(component), 'props')]);
  for (const attribute of node.fields('attribute')) {
    const [key, value] = attribute.children;
    if (key?.type !== 'property_identifier') file.visit(attribute);
    else {
      const field = key.text.includes('-') ? undefined : setField(key, props, file);
      file.visit(value?.type === 'jsx_expression' ? value.first : value, field);
    }
  }
};

export const expressionRules: Rules = {
  ...forTypes('identifier shorthand_property_identifier', variable),
  ...forTypes('this super', (node, file) => file.lookup(node.type)),
  ...forTypes('member_expression nested_identifier', memberAccess('object', 'property')),
  subscript_expression(node, file) {
    const [owner, index] = [file.visit(node.field('object')), node.field('index')];
    file.visit(index);
    const item = member(owner, INDEXED);
    return index?.type === 'number' && index.text.length === 1
      ? either([member(owner, index.text), item])
      : item;
  },
  call_expression: call,
  new_expression: construction,
  await_expression: (node, file) => member(file.visit(node.first), AWAITED),
  ...forTypes('parenthesized_expression non_null_expression instantiation_expression', firstChild),
  sequence_expression: lastChild,
  ...forTypes('as_expression satisfies_expression type_assertion', (node, file) => {
    const [operand, written] =
      node.type === 'type_assertion' ? [node.last, node.first?.first] : node.children;
    const type = file.visit(written);
    const value = file.visit(operand, type);
    return node.type === 'satisfies_expression' || !written ? value : type;
  }),
  binary_expression: binary,
  ternary_expression(node, file, expected) {
    file.visit(node.field('condition'));
    const consequence = narrowed(node.field('condition'), file, () =>
      file.visit(node.field('consequence'), expected),
    );
    return either([consequence, file.visit(node.field('alternative'), expected)]);
  },
  object,
  array(node, file, expected) {
    const items = node.children.map((item) =>
      item.type === 'spread_element'
        ? member(file.visit(item.first), ELEMENT)
        : file.visit(item, member(expected, ELEMENT)),
    );
    return builtin('Array', either(items));
  },
  ...forTypes('string template_string', literal('string')),
  regex: () => builtin('RegExp'),
  ...forTypes('jsx_opening_element jsx_self_closing_element', element),
  jsx_closing_element: ignored,
  decorator: (node, file) =>
    node.first?.type === 'call_expression'
      ? file.visit(node.first)
      : file.call(nameOf(node.first), file.visit(node.first)),
};

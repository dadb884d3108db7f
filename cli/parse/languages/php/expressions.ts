import { INDEXED } from '../../../../worker/core/facts';
import { closure } from '../../callables';
import { builtin, type Draft, either, instance, member, superOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { block, conditional, firstChild, forTypes, setField } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { parametersOf, readType } from './declarations';
import { named, namedType, nameOf, typeInComment } from './types';

/** What stands before `->` or `::`. */
function ownerOf(node: SyntaxNode, file: Extraction): Draft {
  const owner = node.first;
  if (owner?.type !== 'relative_scope') return namedType(owner, file) ?? file.visit(owner);
  return owner.text === 'parent' ? superOf(file.enclosingType?.draft) : file.thisOf();
}

const memberCall: Rule = (node, file) => {
  const name = nameOf(node.field('name'));
  return file.call(name, member(ownerOf(node, file), name?.text), node.field('arguments')?.children);
};

const memberAccess: Rule = (node, file) => {
  const isStaticProperty = node.type === 'scoped_property_access_expression';
  const name = nameOf(isStaticProperty ? node.last?.first : node.last);
  const owner = ownerOf(node, file);
  return name?.text === 'class' ? builtin('Class', owner) : file.mention(name, member(owner, name?.text));
};

const creation: Rule = (node, file) => {
  const type = node.first;
  const keyword = type?.type === 'anonymous_class' && type.token(/class/);
  if (keyword) return readType(type, 'class', keyword, file, '(anonymous)');
  const name = nameOf(type);
  const created = name && named(type?.text ?? '', file);
  const args = node.child('arguments')?.children ?? [];
  for (const argument of args) setField(argument.field('name'), instance(created), file);
  return file.call(name, created, args, 'new');
};

const assignment: Rule = (node, file) => {
  const left = node.field('left');
  const value = file.visit(node.field('right'));
  if (left?.type === 'variable_name') {
    file.assign(
      left.text,
      (node.parent && typeInComment(node.parent, 'var', file, left.text)) ?? value,
      true,
    );
    return value;
  }
  file.written(left);
  // A property with no type has that of what the constructor gives it.
  const owner =
    file.owner?.definition.name === '__construct' && left?.first?.text === '$this' && file.enclosingType;
  const property = owner && file.memberOf(owner, left.last?.text ?? '');
  if (property && property.definition.kind === 'field') property.value ??= value;
  return value;
};

export const expressionRules: Rules = {
  named_type: (node, file) => namedType(node.first, file),
  ...forTypes('optional_type parenthesized_expression clone_expression', firstChild),
  ...forTypes('union_type intersection_type type_list', (node, file) => either(file.visitAll(node.children))),
  variable_name: (node, file) => (node.text === '$this' ? file.thisOf() : file.lookup(node.text)),
  ...forTypes('name qualified_name', (node, file) => file.mention(nameOf(node), named(node.text, file))),
  ...forTypes('member_call_expression nullsafe_member_call_expression scoped_call_expression', memberCall),
  ...forTypes(
    'member_access_expression nullsafe_member_access_expression scoped_property_access_expression class_constant_access_expression',
    memberAccess,
  ),
  function_call_expression: (node, file) =>
    file.call(nameOf(node.first), file.visit(node.first), node.field('arguments')?.children),
  argument: (node, file, expected) => file.visit(node.last, expected),
  object_creation_expression: creation,
  ...forTypes('anonymous_function arrow_function', (node, file, expected) =>
    closure(parametersOf(node, file), expected, file, () => file.returns(node.field('body'))),
  ),
  assignment_expression: assignment,
  augmented_assignment_expression(node, file) {
    file.written(node.field('left'));
    return file.visit(node.field('right'));
  },
  subscript_expression: (node, file) => member(file.visitAll(node.children)[0], INDEXED),
  conditional_expression: conditional,
  // `if (!$x instanceof T) return` narrows what follows, so only a positive test gets a scope of its own.
  if_statement: (node, file, expected) =>
    node.first?.text.startsWith('(!') ? file.visitChildren(node) : block(node, file, expected),
  binary_expression(node, file) {
    const [left, right] = [node.field('left'), node.field('right')];
    if (!node.has('instanceof')) return either([file.visit(left), file.visit(right)]);
    const [value, type] = [file.visit(left), namedType(right, file)];
    if (left?.type === 'variable_name') file.bind(left.text, type ?? value);
    return undefined;
  },
};

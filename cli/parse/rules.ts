import { builtin, type Draft, either, member } from './drafts';
import type { Extraction } from './extraction';
import type { Rule, Rules } from './language';
import type { SyntaxNode } from './syntax';

// Rules that most languages share.

/** One rule for several types of node, which are given with spaces between. */
export function forTypes(types: string, rule: Rule): Rules {
  return Object.fromEntries(types.split(' ').map((type) => [type, rule]));
}

export const ignored: Rule = () => undefined;

/** A node with a scope of its own. */
export const block: Rule = (node, file) => file.scoped(() => file.visitChildren(node));

/** A node whose value is its first child's, such as parentheses. */
export const firstChild: Rule = (node, file, expected) =>
  node.children.map((child) => file.visit(child, expected))[0];

export const lastChild: Rule = (node, file, expected) =>
  node.children.map((child) => file.visit(child, expected)).at(-1);

/** A name that is read. */
export const variable: Rule = (node, file) => file.mention(node, file.lookup(node.text));

export const returnStatement: Rule = (node, file) => file.returns(node.first);

/** A node whose value is of a type of the language. */
export function literal(type: string): Rule {
  const value = builtin(type);
  return (node, file) => {
    file.visitChildren(node);
    return value;
  };
}

/** `object.name`, by the names of those two fields. */
export function memberAccess(objectField: string, nameField: string): Rule {
  return (node, file) => {
    const name = node.field(nameField);
    return file.mention(name, member(file.visit(node.field(objectField)), name?.text));
  };
}

/** `target = value`, by the names of those two fields. */
export function assignment(targetField: string, valueField: string): Rule {
  return (node, file) => {
    const target = file.written(node.field(targetField));
    file.visit(node.field(valueField), target);
    return target;
  };
}

/** `test ? a : b`. */
export const conditional: Rule = (node, file, expected) =>
  either(node.children.map((child) => file.visit(child, expected)).slice(1));

const COMPARISON = /^([<>]=?|[=!]==?|&&|\|\|)$/;

/** An operator that gives the language's boolean if it compares, and else its left operand's type. */
export function binary(booleanType: string): Rule {
  return (node, file) => {
    const [left, right] = [file.visit(node.field('left')), file.visit(node.field('right'))];
    return COMPARISON.test(node.field('operator')?.type ?? '') ? builtin(booleanType) : (left ?? right);
  };
}

/** The type that a dotted path of names leads to. */
export function dottedType([head, ...rest]: SyntaxNode[], file: Extraction): Draft {
  const root = head && file.mention(head, file.lookup(head.text, true), 'type');
  return rest.reduce((outer, name) => file.mention(name, member(outer, name.text), 'type'), root);
}

/** Records that a key, an attribute or a named argument sets a field of `type`, and returns that field. */
export function setField(name: SyntaxNode | undefined, type: Draft, file: Extraction): Draft {
  return file.mention(name, member(type, name?.text), 'write');
}

import type { Node } from 'web-tree-sitter';
import type { Draft, Extraction } from '../../extraction';

/** The value or the type that a node names. */
export function expressionOf(node: Node | null | undefined, file: Extraction): Draft {
  if (!node) return undefined;
  const field = (name: string): Draft => expressionOf(node.childForFieldName(name), file);
  switch (node.type) {
    case 'identifier':
    case 'type_identifier':
    case 'shorthand_property_identifier':
    case 'this':
    case 'super':
      return file.lookup(node.text);
    case 'member_expression':
      return ['member', field('object'), node.childForFieldName('property')?.text ?? ''];
    case 'nested_type_identifier':
      return ['member', field('module'), node.childForFieldName('name')?.text ?? ''];
    case 'call_expression':
      return required(node, file) ?? ['call', field('function')];
    case 'new_expression':
      return ['instance', field('constructor')];
    case 'as_expression':
      return instanceOf(node.namedChild(1), file) ?? expressionOf(node.firstNamedChild, file);
    case 'generic_type':
      return field('name');
    case 'await_expression':
    case 'non_null_expression':
    case 'parenthesized_expression':
    case 'satisfies_expression':
    case 'type_annotation':
      return expressionOf(node.firstNamedChild, file);
    default:
      return undefined;
  }
}

/** A value of the type that a node names. */
export function instanceOf(type: Node | null | undefined, file: Extraction): Draft {
  const named = expressionOf(type, file);
  return named && ['instance', named];
}

export function stringValue(node: Node): string {
  return node.text.slice(1, -1);
}

function required(call: Node, file: Extraction): Draft {
  const argument = call.childForFieldName('arguments')?.firstNamedChild;
  if (
    argument?.type !== 'string' ||
    !/^(require|import)$/.test(call.childForFieldName('function')?.text ?? '')
  )
    return;
  return file.import(stringValue(argument), '*', call);
}

/** Declares the names of a pattern, each as its part of `value`. */
export function bindPattern(pattern: Node | null, value: Draft, file: Extraction): void {
  if (!pattern) return;
  if (pattern.type === 'identifier') {
    file.bind(pattern.text, value);
    return;
  }
  if (pattern.type === 'assignment_pattern') {
    bindPattern(pattern.childForFieldName('left'), value, file);
    return;
  }
  for (const part of pattern.namedChildren) {
    const short = part.type === 'object_assignment_pattern' ? part.childForFieldName('left') : part;
    if (short?.type === 'shorthand_property_identifier_pattern') {
      file.bind(short.text, ['member', value, short.text]);
    } else if (part.type === 'pair_pattern') {
      bindPattern(
        part.childForFieldName('value'),
        ['member', value, part.childForFieldName('key')?.text ?? ''],
        file,
      );
    } else {
      bindPattern(part, undefined, file);
    }
  }
}

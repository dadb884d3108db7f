import { CALLED, INDEXED } from '../../../../worker/core/facts';
import { builtin, type Draft, either, functionOf, instance, member, record, resultOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { firstChild, forTypes, ignored } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { readFunction, typeParameters } from './functions';
import { keyOf, stringValue } from './names';

export function namedType(node: SyntaxNode | undefined, file: Extraction): Draft {
  if (node?.type !== 'nested_type_identifier')
    return node && file.mention(node, file.lookup(node.text, true), 'type');
  return file.mention(node.last, member(file.visit(node.first), node.last?.text), 'type');
}

const genericType: Rule = (node, file) => {
  const name = node.field('name');
  const args = file.visitAll(node.field('type_arguments')?.children);
  return name?.text === 'ReturnType' ? resultOf(args[0]) : instance(namedType(name, file), args);
};

/** The type of a call signature or a function type. */
export const signature: Rule = (node, file) => {
  const { result, parameters } = readFunction(node, file);
  return functionOf(result, parameters);
};

/** The type of an index signature's values. */
function indexedType(node: SyntaxNode, file: Extraction): Draft {
  return file.scoped(() => {
    file.declare(node.child('mapped_type_clause')?.field('name')?.text, undefined);
    return file.visit(node.field('type'));
  });
}

const objectType: Rule = (node, file) =>
  record(
    node.children.map((part): [string, Draft] => {
      if (part.type === 'index_signature') return [INDEXED, indexedType(part, file)];
      const key = part.type === 'call_signature' ? CALLED : keyOf(part.field('name'));
      return [
        key,
        part.type === 'property_signature'
          ? file.visit(part.field('type'))
          : (signature(part, file, undefined) as Draft),
      ];
    }),
  );

const alias: Rule = (node, file) => {
  const name = node.field('name');
  const value = node.field('value');
  if (!name) return;
  const declared = file.define({
    kind: 'type',
    name,
    range: node.parent?.type === 'export_statement' ? node.parent : node,
    body: value,
  });
  file.inside(declared, () => {
    typeParameters(node, file);
    if (value?.type === 'object_type') defineMembers(value, file);
    else declared.value = file.visit(value);
  });
};

/** The members of an interface, or of the object type that an alias names. */
export function defineMembers(body: SyntaxNode | undefined, file: Extraction): void {
  const parent = file.owner;
  const unnamed: [string, Draft][] = [];
  for (const part of body?.children ?? []) {
    const name = part.field('name');
    if (part.type === 'index_signature') unnamed.push([INDEXED, indexedType(part, file)]);
    else if (!name) unnamed.unshift([CALLED, signature(part, file, undefined) as Draft]);
    else if (part.type === 'method_signature')
      readFunction(part, file, file.define({ kind: 'method', name, range: part, body: part.end, parent }));
    else {
      const field = file.define({ kind: 'field', name, range: part, body: part.end, parent });
      file.inside(field, () => {
        field.value = file.visit(part.field('type'));
      });
    }
  }
  if (parent && unnamed.length > 0) parent.bases = [...(parent.bases ?? []), record(unnamed)];
}

export const typeRules: Rules = {
  ...forTypes('type_identifier nested_type_identifier', (node, file) => instance(namedType(node, file))),
  generic_type: genericType,
  ...forTypes(
    'type_annotation opting_type_annotation parenthesized_type readonly_type optional_type constraint',
    firstChild,
  ),
  type_query: firstChild,
  ...forTypes('union_type intersection_type', (node, file) => either(file.visitAll(node.children))),
  array_type: (node, file) => builtin('Array', file.visit(node.first)),
  tuple_type: (node, file) =>
    builtin(
      'tuple',
      ...node.children.map((part) =>
        file.visit(part.type.endsWith('_parameter') ? part.field('type') : part),
      ),
    ),
  predefined_type: (node) => (/^(string|number|boolean)$/.test(node.text) ? builtin(node.text) : undefined),
  literal_type: ignored,
  this_type: (_, file) => file.thisOf(),
  ...forTypes('function_type constructor_type', signature),
  object_type: objectType,
  lookup_type(node, file) {
    const key = node.last?.first;
    return member(file.visitAll(node.children)[0], key?.type === 'string' ? stringValue(key) : INDEXED);
  },
  conditional_type: (node, file) => file.scoped(() => either(file.visitAll(node.children).slice(2))),
  infer_type: (node, file) => file.declare(node.first?.text, undefined),
  type_predicate: (node, file) => void file.visit(node.field('type')),
  type_alias_declaration: alias,
};

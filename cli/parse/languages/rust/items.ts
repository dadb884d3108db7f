import { type DefinitionKind, SELF } from '../../../../worker/core/facts';
import { bindParameter } from '../../callables';
import { builtin, type Draft, instance, record } from '../../drafts';
import type { DefinitionParts, Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { Rule, Rules } from '../../language';
import { forTypes } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { attributed, attributesOf } from './attributes';
import { bindPattern } from './patterns';
import { typeParameters } from './types';

const TEST = /^#\[(?:\w+::)*(?:test|rstest|test_case|bench|quickcheck)\b/;

/** Defines an item. One that stands in an `impl` is a member of that type. */
function defineItem(node: SyntaxNode, file: Extraction, parts: Omit<DefinitionParts, 'range'>): Declared {
  const holder = node.parent?.parent;
  const receiver = holder?.type === 'impl_item' ? file.lookup(SELF) : undefined;
  const placed = attributed(node);
  // An inherent method hides a trait's.
  const fallback = placed.fallback || (holder?.type === 'impl_item' && holder.field('trait') !== undefined);
  return file.define({ ...parts, ...placed, receiver, fallback });
}

const functionItem: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const isMethod = /^(impl|trait)_item$/.test(node.parent?.parent?.type ?? '');
  const isTest = attributesOf(node).some(({ text }) => TEST.test(text));
  const body = node.field('body');
  const declared = defineItem(node, file, {
    kind: isTest ? 'test' : isMethod ? 'method' : 'function',
    name,
    body: body ?? node.end,
  });
  file.inside(declared, () => {
    typeParameters(node, file);
    declared.parameters = [];
    for (const parameter of node.field('parameters')?.children ?? []) {
      const pattern = parameter.field('pattern');
      if (parameter.type === 'self_parameter' || pattern?.type === 'self')
        file.bind('self', file.lookup(SELF));
      else if (pattern) {
        const bind = (value: Draft): void => bindPattern(pattern, value, file);
        declared.parameters.push(bindParameter({ type: parameter.field('type'), bind }, file));
      }
    }
    declared.value = file.visit(node.field('return_type')) ?? builtin('tuple');
    file.visit(body, declared.value);
  });
};

/** The fields of a struct or a variant, by name or position. */
function fieldTypes(body: SyntaxNode | undefined, file: Extraction): [string, Draft][] {
  if (body?.type === 'ordered_field_declaration_list')
    return body.fields('type').map((type, at) => [`_${at}`, file.visit(type)]);
  return (body?.childrenOf('field_declaration') ?? []).map((field) => [
    field.field('name')?.text ?? '',
    file.visit(field.field('type')),
  ]);
}

function typeItem(
  kind: DefinitionKind,
  readBody: (body: SyntaxNode, declared: Declared, file: Extraction) => void,
): Rule {
  return (node, file) => {
    const [name, body] = [node.field('name'), node.field('body')];
    if (!name) return;
    const declared = defineItem(node, file, { kind, name, body });
    file.inside(declared, () => {
      typeParameters(node, file);
      file.declare(SELF, file.thisOf(declared));
      declared.bases = file.visitAll(node.field('bounds')?.children);
      if (body) readBody(body, declared, file);
    });
  };
}

function structBody(body: SyntaxNode, declared: Declared, file: Extraction): void {
  if (body.type === 'ordered_field_declaration_list') declared.bases = [record(fieldTypes(body, file))];
  for (const field of body.childrenOf('field_declaration')) {
    const name = field.field('name');
    if (name)
      file.define({
        kind: 'field',
        name,
        ...attributed(field),
        body: field.end,
        value: file.visit(field.field('type')),
      });
  }
}

/** A variant is a value of its enum. The enum's base holds what a pattern can take out of it. */
function enumBody(body: SyntaxNode, declared: Declared, file: Extraction): void {
  const payloads: [string, Draft][] = [];
  for (const variant of body.childrenOf('enum_variant')) {
    const name = variant.field('name');
    if (!name) continue;
    file.define({ kind: 'constant', name, ...attributed(variant), value: instance(declared.draft) });
    payloads.push([`[${name.text}]`, record(fieldTypes(variant.field('body'), file))]);
  }
  declared.bases = [record(payloads)];
}

const implItem: Rule = (node, file) =>
  file.scoped(() => {
    typeParameters(node, file, false);
    const type = file.visit(node.field('type'));
    file.declare(SELF, type);
    const trait = node.field('trait');
    const body = node.field('body');
    file.visitChildren(body);
    if (!trait) return;
    // An iterator's item is taken as its type argument, as in `impl Iterator<Item = T>`.
    const item = body?.childrenOf('type_item').find((alias) => alias.field('name')?.text === 'Item');
    file.conform(type, instance(file.visit(trait), item ? [file.visit(item.field('type'))] : []), trait);
  });

function valueItem(kind: DefinitionKind): Rule {
  return (node, file) => {
    const name = node.field('name');
    if (!name) return;
    const declared = defineItem(node, file, { kind, name, body: node.field('value') ?? node.end });
    file.inside(declared, () => {
      typeParameters(node, file);
      declared.value = file.visit(node.field('type'));
      declared.bases = file.visitAll(node.field('bounds')?.children);
      file.visit(node.field('value'), declared.value);
    });
  };
}

export const itemRules: Rules = {
  ...forTypes('function_item function_signature_item', functionItem),
  ...forTypes('struct_item union_item', typeItem('class', structBody)),
  enum_item: typeItem('enum', enumBody),
  trait_item: typeItem('interface', (body, _, file) => file.visitChildren(body)),
  impl_item: implItem,
  ...forTypes('const_item static_item', valueItem('constant')),
  ...forTypes('type_item associated_type', valueItem('type')),
  macro_definition(node, file) {
    const name = node.field('name');
    if (name)
      file.declare(
        `${name.text}!`,
        file.define({ kind: 'function', name, ...attributed(node), unbound: true }).draft,
      );
  },
};

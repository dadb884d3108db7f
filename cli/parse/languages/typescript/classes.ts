import { type Draft, instance, superOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { forTypes } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { readFunction, typeParameters } from './functions';
import { FUNCTION_VALUES, keyOf, withExport } from './names';
import { defineMembers } from './types';

function basesOf(node: SyntaxNode, file: Extraction): Draft[] {
  return (node.child('class_heritage')?.children ?? []).flatMap((clause) => {
    if (clause.type === 'implements_clause') return file.visitAll(clause.children);
    const base = file.visit(clause.field('value') ?? clause);
    return [instance(base, file.visitAll(clause.field('type_arguments')?.children))];
  });
}

/** Defines a class under `name`, which for a class expression is that of what holds it. */
export function defineClass(
  node: SyntaxNode,
  file: Extraction,
  name: SyntaxNode,
  range: SyntaxNode,
  title?: string,
): Draft {
  const unbound = title !== undefined;
  const declared = file.define({
    kind: 'class',
    name,
    title,
    range,
    unbound,
    body: unbound ? undefined : node.field('body'),
  });
  file.inside(declared, () => {
    file.visitAll([...node.fields('decorator'), ...(range === node ? [] : range.fields('decorator'))]);
    typeParameters(node, file);
    declared.bases = basesOf(node, file);
    if (node.type === 'class') file.declare(node.field('name')?.text, declared.draft);
    file.bind('this', file.thisOf(declared));
    file.bind('super', superOf(declared.draft));
    let decorators: SyntaxNode[] = [];
    for (const part of node.field('body')?.children ?? []) {
      if (part.type === 'decorator') decorators.push(part);
      else {
        classMember(part, file, decorators);
        decorators = [];
      }
    }
  });
  return declared.draft;
}

function classMember(node: SyntaxNode, file: Extraction, decorators: SyntaxNode[]): void {
  const name = node.field('name') ?? node.field('property');
  if (!name || node.type === 'index_signature') {
    file.visitChildren(node.field('body'));
    return;
  }
  const isField = node.type.endsWith('field_definition');
  const initial = node.field('value');
  const callable = isField ? (FUNCTION_VALUES.has(initial?.type) ? initial : undefined) : node;
  const isAccessor = node.has('get') || node.has('set');
  const declared = file.define({
    kind: callable && !isAccessor ? 'method' : 'field',
    name,
    title: name.type === 'string' ? keyOf(name) : undefined,
    range: node,
    first: decorators[0],
    body: callable?.field('body') ?? initial ?? node.end,
    role: name.text === 'constructor' ? 'constructor' : undefined,
    fallback: node.type === 'method_signature',
  });
  let type: Draft;
  file.inside(declared, () => {
    file.visitAll([...decorators, ...node.fields('decorator')]);
    type = isField ? file.visit(node.field('type')) : undefined;
    const value = callable ? undefined : file.visit(initial, type);
    if (!callable) declared.value = type ?? value;
  });
  if (callable) readFunction(callable, file, declared, { expected: type, self: file.thisOf() });
}

const classRule: Rule = (node, file) => {
  const name = node.field('name');
  if (name && node.type !== 'class') return defineClass(node, file, name, withExport(node));
  const title = name?.text ?? (node.parent?.type === 'export_statement' ? 'default' : '(anonymous)');
  return defineClass(node, file, name ?? node, node, title);
};

const interfaceRule: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const declared = file.define({
    kind: 'interface',
    name,
    range: withExport(node),
    body: node.field('body'),
  });
  file.inside(declared, () => {
    typeParameters(node, file);
    declared.bases = file.visitAll(node.child('extends_type_clause')?.children);
    defineMembers(node.field('body'), file);
  });
};

const enumRule: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  file.inside(file.define({ kind: 'enum', name, range: withExport(node) }), () => {
    for (const range of node.field('body')?.children ?? []) {
      const member = range.field('name') ?? range;
      file.define({ kind: 'constant', name: member, title: keyOf(member), range });
      file.visit(range.field('value'));
    }
  });
};

const namespaceRule: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const declared = file.define({
    kind: 'module',
    name,
    title: keyOf(name),
    range: withExport(node),
    unbound: name.type === 'string',
  });
  file.inside(declared, () => file.visitChildren(node.field('body')));
};

export const classRules: Rules = {
  ...forTypes('class_declaration abstract_class_declaration class', classRule),
  interface_declaration: interfaceRule,
  enum_declaration: enumRule,
  ...forTypes('internal_module module', namespaceRule),
};

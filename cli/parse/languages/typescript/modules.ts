import { WHOLE_MODULE } from '../../../../worker/core/facts';
import { type Draft, record, THIS_FILE } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import type { SyntaxNode } from '../../syntax';
import { readFunction } from './functions';
import { FUNCTION_VALUES, keyOf, stringValue } from './names';

function specifiers(list: SyntaxNode | undefined): { name: string; alias: string }[] {
  return (list?.children ?? []).map((specifier) => {
    const [name = '', alias = name] = [specifier.field('name'), specifier.field('alias')].map(
      (part) => part && (keyOf(part) || part.text),
    );
    return { name, alias };
  });
}

const importStatement: Rule = (node, file) => {
  const legacy = node.child('import_require_clause');
  const source = (legacy ?? node).field('source');
  if (!source) return;
  const from = stringValue(source);
  const parts = node.child('import_clause')?.children ?? [];
  if (parts.length === 0) file.declare(legacy?.first?.text, file.import(from, '*', node));
  for (const part of parts) {
    if (part.type === 'identifier') file.declare(part.text, file.import(from, 'default', node));
    else if (part.type === 'namespace_import') file.declare(part.last?.text, file.import(from, '*', node));
    else for (const { name, alias } of specifiers(part)) file.declare(alias, file.import(from, name, node));
  }
};

function declaredNames(node: SyntaxNode): string[] {
  if (/identifier(_pattern)?$/.test(node.type)) return [node.text];
  const inner =
    node.field('name') ??
    node.field('left') ??
    (node.type === 'pair_pattern' ? node.field('value') : undefined);
  return (inner ? [inner] : node.children).flatMap(declaredNames);
}

/** A default export that is a function with no name is known as `default`. */
function exportedValue(statement: SyntaxNode, value: SyntaxNode, file: Extraction): Draft {
  if (!FUNCTION_VALUES.has(value.type)) return file.visit(value);
  const name = value.field('name');
  const body = value.field('body');
  const declared = file.define({
    kind: 'function',
    name: name ?? value,
    title: name?.text ?? 'default',
    range: statement,
    body,
    unbound: !name,
  });
  readFunction(value, file, declared);
  return declared.draft;
}

const exportStatement: Rule = (node, file) => {
  const declaration = node.field('declaration');
  if (declaration) {
    file.visit(declaration);
    // What a namespace exports is its member, and not the file's.
    const isInNamespace = file.owner && file.owner.definition.kind !== 'component';
    for (const name of isInNamespace ? [] : declaredNames(declaration))
      file.export(node.has('default') ? 'default' : name, file.lookup(name));
    return;
  }
  const value = node.field('value') ?? (node.has('=') ? node.first : undefined);
  if (value) return file.export(node.has('=') ? WHOLE_MODULE : 'default', exportedValue(node, value, file));

  const source = node.field('source');
  const from = source && stringValue(source);
  const clause = node.child('export_clause');
  for (const { name, alias } of specifiers(clause))
    file.export(alias, from ? file.import(from, name, node) : file.lookup(name));
  if (!from || clause) return;
  const namespace = node.child('namespace_export');
  if (namespace) file.export(namespace.last?.text ?? 'default', file.import(from, '*', node));
  else file.reexport(file.import(from, '*', node));
};

export const moduleRules: Rules = {
  program(node, file) {
    file.bind('exports', THIS_FILE);
    file.bind('module', record([['exports', THIS_FILE]]));
    file.visitChildren(node);
  },
  import_statement: importStatement,
  export_statement: exportStatement,
  import_alias: (node, file) => file.declare(node.first?.text, file.visit(node.last)),
};

import type { Node } from 'web-tree-sitter';
import type { Extraction } from '../../extraction';
import type { Language } from '../../language';
import { expressionOf, stringValue } from './expressions';

function specifiers(statement: Node, type: string): { name: string; alias: string }[] {
  return statement.descendantsOfType(type).map((specifier) => {
    const name = specifier.childForFieldName('name')?.text ?? '';
    return { name, alias: specifier.childForFieldName('alias')?.text ?? name };
  });
}

function importStatement(node: Node, file: Extraction): void {
  const source = node.childForFieldName('source');
  if (!source) return;
  const from = stringValue(source);
  const clause = node.namedChildren.find((child) => child.type === 'import_clause');
  if (!clause) file.import(from, '*', node);
  for (const part of clause?.namedChildren ?? []) {
    if (part.type === 'identifier') file.bind(part.text, file.import(from, 'default', node));
    if (part.type === 'namespace_import') file.bind(part.lastChild?.text ?? '', file.import(from, '*', node));
  }
  for (const { name, alias } of specifiers(node, 'import_specifier'))
    file.bind(alias, file.import(from, name, node));
}

function exportStatement(node: Node, file: Extraction): void {
  const declaration = node.childForFieldName('declaration');
  if (declaration) {
    const isDefault = node.children.some((child) => child.type === 'default');
    const declarators = declaration.namedChildren.filter((child) => child.type === 'variable_declarator');
    for (const declared of [declaration, ...declarators]) {
      const name = declared.childForFieldName('name')?.text;
      if (name) file.export(isDefault ? 'default' : name, file.lookup(name));
    }
    return;
  }
  const value = node.childForFieldName('value');
  if (value) {
    file.export('default', expressionOf(value, file));
    return;
  }

  const source = node.childForFieldName('source');
  const from = source && stringValue(source);
  const named = specifiers(node, 'export_specifier');
  for (const { name, alias } of named)
    file.export(alias, from ? file.import(from, name, node) : file.lookup(name));
  if (!from || named.length > 0) return;
  const namespace = node.namedChildren.find((child) => child.type === 'namespace_export');
  if (namespace) file.export(namespace.lastChild?.text ?? '', file.import(from, '*', node));
  else file.reexport(from, node);
}

function commonJsExport(node: Node, file: Extraction): void {
  const [isExport, name] =
    /^(?:module\.)?exports(?:\.(\w+))?$/.exec(node.childForFieldName('left')?.text ?? '') ?? [];
  const value = node.childForFieldName('right');
  if (!isExport || !value) return;
  if (name) {
    file.export(name, expressionOf(value, file));
    return;
  }
  for (const member of value.type === 'object' ? value.namedChildren : []) {
    const key = member.childForFieldName('key') ?? member;
    file.export(key.text, expressionOf(member.childForFieldName('value') ?? member, file));
  }
}

export const moduleRules: Language['rules'] = {
  import_statement: importStatement,
  export_statement: exportStatement,
  assignment_expression: commonJsExport,
};

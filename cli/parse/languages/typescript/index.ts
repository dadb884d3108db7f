import type { Node } from 'web-tree-sitter';
import { type DefinitionKind, NONE } from '../../../../worker/core/facts';
import type { Extraction } from '../../extraction';
import type { Language } from '../../language';
import { bindPattern, expressionOf, instanceOf } from './expressions';
import { moduleRules } from './modules';

type Rule = Language['rules'][string];

const FUNCTION_VALUES = new Set(['arrow_function', 'function_expression', 'generator_function']);

function withExport(node: Node): Node {
  return node.parent?.type === 'export_statement' ? node.parent : node;
}

function openFunction(node: Node, file: Extraction, owner: number = file.owner): void {
  file.open(node, owner);
  bindPattern(node.childForFieldName('parameter'), undefined, file);
  for (const parameter of node.childForFieldName('parameters')?.namedChildren ?? []) {
    const pattern = parameter.childForFieldName('pattern') ?? parameter;
    const value = instanceOf(parameter.childForFieldName('type'), file);
    bindPattern(pattern, value, file);
    if (parameter.children.some(({ type }) => type === 'accessibility_modifier' || type === 'readonly')) {
      file.define({
        kind: 'field',
        name: pattern,
        range: parameter,
        parent: file.definitionAt(owner)?.parent,
        value,
      });
    }
  }
}

function callable(kind: 'function' | 'method'): Rule {
  return (node, file) => {
    const name = node.childForFieldName('name');
    if (!name || node.parent?.type === 'object') return openFunction(node, file);
    const value = instanceOf(node.childForFieldName('return_type'), file);
    const body = node.childForFieldName('body') ?? node.lastChild;
    const index = file.define({ kind, name, range: withExport(node), body, value });
    if (kind === 'function') file.bind(name.text, ['definition', index]);
    openFunction(node, file, index);
  };
}

function basesOf(node: Node): Node[] {
  const heritage = node.namedChildren.find(
    ({ type }) => type === 'class_heritage' || type === 'extends_type_clause',
  );
  return (heritage?.namedChildren ?? [])
    .flatMap((clause) => (clause.type.endsWith('_clause') ? clause.namedChildren : [clause]))
    .filter(({ type }) => type !== 'type_arguments');
}

function type(kind: DefinitionKind): Rule {
  return (node, file) => {
    const name = node.childForFieldName('name');
    if (!name) return;
    const index = file.define({
      kind,
      name,
      range: withExport(node),
      body: node.childForFieldName('body'),
      value: expressionOf(node.childForFieldName('value'), file),
      bases: basesOf(node).map((base) => expressionOf(base, file)),
    });
    file.bind(name.text, ['definition', index]);
    file.open(node, index);
    file.bind('this', ['instance', ['definition', index]]);
    file.bind('super', ['super', ['definition', index]]);
  };
}

/** A variable or a field. One that holds a function is defined as that function. */
function holder(kind: 'constant' | 'field'): Rule {
  return (node, file) => {
    const name = node.childForFieldName('name') ?? node.childForFieldName('property');
    const initial = node.childForFieldName('value');
    const range = kind === 'constant' && node.parent ? withExport(node.parent) : node;
    if (name && initial && FUNCTION_VALUES.has(initial.type)) {
      const index = file.define({
        kind: kind === 'field' ? 'method' : 'function',
        name,
        range,
        body: initial.childForFieldName('body'),
        value: instanceOf(initial.childForFieldName('return_type'), file),
      });
      if (kind === 'constant') file.bind(name.text, ['definition', index]);
      return file.open(node, index);
    }
    const value = instanceOf(node.childForFieldName('type'), file) ?? expressionOf(initial, file);
    const isLocal = kind === 'constant' && (file.owner !== NONE || range.parent?.type !== 'program');
    if (!name || isLocal || name.type.endsWith('_pattern') || value?.[0] === 'import') {
      return bindPattern(name, value, file);
    }
    const index = file.define({ kind, name, range, body: initial, value });
    if (kind === 'constant') file.bind(name.text, ['definition', index]);
  };
}

function call(calleeField: string): Rule {
  return (node, file) => {
    const callee = node.childForFieldName(calleeField);
    const name = callee?.type === 'member_expression' ? callee.childForFieldName('property') : callee;
    if (name?.type.endsWith('identifier')) file.call(name, expressionOf(callee, file));
  };
}

const rules: Language['rules'] = {
  ...moduleRules,
  function_declaration: callable('function'),
  generator_function_declaration: callable('function'),
  method_definition: callable('method'),
  method_signature: callable('method'),
  abstract_method_signature: callable('method'),
  arrow_function: (node, file) => openFunction(node, file),
  function_expression: (node, file) => openFunction(node, file),
  class_declaration: type('class'),
  abstract_class_declaration: type('class'),
  interface_declaration: type('interface'),
  enum_declaration: type('enum'),
  type_alias_declaration: type('type'),
  variable_declarator: holder('constant'),
  public_field_definition: holder('field'),
  field_definition: holder('field'),
  statement_block: (node, file) => file.open(node),
  for_in_statement(node, file) {
    file.open(node);
    bindPattern(node.childForFieldName('left'), undefined, file);
  },
  call_expression: call('function'),
  new_expression: call('constructor'),
};

export const typescript: Language = {
  name: 'typescript',
  grammar: 'typescript',
  extensions: ['.ts', '.mts', '.cts'],
  rules,
};
export const tsx: Language = { name: 'tsx', grammar: 'tsx', extensions: ['.tsx'], rules };
export const javascript: Language = {
  name: 'javascript',
  grammar: 'javascript',
  extensions: ['.js', '.jsx', '.mjs', '.cjs'],
  rules,
};

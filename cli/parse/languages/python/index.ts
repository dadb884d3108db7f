import type { Node } from 'web-tree-sitter';
import { NONE } from '../../../../worker/core/facts';
import type { Draft, Extraction } from '../../extraction';
import type { Language } from '../../language';

function expressionOf(node: Node | null | undefined, file: Extraction): Draft {
  switch (node?.type) {
    case 'identifier':
      return file.lookup(node.text);
    case 'attribute':
      return [
        'member',
        expressionOf(node.childForFieldName('object'), file),
        node.childForFieldName('attribute')?.text ?? '',
      ];
    case 'call': {
      const callee = node.childForFieldName('function');
      return callee?.text === 'super'
        ? ['super', file.lookup('__class__')]
        : ['call', expressionOf(callee, file)];
    }
    case 'type':
    case 'await':
    case 'parenthesized_expression':
      return expressionOf(node.firstNamedChild, file);
    default:
      return undefined;
  }
}

function instanceOf(type: Node | null, file: Extraction): Draft {
  const named = expressionOf(type, file);
  return named && ['instance', named];
}

function withDecorators(node: Node): Node {
  return node.parent?.type === 'decorated_definition' ? node.parent : node;
}

function functionDefinition(node: Node, file: Extraction): void {
  const name = node.childForFieldName('name');
  if (!name) return;
  const owner = file.owner;
  const isMethod = file.definitionAt(owner)?.kind === 'class';
  const index = file.define({
    kind: isMethod ? 'method' : 'function',
    name,
    range: withDecorators(node),
    body: node.childForFieldName('body'),
    value: instanceOf(node.childForFieldName('return_type'), file),
  });
  if (!isMethod) file.bind(name.text, ['definition', index]);
  file.open(node, index);
  for (const parameter of node.childForFieldName('parameters')?.namedChildren ?? []) {
    const bound = parameter.type === 'identifier' ? parameter.text : (parameter.firstNamedChild?.text ?? '');
    const isReceiver = isMethod && (bound === 'self' || bound === 'cls');
    file.bind(
      bound,
      isReceiver
        ? ['instance', ['definition', owner]]
        : instanceOf(parameter.childForFieldName('type'), file),
    );
  }
}

function classDefinition(node: Node, file: Extraction): void {
  const name = node.childForFieldName('name');
  if (!name) return;
  const bases = (node.childForFieldName('superclasses')?.namedChildren ?? []).map((base) =>
    expressionOf(base, file),
  );
  const index = file.define({
    kind: 'class',
    name,
    range: withDecorators(node),
    body: node.childForFieldName('body'),
    bases,
  });
  file.bind(name.text, ['definition', index]);
  file.open(node, index);
  file.bind('__class__', ['definition', index]);
}

function assignment(node: Node, file: Extraction): void {
  const left = node.childForFieldName('left');
  const body = node.childForFieldName('right');
  const value = instanceOf(node.childForFieldName('type'), file) ?? expressionOf(body, file);
  const owner = file.definitionAt(file.owner);
  if (left?.type === 'identifier') {
    if (owner && owner.kind !== 'class') {
      file.bind(left.text, value);
      return;
    }
    const index = file.define({ kind: owner ? 'field' : 'constant', name: left, range: node, body, value });
    if (file.owner === NONE) file.bind(left.text, ['definition', index]);
    return;
  }
  const name = left?.childForFieldName('attribute');
  if (name && owner?.name === '__init__' && left?.childForFieldName('object')?.text === 'self') {
    file.define({ kind: 'field', name, range: node, parent: owner.parent, value });
  }
}

function importedNames(statement: Node): { name: string; alias?: string }[] {
  return statement.childrenForFieldName('name').map((item) => ({
    name: (item.childForFieldName('name') ?? item).text,
    alias: item.childForFieldName('alias')?.text,
  }));
}

export const python: Language = {
  name: 'python',
  grammar: 'python',
  extensions: ['.py', '.pyi'],
  exportsAll: true,
  rules: {
    function_definition: functionDefinition,
    class_definition: classDefinition,
    assignment,
    import_statement(node, file) {
      for (const { name, alias } of importedNames(node)) {
        const module = file.import(name, '*', node);
        // `import a.b` binds `a`.
        const [root = name] = name.split('.');
        file.bind(alias ?? root, alias || root === name ? module : file.import(root, '*', node));
      }
    },
    import_from_statement(node, file) {
      const from = node.childForFieldName('module_name')?.text ?? '';
      if (node.lastNamedChild?.type === 'wildcard_import') file.reexport(from, node);
      for (const { name, alias } of importedNames(node))
        file.bind(alias ?? name, file.import(from, name, node));
    },
    call(node, file) {
      const callee = node.childForFieldName('function');
      const name = callee?.type === 'attribute' ? callee.childForFieldName('attribute') : callee;
      if (name?.type === 'identifier') file.call(name, expressionOf(callee, file));
    },
  },
};

import { type DefinitionKind, ELEMENT } from '../../../../worker/core/facts';
import { type Parameter, takeParameters } from '../../callables';
import { builtin, type Draft, either, functionOf, instance, member, superOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { Rule, Rules } from '../../language';
import { block, forTypes, ignored, returnStatement } from '../../rules';
import type { SyntaxNode } from '../../syntax';

const TEST = /^(\w*(Fact|Theory)|Test(Case|CaseSource|Method)?|DataTestMethod)$/;
const SETUP = /^((OneTime)?(SetUp|TearDown)|(Test|Class)(Initialize|Cleanup))$/;

function isMarked(node: SyntaxNode, attribute: RegExp): boolean {
  const attributes = node.childrenOf('attribute_list').flatMap((list) => list.children);
  return attributes.some((each) => attribute.test(each.field('name')?.text.split('.').at(-1) ?? ''));
}

function hasModifier(node: SyntaxNode | undefined, word: string): boolean {
  return node?.childrenOf('modifier').some(({ text }) => text === word) ?? false;
}

export function parametersIn(list: SyntaxNode | undefined): Parameter[] {
  const parameters = (list?.childrenOf('parameter') ?? []).map(
    (node): Parameter => ({
      name: node.field('name')?.text,
      label: node.field('name')?.text,
      type: node.field('type'),
      initial: node.has('=') ? node.last : undefined,
    }),
  );
  // The grammar puts the parts of a `params` parameter directly in the list.
  const rest = list?.field('type');
  const name = list?.field('name')?.text;
  const array = rest?.type === 'nullable_type' ? rest.field('type') : rest;
  const item = array?.field('type');
  if (array) parameters.push({ name, label: name, type: item ?? array, isVariadic: true, isWhole: !item });
  return parameters;
}

/** Binds the names in `var (a, b)`, or the one name of a variable. */
export function bindPattern(node: SyntaxNode | undefined, value: Draft, file: Extraction): void {
  if (node?.type === 'identifier') file.bind(node.text, value);
  else
    for (const [at, part] of node?.children.entries() ?? [])
      bindPattern(part, member(value, String(at)), file);
}

/** `T?` is a type of its own where T is a struct, and else only a remark on T. */
export const nullableType: Rule = (node, file) => {
  const inner = node.field('type');
  const type = file.visit(inner);
  let isStruct = inner?.type === 'predefined_type' && !/^(string|object)$/.test(inner.text);
  for (let outer = node.parent; outer && !isStruct && inner?.type === 'identifier'; outer = outer.parent) {
    if (!outer.type.endsWith('_declaration')) continue;
    isStruct = outer.children
      .slice(0, 30)
      .some(
        (each) =>
          each.type === 'type_parameter_constraints_clause' &&
          each.first?.text === inner.text &&
          each.children[1]?.text === 'struct',
      );
  }
  return isStruct ? builtin('Nullable', type) : type;
};

function readHead(node: SyntaxNode, file: Extraction): void {
  file.visitAll(node.childrenOf('attribute_list'));
  const clauses = node.childrenOf('type_parameter_constraints_clause');
  for (const parameter of node.child('type_parameter_list')?.children ?? []) {
    const name = parameter.field('name')?.text ?? '';
    const bounds = clauses.find(({ first }) => first?.text === name)?.children.slice(1) ?? [];
    file.typeParameter(name, either(bounds.map((bound) => file.visit(bound.field('type')))));
  }
}

function type(kind: DefinitionKind): Rule {
  return (node, file) => {
    const name = node.field('name');
    if (!name) return;
    const body = node.field('body');
    const declared = file.define({
      kind,
      name,
      range: node,
      body: body ?? node.end,
      partial: hasModifier(node, 'partial'),
    });
    file.inside(declared, () => {
      readHead(node, file);
      for (const parameter of node.child('parameter_list')?.childrenOf('parameter') ?? []) {
        const field = parameter.field('name');
        const value = file.visit(parameter.field('type'));
        if (field) file.define({ kind: 'field', name: field, range: parameter, value });
      }
      // Alone, a primary constructor needs no definition: a call goes to the class.
      const head = node.child('parameter_list');
      if (head && body?.child('constructor_declaration')) {
        const primary = file.define({ kind: 'method', role: 'constructor', name, range: head });
        file.scoped(() => takeParameters(primary, parametersIn(head), file));
      }
      const bases = node.child('base_list')?.children.filter((base) => base.type !== 'argument_list');
      declared.bases = bases?.map((base) =>
        file.visit(base.type === 'primary_constructor_base_type' ? base.first : base),
      );
      const list = node.child('base_list');
      file.visit((list?.child('primary_constructor_base_type') ?? list)?.child('argument_list'));
      file.visitChildren(body);
    });
  };
}

/** What a member extends: its `this` parameter, or that of the `extension` block around it. */
function readReceiver(
  node: SyntaxNode,
  own: Parameter | undefined,
  declared: Declared,
  file: Extraction,
): void {
  const block = node.parent?.type === 'extension_body' ? node.parent.parent : undefined;
  const shared = block?.child('receiver_parameter');
  if (block) readHead(block, file);
  declared.receiver = file.visit(own?.type ?? shared?.field('type'));
  declared.isExtension = declared.receiver !== undefined;
  file.bind(own?.name ?? shared?.field('name')?.text, declared.receiver);
}

const method: Rule = (node, file) => {
  const name = node.field('name') ?? node.field('operator');
  if (!name) return;
  const body = node.field('body');
  const kind = isMarked(node, TEST) ? 'test' : file.inType ? 'method' : 'function';
  const declared = file.define({ kind, name, range: node, body: body ?? node.end });
  if (node.type === 'constructor_declaration') declared.role = 'constructor';
  declared.isStatic = declared.role === 'constructor' && hasModifier(node, 'static');
  // Only a call through the interface reaches it.
  declared.fallback = node.child('explicit_interface_specifier') !== undefined;
  if (isMarked(node, SETUP)) declared.role = 'setup';
  file.inside(declared, () => {
    readHead(node, file);
    const list = node.field('parameters');
    const parameters = parametersIn(list);
    readReceiver(node, hasModifier(list?.first, 'this') ? parameters.shift() : undefined, declared, file);
    takeParameters(declared, parameters, file);
    file.returnType(file.visit(node.field('returns') ?? node.field('type')));
    file.visit(node.child('constructor_initializer'));
    file.visit(body);
  });
};

const field: Rule = (node, file) => {
  const declaration = node.child('variable_declaration');
  for (const declarator of declaration?.childrenOf('variable_declarator') ?? []) {
    const name = declarator.field('name');
    if (!name) continue;
    const declared = file.define({
      kind: hasModifier(node, 'const') ? 'constant' : 'field',
      name,
      range: node,
    });
    file.inside(declared, () => {
      declared.value = file.visit(declaration?.field('type'));
      file.visit(declarator.children[1], declared.value);
    });
  }
};

const property: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const declared = file.define({
    kind: 'field',
    name,
    range: node,
    body: node.field('accessors') ?? node.field('value'),
  });
  file.inside(declared, () => {
    readHead(node, file);
    readReceiver(node, undefined, declared, file);
    declared.fallback = node.child('explicit_interface_specifier') !== undefined;
    declared.value = file.visit(node.field('type'));
    file.returnType(declared.value);
    file.bind('value', declared.value);
    file.visit(node.field('accessors'));
    file.visit(node.field('value'), declared.value);
  });
};

const using: Rule = (node, file) => {
  const alias = node.field('name')?.text;
  const path = node.last?.text.replace(/<.*|^global::/gs, '') ?? '';
  const split = path.lastIndexOf('.');
  if (alias) file.declare(alias, file.import(path.slice(0, Math.max(split, 0)), path.slice(split + 1), node));
  else if (node.has('global')) file.openForAll(file.import(path, '*', node));
  else file.open(file.import(path, '*', node));
};

export const declarationRules: Rules = {
  using_directive: using,
  file_scoped_namespace_declaration: (node, file) => file.enterNamespace(node.field('name')?.text ?? ''),
  namespace_declaration: (node, file) =>
    file.scoped(() => {
      file.enterNamespace(node.field('name')?.text ?? '');
      file.visitChildren(node.field('body'));
    }),
  ...forTypes('class_declaration struct_declaration record_declaration', type('class')),
  interface_declaration: type('interface'),
  enum_declaration: type('enum'),
  delegate_declaration(node, file) {
    const name = node.field('name');
    if (!name) return;
    const declared = file.define({ kind: 'type', name, range: node, body: node.end });
    file.inside(declared, () => {
      readHead(node, file);
      const parameters = parametersIn(node.field('parameters')).map(({ type }) => file.visit(type));
      declared.value = functionOf(file.visit(node.field('type')), parameters);
    });
  },
  extension_declaration: (node, file) => file.visitChildren(node.child('extension_body')),
  indexer_declaration(node, file) {
    const name = node.token(/\bthis\b/);
    if (!name) return;
    const body = node.field('accessors') ?? node.field('value');
    const declared = file.define({ kind: 'field', name, range: node, body });
    file.inside(declared, () => {
      declared.value = file.visit(node.field('type'));
      file.bind('value', declared.value);
      file.visit(node.field('parameters'));
      file.visit(body);
    });
  },
  enum_member_declaration(node, file) {
    const name = node.field('name');
    if (name)
      file.define({ kind: 'constant', name, range: node, value: instance(file.enclosingType?.draft) });
  },
  ...forTypes(
    'method_declaration constructor_declaration operator_declaration local_function_statement',
    method,
  ),
  ...forTypes('field_declaration event_field_declaration', field),
  ...forTypes('property_declaration event_declaration', property),
  ...forTypes('conversion_operator_declaration destructor_declaration', (node, file) => {
    file.inside(undefined, () => file.visitChildren(node));
  }),
  constructor_initializer(node, file) {
    const created = node.has('base') ? superOf(file.enclosingType?.draft) : file.thisOf();
    file.call(node.token(/base|this/), created, node.first?.children, 'new');
  },
  ...forTypes('block for_statement using_statement catch_clause switch_section', block),
  ...forTypes('return_statement arrow_expression_clause', returnStatement),
  ...forTypes('goto_statement preproc_region preproc_endregion preproc_pragma', ignored),
  variable_declaration(node, file) {
    const declaredType = file.visit(node.field('type'));
    for (const declarator of node.childrenOf('variable_declarator')) {
      const value = file.visit(declarator.children[1], declaredType);
      bindPattern(declarator.first, declaredType ?? value, file);
    }
  },
  ...forTypes(
    'parameter catch_declaration declaration_pattern declaration_expression',
    (node, file, expected) => {
      const type = file.visit(node.field('type')) ?? expected;
      file.bind(node.field('name')?.text, type);
      return node.field('type')?.type === 'implicit_type' ? undefined : type;
    },
  ),
  recursive_pattern(node, file) {
    const [name, type] = [node.field('name'), node.field('type')];
    file.bind(name?.text, file.visit(type));
    file.visitAll(node.children.filter((child) => child !== name && child !== type));
  },
  foreach_statement: (node, file) =>
    file.scoped(() => {
      const items = file.visit(node.field('right'));
      bindPattern(node.field('left'), file.visit(node.field('type')) ?? member(items, ELEMENT), file);
      file.visit(node.field('body'));
    }),
};

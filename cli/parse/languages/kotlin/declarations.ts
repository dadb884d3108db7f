import { type DefinitionKind, ELEMENT } from '../../../../worker/core/facts';
import { type Parameter, takeParameters } from '../../callables';
import { builtin, type Draft, either, instance, member, superOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { forTypes, ignored, lastChild } from '../../rules';
import type { SyntaxNode } from '../../syntax';

const TEST = /@(\w+\.)*(Parameterized|Repeated)?Test\b/;
const SETUP = /@(\w+\.)*(Before|After)(Each|All|Class|Test)?\b/;
/** Starts the name under which an import is kept, where no local variable hides it. */
const IMPORTED = '[import]';

function modifiersOf(node: SyntaxNode): string {
  return node.child('modifiers')?.text ?? '';
}

export function typeIn(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node?.children.find(({ type }) => type.endsWith('_type'));
}

/** A default value stands after its parameter, and `vararg` before it. */
export function parametersIn(list: SyntaxNode | undefined): Parameter[] {
  return (list?.children ?? []).flatMap((node, at, all) => {
    if (node.type !== 'parameter') return [];
    const next = all[at + 1];
    const initial = next && !next.type.startsWith('parameter') ? next : undefined;
    const name = node.first?.text;
    const isVariadic = all[at - 1]?.text === 'vararg';
    return { name, label: `${name}${isVariadic ? '*' : ''}`, type: typeIn(node), initial, isVariadic };
  });
}

function typeParameters(node: SyntaxNode, file: Extraction): void {
  for (const parameter of node.child('type_parameters')?.children ?? []) {
    const name = parameter.child('identifier')?.text ?? '';
    const clauses =
      node.child('type_constraints')?.children.filter(({ first }) => first?.text === name) ?? [];
    file.typeParameter(name, either([parameter, ...clauses].map((each) => file.visit(typeIn(each)))));
  }
}

/** Binds a variable, or the parts of `(a, b)`. */
export function bindVariable(variable: SyntaxNode | undefined, value: Draft, file: Extraction): void {
  file.bind(variable?.child('identifier')?.text, value);
  for (const [at, part] of variable?.childrenOf('variable_declaration').entries() ?? [])
    file.bind(part.first?.text, file.visit(typeIn(part)) ?? member(value, String(at)));
}

/** Reads code whose `this` is another value, as in an extension or in `apply`. */
export function receiving<Result>(value: Draft, file: Extraction, read: () => Result, self = value): Result {
  return file.scoped(() => {
    if (value) file.bind('this', self);
    file.open(value);
    return read();
  });
}

function primaryConstructor(type: SyntaxNode, name: SyntaxNode, file: Extraction): void {
  const head = type.child('primary_constructor');
  const nodes = head?.child('class_parameters')?.children ?? [];
  const parameters = nodes.map((node): Parameter => {
    const field = node.child('identifier');
    const isVariadic = modifiersOf(node).includes('vararg');
    const isField = field && (node.has('val') || node.has('var'));
    const declared = isField ? file.define({ kind: 'field', name: field, range: node }) : undefined;
    let value: Draft;
    file.inside(declared, () => {
      value = file.visit(typeIn(node));
    });
    const held = isVariadic ? builtin('Array', value) : value;
    if (declared) declared.value = held;
    else file.bind(field?.text, held);
    const label = `${field?.text}${isVariadic ? '*' : ''}`;
    return { label, value, initial: node.has('=') ? node.last : undefined, isVariadic };
  });
  // Alone it needs no definition: a call goes to the class. A lambda learns its type from one, though.
  const takesLambda = nodes.some((node) => typeIn(node)?.text.includes('->'));
  if (head && (takesLambda || type.child('class_body')?.child('secondary_constructor'))) {
    takeParameters(file.define({ kind: 'method', role: 'constructor', name, range: head }), parameters, file);
  } else {
    for (const { initial, value } of parameters) file.visit(initial, value);
  }
}

export function readType(
  node: SyntaxNode,
  kind: DefinitionKind,
  name: SyntaxNode,
  file: Extraction,
  title?: string,
): Draft {
  const body = node.child('class_body') ?? node.child('enum_class_body');
  const hidden = /\bprivate\b/.test(modifiersOf(node));
  const declared = file.define({
    kind,
    name,
    title,
    range: node,
    body: title ? undefined : (body ?? node.end),
    hidden,
    unbound: Boolean(title),
  });
  file.inside(declared, () => {
    file.bind('this', file.thisOf());
    file.bind(`this@${name.text}`, file.thisOf());
    typeParameters(node, file);
    primaryConstructor(node, name, file);
    declared.bases = node.child('delegation_specifiers')?.children.map((base) => file.visit(base.last));
    file.visitChildren(body);
  });
  return instance(declared.draft);
}

const type: Rule = (node, file) => {
  const name = node.child('identifier');
  const kind = node.has('interface') ? 'interface' : /\benum\b/.test(modifiersOf(node)) ? 'enum' : 'class';
  if (name) readType(node, kind, name, file);
};

const callable: Rule = (node, file) => {
  const name = node.field('name');
  const list = node.child('function_value_parameters');
  if (!name || !list) return;
  const modifiers = modifiersOf(node);
  const [extended, result] = [true, false].map((isBefore) =>
    node.children.find(({ type, start }) => type.endsWith('_type') && start < name.start === isBefore),
  );
  const kind = TEST.test(modifiers) ? 'test' : file.inType ? 'method' : 'function';
  const body = node.child('function_body');
  const hidden = /\bprivate\b/.test(modifiers);
  const declared = file.define({
    kind,
    name,
    title: name.text.replaceAll('`', ''),
    range: node,
    body: body ?? node.end,
    hidden,
  });
  if (SETUP.test(modifiers)) declared.role = 'setup';
  file.inside(declared, () => {
    typeParameters(node, file);
    declared.receiver = file.visit(extended);
    declared.isExtension = declared.receiver !== undefined;
    declared.isStatic =
      name.text === 'invoke' &&
      /^(companion_object|object_declaration)$/.test(node.parent?.parent?.type ?? '');
    file.returnType(file.visit(result));
    if (extended) file.bind(`this@${name.text}`, declared.receiver);
    receiving(declared.receiver, file, () => {
      takeParameters(declared, parametersIn(list), file);
      file.visit(body);
    });
  });
};

const secondaryConstructor: Rule = (node, file) => {
  const name = node.token(/constructor/);
  const owner = file.enclosingType;
  if (!name || !owner) return;
  const body = node.child('block');
  const declared = file.define({
    kind: 'method',
    role: 'constructor',
    name,
    title: owner.definition.name,
    range: node,
    body: body ?? node.end,
  });
  file.inside(declared, () => {
    takeParameters(declared, parametersIn(node.child('function_value_parameters')), file);
    const delegation = node.child('constructor_delegation_call');
    const created = delegation?.has('super') ? superOf(owner.draft) : file.thisOf();
    file.call(
      delegation?.token(/super|this/),
      created,
      delegation?.child('value_arguments')?.children,
      'new',
    );
    file.visit(body);
  });
};

/** Visits what a property is set to, and returns its type. */
function valueOfProperty(node: SyntaxNode, variable: SyntaxNode | undefined, file: Extraction): Draft {
  const declaredType = file.visit(typeIn(variable));
  const rest = node.children.filter(({ start }) => start >= (variable?.end ?? 0));
  return rest
    .map((part) => file.visit(part, declaredType))
    .reduce((known, value) => known ?? value, declaredType);
}

const property: Rule = (node, file) => {
  const variable = node.child('variable_declaration') ?? node.child('multi_variable_declaration');
  const name = variable?.child('identifier');
  if (!name || file.inFunction) {
    bindVariable(variable, valueOfProperty(node, variable, file), file);
    return;
  }
  const hidden = /\bprivate\b/.test(modifiersOf(node));
  const declared = file.define({
    kind: file.inType ? 'field' : 'constant',
    name,
    range: node,
    body: variable?.end,
    hidden,
  });
  file.inside(declared, () => {
    typeParameters(node, file);
    const extended = node.children.find(({ type, start }) => type.endsWith('_type') && start < name.start);
    declared.receiver = file.visit(extended);
    declared.isExtension = declared.receiver !== undefined;
    declared.value = receiving(declared.receiver, file, () => valueOfProperty(node, variable, file));
  });
};

const importHeader: Rule = (node, file) => {
  const parts = node.first?.children.map(({ text }) => text) ?? [];
  // A companion's members are reached through its class.
  const path = parts.filter((part, at) => part !== 'Companion' || at === parts.length - 1);
  if (node.has('*')) return file.open(file.import(path.join('.'), '*', node));
  const name = path.pop() ?? '';
  const local = node.children[1]?.text ?? name;
  const imported = file.import(path.join('.'), name, node);
  file.declare(local, imported);
  file.declare(IMPORTED + local, imported);
};

/** What `owner.name(…)` calls: a member, else the extension that the file imports under that name. */
export function memberOrExtension(owner: Draft, name: string, file: Extraction): Draft {
  if (!/^[a-z]/.test(name) || !file.isBound(IMPORTED + name)) return member(owner, name);
  const extension = file.lookup(IMPORTED + name);
  return owner ? ['within', owner, name, extension] : extension;
}

export const declarationRules: Rules = {
  package_header: (node, file) => file.enterNamespace(node.first?.text ?? ''),
  import: importHeader,
  ...forTypes('class_declaration object_declaration', type),
  // Its members are reached through the class.
  companion_object: (node, file) => file.visitChildren(node.child('class_body')),
  function_declaration: callable,
  secondary_constructor: secondaryConstructor,
  property_declaration: property,
  property_delegate(node, file) {
    const delegate = file.visit(node.first);
    if (node.text.startsWith('by lazy')) return member(delegate, 'value');
    return /^by (inject|viewModels?)</.test(node.text) ? delegate : undefined;
  },
  getter: (node, file, expected) =>
    file.inside(undefined, () => {
      file.returnType(expected);
      file.visit(node.child('function_body'));
    }),
  ...forTypes('setter anonymous_initializer', (node, file) => {
    file.inside(undefined, () => file.visit(node.child('function_body') ?? node.child('block')));
  }),
  function_body: (node, file) =>
    node.first?.type === 'block' ? file.visit(node.first) : file.returns(node.first),
  type_alias(node, file) {
    const name = node.child('identifier');
    if (!name) return;
    const declared = file.define({ kind: 'type', name, range: node, body: node.end });
    file.inside(declared, () => {
      typeParameters(node, file);
      declared.value = file.visit(typeIn(node));
    });
  },
  enum_entry(node, file) {
    const name = node.child('identifier');
    if (!name) return;
    const declared = file.define({
      kind: 'constant',
      name,
      range: node,
      value: instance(file.enclosingType?.draft),
    });
    file.inside(declared, () => file.visitAll(node.children.filter(({ start }) => start > name.start)));
  },
  block: (node, file, expected) => file.scoped(() => lastChild(node, file, expected)),
  ...forTypes('modifiers file_annotation label', ignored),
  return_expression: (node, file) =>
    file.returns(node.children.find(({ fieldName }) => fieldName !== 'label')),
  for_statement: (node, file) =>
    file.scoped(() => {
      const [variable, items, ...body] = node.children.filter(({ type }) => type !== 'label');
      bindVariable(variable, member(file.visit(items), ELEMENT), file);
      file.visitAll(body);
    }),
  catch_block: (node, file, expected) =>
    file.scoped(() => {
      file.bind(node.child('identifier')?.text, file.visit(typeIn(node)));
      return file.visit(node.child('block'), expected);
    }),
};

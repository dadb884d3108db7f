import { ELEMENT, IMPLICIT } from '../../../../worker/core/facts';
import { takeParameters } from '../../callables';
import { builtin, type Draft, instance, member, selfType } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { block, dottedType, forTypes, ignored, returnStatement } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import {
  C_STRING,
  type Declarator,
  isCString,
  parametersIn,
  pathOf,
  readDeclarator,
  valueOfPath,
} from './declarators';

const TEST_MACRO = /^(TYPED_)?TEST(_[FP])?$/;

/** A definition's range takes in its `template <…>` line. */
function rangeOf(node: SyntaxNode): SyntaxNode {
  return node.parent?.type === 'template_declaration' ? node.parent : node;
}

function typeParameters(node: SyntaxNode, file: Extraction): void {
  if (node.parent?.type !== 'template_declaration') return;
  for (const parameter of node.parent.field('parameters')?.children ?? []) {
    const name = parameter.type.includes('type_parameter') && parameter.child('type_identifier');
    if (name) file.typeParameter(name.text);
  }
}

/** Only its own file sees it. A header's `static inline` function is for those who include it. */
function isLocalToFile(node: SyntaxNode): boolean {
  const storage = node.childrenOf('storage_class_specifier').map(({ text }) => text);
  const scope = rangeOf(node).parent?.parent;
  return (
    (storage.includes('static') && !storage.includes('inline')) ||
    (scope?.type === 'namespace_definition' && !scope.field('name'))
  );
}

function readFunction(node: SyntaxNode, declarator: Declarator, file: Extraction): void {
  const { name, scopes, parameters } = declarator;
  if (!name) return;
  const body = node.field('body');
  const ownerName = scopes.at(-1)?.text ?? (file.inType ? file.enclosingType?.definition.name : undefined);
  const receiver = dottedType(scopes, file);
  const [suite, title] = TEST_MACRO.test(name.text) ? (parameters?.children ?? []) : [];
  // A test's body is a method of its fixture.
  const self = instance(suite ? file.lookup(suite.text, true) : receiver);
  const declared = file.define({
    kind: title ? 'test' : ownerName ? 'method' : 'function',
    role: name.text === ownerName ? 'constructor' : name.text === 'SetUp' ? 'setup' : undefined,
    name,
    title: title?.text,
    range: rangeOf(node),
    body: title ? undefined : (node.child('field_initializer_list') ?? body ?? node.end),
    receiver,
    fallback: !body,
    hidden: !ownerName && isLocalToFile(node),
  });
  file.inside(declared, () => {
    typeParameters(node, file);
    if (self) file.bind('this', selfType(self));
    file.open(self);
    if (!title) takeParameters(declared, parametersIn(parameters), file);
    const trailing = parameters?.parent?.child('trailing_return_type')?.first;
    const result = trailing ?? node.field('type');
    file.returnType(isCString(result, declarator) ? C_STRING : file.visit(result));
    file.visit(node.child('field_initializer_list'));
    file.visit(body);
  });
}

/** The arguments in `Lock lock(mutex, wait())`, which the grammar takes for the parameters of a function. */
function misreadArguments(parameters: SyntaxNode, file: Extraction): SyntaxNode[] {
  const split = (node: SyntaxNode | undefined): SyntaxNode[] =>
    node?.type === 'comma_expression'
      ? [...split(node.field('left')), ...split(node.field('right'))]
      : node
        ? [node]
        : [];
  return split(file.reparse(parameters, ';').first?.first?.first);
}

/** Records the constructor that a C++ variable runs, if its declaration does run one. */
function construct(
  node: SyntaxNode,
  { initial, parameters, indirection }: Declarator,
  type: Draft,
  file: Extraction,
): boolean {
  const name = pathOf(node.field('type')).name;
  if (file.language !== 'cpp' || indirection || !name || name.type === 'primitive_type') return false;
  if (parameters || initial?.type === 'argument_list') {
    file.call(name, type, parameters ? misreadArguments(parameters, file) : initial?.children, 'new');
    return true;
  }
  const isBraced =
    initial?.type === 'initializer_list' &&
    !node.source.text.slice(node.start, initial.start).includes('=') &&
    !initial.child('initializer_pair');
  if (isBraced) file.call(name, type, initial.children, 'new');
  const isPlain = node.type === 'declaration' && node.child('storage_class_specifier')?.text !== 'extern';
  if (!initial && isPlain) file.implicitCall(name, type && ['new', type, builtin(IMPLICIT)]);
  return isBraced;
}

function readVariable(node: SyntaxNode, declarator: Declarator, written: Draft, file: Extraction): void {
  const { name, scopes, initial, isFunctionPointer } = declarator;
  const type = isCString(node.field('type'), declarator) ? C_STRING : written;
  const readValue = (): Draft => {
    if (construct(node, declarator, type, file)) return type;
    const value = file.visit(initial, type);
    return isFunctionPointer ? undefined : (type ?? value);
  };
  if (!name || file.inFunction) {
    const value = readValue();
    file.bind(name?.text, value);
    const parts = node.field('declarator')?.field('declarator');
    const list = parts?.child('structured_binding_declarator') ?? parts;
    if (list?.type === 'structured_binding_declarator')
      for (const [at, part] of list.children.entries()) file.bind(part.text, member(value, String(at)));
    return;
  }
  const fallback = node.child('storage_class_specifier')?.text === 'extern' || scopes.length > 0;
  const kind = file.inType || scopes.length > 0 ? 'field' : 'constant';
  const declared = file.define({
    kind,
    name,
    range: node,
    receiver: dottedType(scopes, file),
    fallback,
    hidden: kind === 'constant' && isLocalToFile(node),
  });
  file.inside(declared, () => {
    declared.value = readValue();
  });
}

/** Within a function: whether a declarator with brackets can only be another function's. */
function isPrototype({ parameters }: Declarator, file: Extraction): boolean {
  const isParameter = (each: SyntaxNode): boolean =>
    each.field('type')?.type === 'primitive_type' ||
    readDeclarator(each.field('declarator')).name !== undefined;
  return (
    parameters !== undefined &&
    (file.language === 'c' || parameters.children.length === 0 || parameters.children.every(isParameter))
  );
}

const declaration: Rule = (node, file) => {
  const declarators = node.fields('declarator').map(readDeclarator);
  // In a function, `Lock lock(mutex)` is a variable, though the grammar can't tell.
  const isFunction = ({ parameters }: Declarator): boolean => parameters !== undefined && !file.inFunction;
  const type =
    declarators.length > 0 && declarators.every(isFunction) ? undefined : file.visit(node.field('type'));
  for (const declarator of declarators) {
    if (isFunction(declarator)) readFunction(node, declarator, file);
    else if (!isPrototype(declarator, file))
      readVariable(
        node,
        { initial: node.field('default_value') ?? node.field('value'), ...declarator },
        type,
        file,
      );
  }
};

/** A struct, class, union or enum: its definition if it has a body, else a mention. */
const typeSpecifier: Rule = (node, file) => {
  const body = node.field('body');
  const written = node.field('name');
  if (!body) return written && instance(valueOfPath(written, file, true));
  const alias =
    node.parent?.type === 'type_definition' ? readDeclarator(node.parent.field('declarator')) : undefined;
  const { name, scopes = [] } = written ? pathOf(written) : (alias ?? {});
  const isEnum = node.type === 'enum_specifier';
  const isScoped = !isEnum || node.has('class');
  if (!name) return file.visitChildren(body);

  const range = alias && node.parent ? node.parent : rangeOf(node);
  const declared = file.define({
    kind: isEnum ? 'enum' : 'class',
    name,
    range,
    body: written && body,
    receiver: dottedType(scopes, file),
  });
  file.inside(declared, () => {
    file.bind('this', file.thisOf());
    typeParameters(node, file);
    declared.bases = file.visitAll(
      node.child('base_class_clause')?.children.filter(({ type }) => type !== 'access_specifier'),
    );
    if (isScoped) file.visitChildren(body);
  });
  if (!isScoped) file.visitChildren(body);
  return instance(declared.draft);
};

const typeDefinition: Rule = (node, file) => {
  const type = node.field('type');
  const value = file.visit(type);
  for (const [at, { name, isFunctionPointer, parameters }] of node
    .fields('declarator')
    .map(readDeclarator)
    .entries()) {
    // `typedef struct cart cart` adds no name, and a struct with no name has taken the first.
    const addsNothing = type?.field('name')
      ? type.field('name')?.text === name?.text
      : at === 0 && type?.field('body');
    if (name && !addsNothing)
      file.define({
        kind: 'type',
        name,
        range: node,
        value: isFunctionPointer || parameters ? undefined : value,
      });
  }
};

const macro: Rule = (node, file) => {
  const name = node.field('name');
  const parameters = node.field('parameters');
  // One with no value is a flag or an include guard.
  if (!name || !(parameters ?? node.field('value'))) return;
  const declared = file.define({
    kind: parameters ? 'function' : 'constant',
    name,
    range: node,
    body: parameters?.end,
    isMacro: true,
  });
  // Its range takes in the line break.
  declared.definition.end = node.last?.endLine ?? name.line;
  if (parameters) Object.assign(declared, { parameters: [undefined], variadic: true, required: 0 });
};

export const declarationRules: Rules = {
  preproc_include: (node, file) => void file.import(node.field('path')?.text.slice(1, -1) ?? '', '*', node),
  ...forTypes('preproc_def preproc_function_def', macro),
  ...forTypes('friend_declaration preproc_call attribute_specifier template_parameter_list', ignored),
  namespace_definition(node, file) {
    const name = node.field('name')?.text.replaceAll('::', '.');
    if (!name) return file.visitChildren(node.field('body'));
    file.scoped(() => {
      file.enterNamespace(name);
      file.visitChildren(node.field('body'));
    });
  },
  using_declaration(node, file) {
    const used = node.last && valueOfPath(node.last, file, true);
    if (node.has('namespace')) file.open(used);
    else if (!file.inType) file.declare(pathOf(node.last).name?.text, used);
  },
  alias_declaration(node, file) {
    const name = node.field('name');
    if (!name) return;
    const declared = file.define({ kind: 'type', name, range: rangeOf(node), body: node.end });
    file.inside(declared, () => {
      typeParameters(node, file);
      declared.value = file.visit(node.field('type'));
    });
  },
  type_definition: typeDefinition,
  ...forTypes('struct_specifier class_specifier union_specifier enum_specifier', typeSpecifier),
  enumerator(node, file) {
    const name = node.field('name');
    const type = node.parent?.parent?.field('name');
    if (name)
      file.define({
        kind: 'constant',
        name,
        range: node,
        value: type && instance(file.lookup(type.text, true)),
      });
  },
  function_definition: (node, file) => readFunction(node, readDeclarator(node.field('declarator')), file),
  ...forTypes('declaration field_declaration parameter_declaration', declaration),
  ...forTypes('compound_statement for_statement if_statement catch_clause', block),
  return_statement: returnStatement,
  for_range_loop: (node, file) =>
    file.scoped(() => {
      const items = file.visit(node.field('right'));
      file.bind(
        readDeclarator(node.field('declarator')).name?.text,
        file.visit(node.field('type')) ?? member(items, ELEMENT),
      );
      file.visit(node.field('body'));
    }),
};

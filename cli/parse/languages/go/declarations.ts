import { bindParameter } from '../../callables';
import { builtin, type Draft, functionOf, instance, member } from '../../drafts';
import type { DefinitionParts, Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { Rule, Rules } from '../../language';
import { forTypes } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { isBuiltByDefault } from './build-tags';

const TEST = /^(?:Test|Benchmark|Fuzz|Example)(?![a-z])/;
const SETUP = /^(?:TestMain|SetupTest|SetupSuite)$/;
/** Bound in a file that the default build leaves out. */
const LEFT_OUT = '[left out]';

function define(parts: DefinitionParts, file: Extraction): Declared {
  return file.define({ ...parts, fallback: file.isBound(LEFT_OUT) });
}

/** A lone declaration starts at its keyword, where its comment is. */
function rangeOf(spec: SyntaxNode): SyntaxNode {
  return spec.parent?.children.length === 1 && spec.parent.line === spec.line ? spec.parent : spec;
}

function typeParameters(node: SyntaxNode, file: Extraction): void {
  for (const declaration of node.field('type_parameters')?.children ?? []) {
    const bound = file.visit(declaration.field('type'));
    for (const name of declaration.fields('name')) file.typeParameter(name.text, bound);
  }
}

/** Binds a list of parameters or results, and returns a type for each. */
function parameters(list: SyntaxNode | undefined, file: Extraction): Draft[] {
  if (list?.type !== 'parameter_list') return list ? [file.visit(list)] : [];
  return list.children.flatMap((declaration) => {
    const value = file.visit(declaration.field('type'));
    const isVariadic = declaration.type.startsWith('variadic');
    const names = declaration.fields('name');
    if (names.length === 0) return [value];
    return names.map(({ text }) =>
      bindParameter({ name: text, value, isVariadic, collection: 'slice' }, file),
    );
  });
}

function readSignature(node: SyntaxNode, file: Extraction): { types: Draft[]; result: Draft } {
  const types = parameters(node.field('parameters'), file);
  const results = parameters(node.field('result'), file);
  file.visitChildren(node.field('body'));
  return { types, result: results.length > 1 ? builtin('tuple', ...results) : results[0] };
}

/** In `func (s *Stack[T])` the receiver declares `T`. */
function receiverOf(list: SyntaxNode | undefined, file: Extraction): Draft {
  const written = list?.first?.field('type');
  const type = written?.type === 'pointer_type' ? written.first : written;
  for (const name of type?.field('type_arguments')?.children ?? [])
    file.declare(name.text, ['variable', name.text, undefined]);
  return parameters(list, file)[0];
}

const callable: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const isFunction = node.type === 'function_declaration';
  const isSetup = SETUP.test(name.text);
  const isTest =
    !isSetup &&
    TEST.test(name.text) &&
    /^\((?:\w+ \*testing\.[TBF])?\)$/.test(node.field('parameters')?.text ?? '') &&
    !node.field('result') &&
    node.field('body');
  const kind = isTest ? 'test' : isFunction ? 'function' : 'method';
  const declared = define(
    {
      kind,
      name,
      range: node,
      body: node.field('body') ?? node.end,
      unbound: !isFunction,
      role: isSetup ? 'setup' : undefined,
    },
    file,
  );
  file.inside(declared, () => {
    declared.receiver = receiverOf(node.field('receiver'), file);
    typeParameters(node, file);
    const { types, result } = readSignature(node, file);
    Object.assign(declared, { parameters: types, value: result });
  });
};

/** The token by which an embedded type is a field. */
export function typeName(type: SyntaxNode | undefined): SyntaxNode | undefined {
  if (type?.type === 'generic_type' || type?.type === 'pointer_type') return typeName(type.first);
  return type?.field('name') ?? type;
}

function structFields(struct: SyntaxNode, declared: Declared, file: Extraction): void {
  for (const range of struct.first?.children ?? []) {
    const type = range.field('type');
    const value = file.visit(type);
    const names = range.fields('name');
    const embedded = names.length === 0 ? typeName(type) : undefined;
    if (embedded) declared.bases?.push(value);
    for (const name of embedded ? [embedded] : names)
      file.define({ kind: 'field', name, range, value, body: type?.end });
  }
}

const typeSpec: Rule = (node, file) => {
  const [name, type] = [node.field('name'), node.field('type')];
  if (!name || !type) return;
  const isComposite = type.type === 'struct_type' || type.type === 'interface_type';
  const kind = type.type === 'interface_type' ? 'interface' : isComposite ? 'class' : 'type';
  const declared = define(
    { kind, name, range: rangeOf(node), body: isComposite ? undefined : node.end, bases: [] },
    file,
  );
  file.inside(declared, () => {
    typeParameters(node, file);
    if (type.type === 'struct_type') structFields(type, declared, file);
    else if (isComposite) declared.bases = file.visitAll(type.children);
    else if (node.type === 'type_alias') declared.value = file.visit(type);
    else declared.bases = [file.visit(type)];
  });
};

/** The values of `a, b = x, y`, or of `a, b = f()`. */
export function valuesOf(count: number, list: SyntaxNode | undefined, file: Extraction): Draft[] {
  const values = file.visitAll(list?.children);
  if (count === values.length || list?.first?.type !== 'call_expression') return values;
  return Array.from({ length: count }, (_, at) => member(values[0], String(at)));
}

const valueSpec: Rule = (node, file) => {
  const names = node.fields('name').filter(({ type }) => type === 'identifier');
  const read = (): Draft[] => {
    const type = file.visit(node.field('type'));
    const values = valuesOf(names.length, node.field('value'), file);
    return names.map((_, at) => type ?? values[at]);
  };
  if (file.inFunction) {
    for (const [at, value] of read().entries()) file.bind(names[at]?.text, value);
    return;
  }
  const body = node.field('value') ?? node.end;
  const declared = names.map((name) =>
    name.text === '_' ? undefined : define({ kind: 'constant', name, range: rangeOf(node), body }, file),
  );
  file.inside(declared[0], () => {
    for (const [at, value] of read().entries()) Object.assign(declared[at] ?? {}, { value });
  });
};

const importSpec: Rule = (node, file) => {
  const from = node.field('path')?.text.slice(1, -1) ?? '';
  const module = file.import(from, '*', node);
  const usual = from
    .replace(/[/.]v\d+$/, '')
    .split('/')
    .at(-1)
    ?.replace(/^go-|[-.]go$/g, '')
    .replaceAll('-', '');
  const name = node.field('name')?.text ?? usual;
  if (name === '.') file.open(module);
  else file.declare(name, module);
};

export const declarationRules: Rules = {
  package_clause(node, file) {
    file.enterNamespace(node.first?.text ?? '');
    if (!isBuiltByDefault(node.source.text.slice(0, node.start))) file.bind(LEFT_OUT, undefined);
  },
  import_spec: importSpec,
  ...forTypes('function_declaration method_declaration', callable),
  method_elem: (node, file, expected) => (file.inType ? callable(node, file, expected) : undefined),
  ...forTypes('func_literal function_type', (node, file) => {
    let type: Draft;
    file.inside(undefined, () => {
      const { types, result } = readSignature(node, file);
      type = functionOf(result, types);
    });
    return type;
  }),
  ...forTypes('type_spec type_alias', typeSpec),
  ...forTypes('var_spec const_spec', valueSpec),
  generic_type: (node, file) =>
    instance(file.visit(node.field('type')), file.visitAll(node.field('type_arguments')?.children)),
};

import { type DefinitionKind, ELEMENT } from '../../../../worker/core/facts';
import { type Parameter, returnLast, takeParameters } from '../../callables';
import { type Draft, instance, member, selfType } from '../../drafts';
import type { DefinitionParts, Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { Rule, Rules } from '../../language';
import { block, forTypes, ignored } from '../../rules';
import type { SyntaxNode } from '../../syntax';

const KINDS: Record<string, DefinitionKind> = { protocol: 'interface', enum: 'enum' };
const SETUP = /^(setUp|tearDown)(WithError)?$/;

function modifiersOf(node: SyntaxNode): string {
  return node.child('modifiers')?.text ?? '';
}

export function typeIn(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node?.children.find(({ type }) => type.endsWith('_type'));
}

function isInExtension(node: SyntaxNode): boolean {
  return node.parent?.parent?.field('declaration_kind')?.type === 'extension';
}

/** Defines what `node` declares. In an extension that is a member of the extended type. */
function define(node: SyntaxNode, parts: Omit<DefinitionParts, 'range'>, file: Extraction): Declared {
  const receiver = isInExtension(node) ? file.lookup('[extended]') : undefined;
  return file.define({
    ...parts,
    range: node,
    receiver,
    hidden: /\b(file)?private\b(?!\()/.test(modifiersOf(node)),
  });
}

function typeParameters(node: SyntaxNode, file: Extraction): void {
  for (const parameter of node.child('type_parameters')?.childrenOf('type_parameter') ?? []) {
    file.typeParameter(parameter.child('type_identifier')?.text ?? '', file.visit(typeIn(parameter)));
  }
}

function basesOf(node: SyntaxNode, file: Extraction): Draft[] {
  return node.childrenOf('inheritance_specifier').map((base) => file.visit(base.field('inherits_from')));
}

function bindSelf(self: Draft, file: Extraction): void {
  file.bind('self', self);
  file.declare('Self', self);
}

const extension: Rule = (node, file) => {
  const extended = file.visit(node.field('name'));
  for (const base of basesOf(node, file)) file.conform(extended, base, node);
  file.scoped(() => {
    file.declare('[extended]', extended);
    bindSelf(selfType(extended), file);
    file.open(selfType(extended));
    file.visitChildren(node.field('body'));
  });
};

const type: Rule = (node, file, expected) => {
  const keyword = node.field('declaration_kind')?.type ?? '';
  if (keyword === 'extension') return extension(node, file, expected);
  const name = node.field('name');
  if (!name) return;
  const declared = define(node, { kind: KINDS[keyword] ?? 'class', name, body: node.field('body') }, file);
  file.inside(declared, () => {
    bindSelf(file.thisOf(), file);
    typeParameters(node, file);
    declared.bases = basesOf(node, file);
    file.visitChildren(node.field('body'));
  });
};

/** A default value stands after its parameter. */
function parametersIn(node: SyntaxNode): Parameter[] {
  return node.children.flatMap((parameter, at) => {
    if (parameter.type !== 'parameter') return [];
    const next = node.children[at + 1];
    const names = parameter.childrenOf('simple_identifier');
    return {
      name: names.at(-1)?.text,
      label: names[0]?.text,
      type: typeIn(parameter),
      initial: next?.fieldName === 'default_value' ? next : undefined,
      isVariadic: parameter.text.endsWith('...'),
    };
  });
}

const callable: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const parameters = parametersIn(node);
  const isMember = file.inType || isInExtension(node);
  const isTest =
    /@Test\b/.test(modifiersOf(node)) ||
    (isMember && parameters.length === 0 && /^test[A-Z_\d]/.test(name.text));
  const body = node.field('body');
  const declared = define(
    node,
    { kind: isTest ? 'test' : isMember ? 'method' : 'function', name, body: body ?? node.end },
    file,
  );
  if (node.type === 'init_declaration') declared.role = 'constructor';
  if (SETUP.test(name.text)) declared.role = 'setup';
  file.inside(declared, () => {
    typeParameters(node, file);
    takeParameters(declared, parameters, file);
    file.returnType(file.visit(typeIn(node)));
    returnLast(body?.child('statements')?.children, file);
  });
};

function valueOfProperty(node: SyntaxNode, file: Extraction): Draft {
  const declaredType = file.visit(typeIn(node.child('type_annotation')));
  const value = file.visit(node.field('value'), declaredType);
  file.inside(undefined, () => {
    file.returnType(declaredType);
    file.visit(node.field('computed_value') ?? node.child('willset_didset_block'));
  });
  return declaredType ?? value;
}

/** The type that only a property wrapper names: `@Environment(Basket.self)`, or by key, `@Environment(\.basket)`. */
function typeInWrapper(node: SyntaxNode, file: Extraction): Draft {
  const wrapper = /@(\w+)\(\s*(?:([\w.]+)\.self|\\\.(\w+))\s*[,)]/.exec(node.child('modifiers')?.text ?? '');
  const [, kind, type, key] = wrapper ?? [];
  if (key) return member(instance(file.lookup(`${kind}Values`, true)), key);
  const [outermost, ...inner] = type?.split('.') ?? [];
  return outermost ? instance(inner.reduce(member, file.lookup(outermost, true))) : undefined;
}

const property: Rule = (node, file) => {
  const name = node.field('name')?.field('bound_identifier');
  if (!name || file.inFunction) {
    const value = valueOfProperty(node, file);
    if (name) file.bind(name.text, value);
    else file.visit(node.field('name'));
    return;
  }
  const kind = file.inType || isInExtension(node) ? 'field' : 'constant';
  const declared = define(node, { kind, name, body: node.child('type_annotation')?.end }, file);
  file.inside(declared, () => {
    declared.value = valueOfProperty(node, file) ?? typeInWrapper(node, file);
  });
};

/** Reads the parts of an `if`, `guard` or `while`, in which `let name = value` is three siblings. */
function readConditions(node: SyntaxNode, file: Extraction): void {
  let bound: string | undefined;
  for (const [at, part] of node.children.entries()) {
    if (part.fieldName === 'bound_identifier') {
      // `if let name` alone keeps the value that the name has.
      bound = node.children[at + 1]?.type === '=' ? part.text : undefined;
    } else if (part.type !== '=') {
      file.bind(bound, file.visit(part));
      bound = undefined;
    }
  }
}

export const declarationRules: Rules = {
  import_declaration: (node, file) => void file.import(node.child('identifier')?.text ?? '', '*', node),
  ...forTypes('class_declaration protocol_declaration', type),
  ...forTypes('function_declaration protocol_function_declaration init_declaration', callable),
  ...forTypes('property_declaration protocol_property_declaration', property),
  ...forTypes('deinit_declaration subscript_declaration', (node, file) => {
    file.inside(undefined, () => file.visit(node.last));
  }),
  typealias_declaration(node, file) {
    const name = node.child('type_identifier');
    if (name) define(node, { kind: 'type', name, body: node.end, value: file.visit(typeIn(node)) }, file);
  },
  enum_entry(node, file) {
    const value = instance(file.enclosingType?.draft);
    for (const name of node.fields('name')) file.define({ kind: 'constant', name, range: node, value });
    file.visit(node.field('data_contents'));
  },
  ...forTypes('modifiers attribute statement_label value_argument_label', ignored),
  guard_statement: readConditions,
  ...forTypes('if_statement while_statement', (node, file) => file.scoped(() => readConditions(node, file))),
  ...forTypes('statements switch_entry catch_block', block),
  // What a pattern takes apart is not followed, but its names still hide those outside.
  pattern(node, file) {
    file.bind(
      (
        node.field('bound_identifier') ??
        (node.first?.text === node.text ? node.child('simple_identifier') : undefined)
      )?.text,
      undefined,
    );
    file.visitAll(node.childrenOf('pattern'));
  },
  control_transfer_statement: (node, file) =>
    node.has('return') ? file.returns(node.last) : file.visitChildren(node),
  for_statement: (node, file) =>
    file.scoped(() => {
      const [item, items] = [node.field('item'), node.field('collection')];
      const element = member(file.visit(items), ELEMENT);
      file.visit(item);
      file.bind(item?.field('bound_identifier')?.text, element);
      file.visitAll(node.children.filter(({ start }) => start >= (items?.end ?? 0)));
    }),
};

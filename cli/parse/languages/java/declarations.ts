import { type DefinitionKind, ELEMENT } from '../../../../worker/core/facts';
import { bindParameter } from '../../callables';
import { builtin, type Draft, either, instance, member } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { block, forTypes, ignored, returnStatement } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { defineLombokMembers } from './lombok';

const TEST = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)$/;
const SETUP = /^(Before|After)(Each|All|Class|Method)?$/;

function annotationsOf(node: SyntaxNode): string[] {
  return (node.child('modifiers')?.children ?? []).map(
    (mark) => mark.field('name')?.text.split('.').at(-1) ?? '',
  );
}

function typeParameters(node: SyntaxNode, file: Extraction): void {
  for (const parameter of node.field('type_parameters')?.children ?? []) {
    const name = parameter.child('type_identifier');
    if (name) file.typeParameter(name.text, either(file.visitAll(parameter.child('type_bound')?.children)));
  }
}

/** The declared type, with the brackets that may follow the name. It is undefined for `var`. */
function withDimensions(type: Draft, declarator: SyntaxNode): Draft {
  return declarator.field('dimensions') ? builtin('Array', type) : type;
}

/** Binds a parameter and returns its type, which for `T...` is that of one argument. */
export function parameter(node: SyntaxNode, file: Extraction): Draft {
  file.visit(node.child('modifiers'));
  if (node.type === 'spread_parameter') {
    const type = node.children.find((child) => child.type !== 'modifiers');
    const name = node.child('variable_declarator')?.field('name')?.text;
    return bindParameter({ name, type, isVariadic: true }, file);
  }
  const value = withDimensions(file.visit(node.field('type')), node);
  return bindParameter({ name: node.field('name')?.text, value }, file);
}

function type(kind: DefinitionKind): Rule {
  return (node, file) => {
    const name = node.field('name');
    if (!name) return;
    const declared = file.define({ kind, name, range: node, body: node.field('body') });
    file.inside(declared, () => {
      file.visit(node.child('modifiers'));
      typeParameters(node, file);
      const interfaces = node.field('interfaces') ?? node.child('extends_interfaces');
      declared.bases = file.visitAll([
        ...(node.field('superclass')?.children ?? []),
        ...(interfaces?.first?.children ?? []),
      ]);
      if (kind === 'enum') declared.bases.push(builtin('Enum', instance(declared.draft)));
      // A record's component is a field, and the method that reads it.
      for (const component of node.field('parameters')?.children ?? []) {
        const field = component.field('name');
        const value = file.visit(component.field('type'));
        if (field) file.define({ kind: 'method', name: field, range: component, value });
      }
      file.visitChildren(node.field('body'));
      defineLombokMembers(node, declared, file);
    });
  };
}

const method: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const annotations = annotationsOf(node);
  const isTest = annotations.some((mark) => TEST.test(mark));
  const body = node.field('body');
  const declared = file.define({
    kind: isTest ? 'test' : 'method',
    name,
    range: node,
    body: body ?? node.end,
  });
  if (node.type.includes('constructor')) declared.role = 'constructor';
  if (annotations.some((mark) => SETUP.test(mark))) declared.role = 'setup';
  file.inside(declared, () => {
    file.visit(node.child('modifiers'));
    typeParameters(node, file);
    const parameters =
      node.field('parameters')?.children.filter(({ type }) => type !== 'receiver_parameter') ?? [];
    declared.parameters = parameters.map((each) => parameter(each, file));
    declared.variadic = parameters.at(-1)?.type === 'spread_parameter';
    file.returnType(file.visit(node.field('type')));
    file.visit(node.child('throws'));
    file.visitChildren(body);
  });
};

const field: Rule = (node, file) => {
  const modifiers = node.child('modifiers');
  const isConstant =
    node.type === 'constant_declaration' || (modifiers?.has('static') && modifiers.has('final'));
  for (const declarator of node.fields('declarator')) {
    const name = declarator.field('name');
    if (!name) continue;
    const declared = file.define({ kind: isConstant ? 'constant' : 'field', name, range: node });
    file.inside(declared, () => {
      file.visit(modifiers);
      declared.value = withDimensions(file.visit(node.field('type')), declarator);
      file.visit(declarator.field('value'), declared.value);
    });
  }
};

/** The body of `new Base() {…}` or of an enum constant, as a class. */
export function anonymousClass(name: SyntaxNode, body: SyntaxNode, base: Draft, file: Extraction): void {
  const title = `(anonymous ${name.text})`;
  const declared = file.define({ kind: 'class', name, title, range: body, bases: [base], unbound: true });
  file.inside(declared, () => file.visitChildren(body));
}

const enumConstant: Rule = (node, file) => {
  const name = node.field('name');
  const body = node.field('body');
  if (!name) return;
  const value = instance(file.enclosingType?.draft);
  file.inside(file.define({ kind: 'constant', name, range: node, value }), () => {
    file.visit(node.field('arguments'));
    if (body) anonymousClass(name, body, value, file);
  });
};

const importDeclaration: Rule = (node, file) => {
  const path = node.first;
  if (!path) return;
  if (node.child('asterisk')) return file.open(file.import(path.text, '*', node));
  const name = path.field('name')?.text;
  if (name) file.declare(name, file.import(path.field('scope')?.text ?? '', name, node));
};

export const declarationRules: Rules = {
  package_declaration: (node, file) => file.enterNamespace(node.last?.text ?? ''),
  import_declaration: importDeclaration,
  module_declaration: ignored,
  ...forTypes('class_declaration record_declaration', type('class')),
  ...forTypes('interface_declaration annotation_type_declaration', type('interface')),
  enum_declaration: type('enum'),
  enum_constant: enumConstant,
  ...forTypes(
    'method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration',
    method,
  ),
  ...forTypes('field_declaration constant_declaration', field),
  ...forTypes('block for_statement catch_clause try_with_resources_statement switch_block', block),
  return_statement: returnStatement,
  local_variable_declaration(node, file) {
    const declaredType = file.visit(node.field('type'));
    for (const declarator of node.fields('declarator')) {
      const value = file.visit(declarator.field('value'), declaredType);
      file.bind(declarator.field('name')?.text, withDimensions(declaredType, declarator) ?? value);
    }
  },
  resource(node, file) {
    if (!node.field('name')) return file.visitChildren(node);
    const [declaredType, value] = [file.visit(node.field('type')), file.visit(node.field('value'))];
    file.bind(node.field('name')?.text, declaredType ?? value);
  },
  catch_formal_parameter(node, file) {
    file.bind(node.field('name')?.text, either(file.visitAll(node.child('catch_type')?.children)));
  },
  enhanced_for_statement(node, file) {
    file.scoped(() => {
      const items = file.visit(node.field('value'));
      file.bind(node.field('name')?.text, file.visit(node.field('type')) ?? member(items, ELEMENT));
      file.visit(node.field('body'));
    });
  },
  ...forTypes('type_pattern record_pattern_component', (node, file) =>
    file.bind(node.last?.text, file.visit(node.first)),
  ),
};

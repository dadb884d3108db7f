import { ELEMENT } from '../../../../worker/core/facts';
import { closureResult, type ParameterRule } from '../../callables';
import { builtin, type Draft, functionOf, member, resultOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { Rule, Rules } from '../../language';
import { returnStatement } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { lastName, typeOf } from './types';

const SETUP =
  /^(?:(?:set[uU]p|tear[dD]own|asyncSetUp)(?:Class|Module|TestData|_method|_class|_module|_function)?)$/;
const PROPERTY = /property$|^(?:setter|deleter)$/;

/** Marks a variable whose annotation outlasts assignments. */
export function annotatedMark(name: string): string {
  return `${name}:`;
}

function withDecorators(node: SyntaxNode): SyntaxNode {
  return node.parent?.type === 'decorated_definition' ? node.parent : node;
}

function docOf(node: SyntaxNode): string | undefined {
  const statement = node.field('body')?.first;
  const first = statement?.type === 'expression_statement' ? statement.first : undefined;
  return first?.type === 'string' ? first.child('string_content')?.text : undefined;
}

function decorate(range: SyntaxNode, file: Extraction): void {
  for (const { first: value } of range.childrenOf('decorator')) {
    const decorator = file.visit(value);
    if (value?.type !== 'call') file.call(value?.field('attribute') ?? value, decorator);
  }
}

function typeParameters(node: SyntaxNode, file: Extraction): void {
  for (const { first: parameter } of node.field('type_parameters')?.children ?? []) {
    const isBound = parameter?.type === 'constrained_type';
    file.typeParameter(
      (isBound ? parameter.first : parameter)?.text ?? '',
      isBound ? typeOf(parameter.last, file) : undefined,
    );
  }
}

/** What a pytest fixture gives to a parameter of its name. */
function fixture(name: SyntaxNode, file: Extraction): Draft {
  const result = resultOf(file.mention(name, ['provided', name.text], 'value'));
  return ['within', result, '[yield]', result];
}

/** Binds a parameter and returns its type. `given` is its value if it has no annotation. */
function parameter(node: SyntaxNode, file: Extraction, given: (name: SyntaxNode) => Draft): Draft {
  const pattern = node.type === 'identifier' || node.type.endsWith('_pattern') ? node : node.first;
  const isSplat = pattern?.type.endsWith('splat_pattern');
  const name = isSplat ? pattern?.first : pattern;
  const type = typeOf(node.field('type'), file);
  const fallback = file.visit(node.field('value'));
  if (!name) return undefined;
  if (isSplat) {
    file.bind(
      name.text,
      pattern?.type.startsWith('list') ? builtin('list', type) : builtin('dict', undefined, type),
    );
    return type;
  }
  const supplied = given(name);
  file.bind(name.text, type ?? supplied ?? fallback);
  if (type) file.bind(annotatedMark(name.text), type);
  return type;
}

function defineFunction(node: SyntaxNode, name: SyntaxNode, marks: string[], file: Extraction): Declared {
  const range = withDecorators(node);
  const isFixture = marks.includes('fixture');
  const holder = file.owner;
  const isInSuite = file.inType ? /Test/.test(holder?.definition.signature ?? '') : !holder;
  const isTest = name.text.startsWith('test') && isInSuite && !isFixture;
  const plainKind = file.inType ? 'method' : 'function';
  const isAutomatic = isFixture
    ? /autouse\s*=\s*True/.test(range.source.text.slice(range.start, node.start))
    : SETUP.test(name.text);
  return file.define({
    kind: marks.some((mark) => PROPERTY.test(mark)) ? 'field' : isTest ? 'test' : plainKind,
    name,
    range,
    body: node.field('body'),
    doc: docOf(node),
    role: isAutomatic ? 'setup' : isFixture ? 'fixture' : undefined,
    fallback: marks.includes('overload'),
  });
}

const functionDefinition: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const range = withDecorators(node);
  const marks = range.childrenOf('decorator').map(({ first }) => lastName(first?.field('function') ?? first));
  const self = file.inType && !marks.includes('staticmethod') ? file.thisOf() : undefined;
  const declared = defineFunction(node, name, marks, file);
  const takesFixtures = declared.definition.kind === 'test' || marks.includes('fixture');
  file.inside(declared, () => decorate(range, file));
  const returned = file.inside(declared, () => {
    typeParameters(node, file);
    const types = (node.field('parameters')?.children ?? [])
      .filter(({ type }) => !type.endsWith('separator'))
      .map((each, at) =>
        parameter(
          each,
          file,
          (token) => (at === 0 && self) || (takesFixtures ? fixture(token, file) : undefined),
        ),
      );
    if (types.some(Boolean)) declared.parameters = types.slice(self ? 1 : 0);
    file.returnType(typeOf(node.field('return_type'), file));
    file.visitChildren(node.field('body'));
  });
  declared.value = returned;
};

const classDefinition: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const range = withDecorators(node);
  const declared = file.define({ kind: 'class', name, range, body: node.field('body'), doc: docOf(node) });
  file.inside(declared, () => {
    decorate(range, file);
    typeParameters(node, file);
    const bases = node.field('superclasses')?.children ?? [];
    const generic = bases.find((base) => /^(Generic|Protocol)$/.test(lastName(base.field('value'))));
    declared.generics ??= generic?.fields('subscript').map(({ text }) => text);
    declared.bases = bases.map((base) => typeOf(base, file));
    file.visitChildren(node.field('body'));
  });
};

const lambda: Rule = (node, file, expected) => {
  const parameters = (node.field('parameters')?.children ?? []).map(
    (each): ParameterRule =>
      (given) =>
        parameter(each, file, () => given),
  );
  return functionOf(closureResult(parameters, expected, file, () => file.returns(node.field('body'))));
};

export const definitionRules: Rules = {
  decorated_definition: (node, file) => file.visit(node.field('definition')),
  function_definition: functionDefinition,
  class_definition: classDefinition,
  lambda,
  return_statement: returnStatement,
  yield(node, file) {
    const value = file.visit(node.first);
    file.returnsValue(builtin('Generator', node.has('from') ? member(value, ELEMENT) : value));
  },
};

import { type DefinitionKind, ELEMENT } from '../../../../worker/core/facts';
import { type Parameter, takeParameters } from '../../callables';
import { instance, member } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { forTypes, ignored, returnStatement } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { namedType, typeInComment } from './types';

const SETUP = /^(setUp|tearDown)(BeforeClass|AfterClass)?$/;

export function parametersOf(callable: SyntaxNode, file: Extraction): Parameter[] {
  return (callable.field('parameters')?.children ?? []).map((node) => {
    const name = node.field('name')?.text.replace('&', '');
    const value = typeInComment(callable, 'param', file, name);
    return {
      name,
      type: node.field('type'),
      value,
      initial: node.field('default_value'),
      isVariadic: node.type === 'variadic_parameter',
    };
  });
}

export function readType(
  node: SyntaxNode,
  kind: DefinitionKind,
  name: SyntaxNode,
  file: Extraction,
  title?: string,
): void {
  const body = node.field('body');
  const declared = file.define({ kind, name, title, range: node, body, unbound: Boolean(title) });
  file.inside(declared, () => {
    // A trait's methods come before inherited ones.
    const clauses = [
      ...(body?.childrenOf('use_declaration') ?? []),
      node.child('base_clause'),
      node.child('class_interface_clause'),
    ];
    declared.bases = clauses.flatMap((clause) => clause?.children ?? []).map((base) => namedType(base, file));
    file.visitChildren(body);
  });
}

function type(kind: DefinitionKind): Rule {
  return (node, file) => {
    const name = node.field('name');
    if (name) readType(node, kind, name, file);
  };
}

const callable: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const owner = file.inType ? file.enclosingType : undefined;
  const isTest =
    /Test$/.test(owner?.definition.name ?? '') &&
    (name.text.startsWith('test') || /\bTest\b/.test(node.field('attributes')?.text ?? ''));
  const body = node.field('body');
  const declared = file.define({
    kind: isTest ? 'test' : owner ? 'method' : 'function',
    name,
    range: node,
    body: body ?? node.end,
  });
  if (SETUP.test(name.text)) declared.role = 'setup';
  file.inside(declared, () => {
    const types = takeParameters(declared, parametersOf(node, file), file);
    for (const [at, parameter] of node.field('parameters')?.children.entries() ?? []) {
      const field = parameter.type === 'property_promotion_parameter' && parameter.field('name')?.first;
      if (field)
        file.define({ kind: 'field', name: field, range: parameter, parent: owner, value: types[at] });
    }
    file.returnType(file.visit(node.field('return_type')) ?? typeInComment(node, 'return', file));
    file.visit(body);
  });
};

const use: Rule = (node, file) => {
  const group = node.field('body');
  const prefix = group ? `${node.first?.text}\\` : '';
  for (const clause of (group ?? node).childrenOf('namespace_use_clause')) {
    const written = clause.children.find(({ type }) => type.endsWith('name'))?.text;
    const path = `${prefix}${written}`.split('\\').filter(Boolean);
    const name = path.pop() ?? '';
    file.declare(clause.field('alias')?.text ?? name, file.import(path.join('.'), name, clause));
  }
};

const namespace: Rule = (node, file) => {
  const enter = (): void => file.enterNamespace(node.field('name')?.text.replaceAll('\\', '.') ?? '');
  if (!node.field('body')) return enter();
  file.scoped(() => {
    enter();
    file.visit(node.field('body'));
  });
};

export const declarationRules: Rules = {
  namespace_definition: namespace,
  namespace_use_declaration: use,
  ...forTypes(
    'require_expression require_once_expression include_expression include_once_expression',
    (node, file) => {
      const path = /['"]([\w./-]+\.php)['"]\s*\)?$/.exec(node.text)?.[1];
      if (path) file.import(`./${path.replace(/^\//, '')}`, '*', node);
    },
  ),
  ...forTypes('class_declaration trait_declaration', type('class')),
  interface_declaration: type('interface'),
  enum_declaration: type('enum'),
  ...forTypes('method_declaration function_definition', callable),
  ...forTypes('use_declaration attribute_list', ignored),
  property_declaration(node, file) {
    const value = file.visit(node.field('type')) ?? typeInComment(node, 'var', file);
    for (const element of node.childrenOf('property_element')) {
      const name = element.field('name')?.first;
      if (name) file.define({ kind: 'field', name, range: node, value });
    }
  },
  const_declaration(node, file) {
    for (const { first: name, last } of node.childrenOf('const_element')) {
      if (name) file.define({ kind: 'constant', name, range: node, value: file.visit(last) });
    }
  },
  enum_case(node, file) {
    const name = node.field('name');
    if (name)
      file.define({ kind: 'constant', name, range: node, value: instance(file.enclosingType?.draft) });
  },
  return_statement: returnStatement,
  foreach_statement(node, file) {
    const [items, item] = node.children;
    file.bind((item?.type === 'pair' ? item.last : item)?.text, member(file.visit(items), ELEMENT));
    file.visit(node.field('body'));
  },
  catch_clause(node, file) {
    file.bind(node.field('name')?.text, file.visit(node.field('type')));
    file.visit(node.field('body'));
  },
};

import { type Parameter, returnLast, takeParameters } from '../../callables';
import { type Draft, instance, namespace } from '../../drafts';
import type { DefinitionParts, Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { Rule, Rules } from '../../language';
import { forTypes } from '../../rules';
import type { SyntaxNode } from '../../syntax';

const NESTING = new Set(['class', 'module']);

export function parametersIn(list: SyntaxNode | undefined): Parameter[] {
  return (list?.children ?? []).map((node) => ({
    name: (node.field('name') ?? node).text,
    initial: node.field('value'),
  }));
}

/** The dotted name of the classes and modules around a node. */
function nestingOf(node: SyntaxNode | undefined): string {
  if (!node) return '';
  const own = NESTING.has(node.type) && node.field('name')?.text.split('::').filter(Boolean);
  return [nestingOf(node.parent), ...(own || [])].filter(Boolean).join('.');
}

/** A constant is found by its lexical nesting, and as a member of the module that holds it. */
export function defineConstant(holder: string, parts: DefinitionParts, file: Extraction): Declared {
  const declared = file.define({ ...parts, unbound: true, receiver: holder ? namespace(holder) : undefined });
  declared.definition.namespace = holder;
  return declared;
}

export function constantAssignment(node: SyntaxNode, name: SyntaxNode, value: Draft, file: Extraction): void {
  defineConstant(nestingOf(node), { kind: 'constant', name, range: node, value }, file);
}

const type: Rule = (node, file) => {
  const path = node.field('name');
  const name = path?.field('name') ?? path;
  if (!path || !name) return;
  const body = node.field('body');
  const readBody = (): void => {
    file.enterNamespace(path.text.split('::').filter(Boolean).join('.'));
    file.visitChildren(body);
  };
  // Every file of a gem reopens its module only to nest in it. Those are no definitions of the module.
  if (node.type === 'module' && body?.children.every(({ type }) => NESTING.has(type)))
    return file.scoped(readBody);

  const bases = node.field('superclass') ? [instance(file.visit(node.field('superclass')?.first))] : [];
  const holder = nestingOf(node).replace(/\.?[^.]*$/, '');
  const head = (node.field('superclass') ?? path).end;
  const declared = defineConstant(
    holder,
    { kind: 'class', name, range: node, body: head, bases, partial: true },
    file,
  );
  // Whatever includes a concern is extended with this module.
  const concern = name.text === 'ClassMethods' ? file.enclosingType : undefined;
  if (concern) concern.bases = [...(concern.bases ?? []), instance(declared.draft)];
  file.inside(declared, readBody);
};

const method: Rule = (node, file) => {
  const name = node.field('name');
  if (!name) return;
  const isMember = file.enclosingType !== undefined;
  const kind = isMember && name.text.startsWith('test_') ? 'test' : isMember ? 'method' : 'function';
  // A method that is given to one object is not a function of the whole program.
  const unbound = node.type === 'singleton_method' || node.parent?.parent?.type === 'singleton_class';
  const declared = file.define({
    kind,
    name,
    range: node,
    body: (node.field('parameters') ?? name).end,
    unbound,
  });
  if (isMember && /^(setup|teardown)$/.test(name.text)) declared.role = 'setup';
  declared.isStatic = unbound;
  // Rails hands a helper's methods to every view.
  if (file.enclosingType?.definition.name.endsWith('Helper')) file.export(name.text, declared.draft);
  file.inside(declared, () => {
    takeParameters(declared, parametersIn(node.field('parameters')), file);
    const body = node.field('body');
    returnLast(body?.type === 'body_statement' ? body.children : body && [body], file);
  });
};

export const declarationRules: Rules = {
  ...forTypes('class module', type),
  ...forTypes('method singleton_method', method),
  singleton_class: (node, file) => file.visitChildren(node.field('body')),
  return: (node, file) => file.returns(node.first?.first),
};

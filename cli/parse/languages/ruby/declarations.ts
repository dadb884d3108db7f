import { type Parameter, returnLast, takeParameters } from '../../callables';
import { type Draft, instance, namespace } from '../../drafts';
import type { DefinitionParts, Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { Rule, Rules } from '../../language';
import { forTypes } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { symbolsIn } from './symbols';

const CLASS_MAKERS = /^(::)?((Struct|Class|Module)\.new|Data\.define)$/;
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
function defineConstant(holder: string, parts: DefinitionParts, file: Extraction): Declared {
  const declared = file.define({ ...parts, unbound: true, receiver: holder ? namespace(holder) : undefined });
  declared.definition.namespace = holder;
  return declared;
}

export function constantAssignment(node: SyntaxNode, name: SyntaxNode, value: Draft, file: Extraction): void {
  defineConstant(nestingOf(node), { kind: 'constant', name, range: node, value }, file);
}

/** Reads `Parcel = Struct.new(:kilos) do … end` and its kin as the class that it is. Returns whether it is one. */
export function readMadeClass(node: SyntaxNode, file: Extraction): boolean {
  const [name, call] = [node.field('left'), node.field('right')];
  const maker = `${call?.field('receiver')?.text}.${call?.field('method')?.text}`;
  if (name?.type !== 'constant' || !call || !CLASS_MAKERS.test(maker)) return false;
  const args = call.field('arguments')?.children ?? [];
  const bases = maker.endsWith('Class.new') ? args.map((base) => instance(file.visit(base))) : [];
  const declared = defineConstant(
    nestingOf(node),
    { kind: 'class', name, range: node, bases, partial: true },
    file,
  );
  file.inside(declared, () => {
    for (const field of symbolsIn(args)) file.define({ kind: 'method', name: field, range: field });
    file.visitChildren(call.field('block')?.field('body'));
  });
  return true;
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
  declared.isStatic = unbound || node.parent?.parent?.parent?.field('method')?.text === 'class_methods';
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

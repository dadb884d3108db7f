import { ELEMENT } from '../../../../worker/core/facts';
import { type Draft, either, instance, member, resultOf, typeVariable } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { block, forTypes, ignored } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { annotatedMark } from './definitions';
import { lastName, typeOf } from './types';

const LEAVES = /^(return|raise|continue|break)_statement$/;

/** Gives each name in the target of an assignment, a `for` or a `with` its part of `value`. */
function assignTo(target: SyntaxNode | undefined, value: Draft, file: Extraction): void {
  if (target?.type === 'identifier') file.assign(target.text, value, true);
  else if (target?.type === 'as_pattern_target') assignTo(target.first, value, file);
  else if (target && /pattern|tuple|list/.test(target.type)) {
    for (const [at, part] of target.children.entries()) assignTo(part, member(value, String(at)), file);
  } else file.written(target);
}

/** The value of an assignment, which may declare a type parameter. */
function assigned(node: SyntaxNode, file: Extraction): Draft {
  const right = node.field('right');
  const type = typeOf(node.field('type'), file);
  if (lastName(node.field('type')?.first) === 'TypeAlias') return typeOf(right, file);
  const value = file.visit(right, type);
  if (lastName(right?.field('function')) !== 'TypeVar') return type ?? value;
  const bound = right
    ?.field('arguments')
    ?.children.find((argument) => argument.field('name')?.text === 'bound');
  return typeVariable(node.field('left')?.text ?? '', typeOf(bound?.field('value'), file));
}

function assignField(node: SyntaxNode, left: SyntaxNode, value: Draft, file: Extraction): void {
  const name = left.field('attribute');
  const parent = left.field('object')?.text === 'self' ? file.enclosingType : undefined;
  const known = parent && name && file.memberOf(parent, name.text);
  if (known?.definition.kind === 'field') known.value ??= value;
  if (parent && name && !known)
    file.define({ kind: 'field', name, range: node, parent, value, fallback: !node.field('type') });
  file.written(left);
}

const assignment: Rule = (node, file) => {
  const left = node.field('left');
  if (left?.type === 'identifier' && !file.inFunction) {
    // The value is read before the name is bound, as in `app = wrap(app)`.
    const declared = file.define({
      kind: file.inType ? 'field' : 'constant',
      name: left,
      range: node,
      body: node.field('right') ?? node.end,
      unbound: true,
    });
    file.inside(declared, () => {
      declared.value = assigned(node, file);
    });
    if (!file.inType) file.declare(left.text, declared.draft);
    return declared.value;
  }
  const value = assigned(node, file);
  if (left?.type === 'attribute') assignField(node, left, value, file);
  else if (left?.type === 'identifier' && !node.field('type') && file.isBound(annotatedMark(left.text))) {
    file.assign(left.text, either([file.lookup(annotatedMark(left.text)), value]), true);
  } else assignTo(left, value, file);
  if (left?.type === 'identifier' && node.field('type')) file.assign(annotatedMark(left.text), value, true);
  return value;
};

/** Binds the variables that `condition` tests with `isinstance`, as they are when it has come out as `holds`. */
function narrow(condition: SyntaxNode | undefined, file: Extraction, holds = true): void {
  if (condition?.type === 'not_operator') narrow(condition.first, file, !holds);
  if (condition?.type === 'boolean_operator' && condition.has(holds ? 'and' : 'or')) {
    for (const side of [condition.first, condition.last])
      if (side?.type !== 'boolean_operator') narrow(side, file, holds);
  }
  const [subject, type] = condition?.field('arguments')?.children ?? [];
  if (
    holds &&
    condition?.field('function')?.text === 'isinstance' &&
    subject?.type === 'identifier' &&
    type
  ) {
    file.bind(subject.text, typeOf(type, file));
  }
}

/** At the top of a file or a class a branch has no scope, so that what it defines is a member. */
function branch(file: Extraction, read: () => void): void {
  if (file.inFunction) file.branch(read);
  else read();
}

const conditional: Rule = (node, file) => {
  const [condition, consequence] = [node.field('condition'), node.field('consequence')];
  file.visit(condition);
  branch(file, () => {
    if (file.inFunction) narrow(condition, file);
    file.visitChildren(consequence);
  });
  file.visitAll(node.fields('alternative'));
  if (file.inFunction && LEAVES.test(consequence?.last?.type ?? '')) narrow(condition, file, false);
};

function importedNames(statement: SyntaxNode): { name: string; alias?: string }[] {
  return statement
    .fields('name')
    .map((item) => ({ name: (item.field('name') ?? item).text, alias: item.field('alias')?.text }));
}

export const statementRules: Rules = {
  assignment,
  augmented_assignment(node, file) {
    file.written(node.field('left'));
    file.visit(node.field('right'));
  },
  named_expression(node, file) {
    const value = file.visit(node.field('value'));
    assignTo(node.field('name'), value, file);
    return value;
  },
  block: (node, file) => branch(file, () => file.visitChildren(node)),
  ...forTypes('if_statement elif_clause', conditional),
  assert_statement(node, file) {
    file.visitChildren(node);
    if (file.inFunction) narrow(node.first, file);
  },
  ...forTypes('for_statement for_in_clause', (node, file) => {
    assignTo(node.field('left'), member(file.visit(node.field('right')), ELEMENT), file);
    file.visitAll([...node.fields('body'), ...node.fields('alternative')]);
  }),
  as_pattern(node, file) {
    const value = file.visit(node.first);
    const isCaught = node.parent?.type === 'except_clause';
    const entered = resultOf(
      member(value, node.parent?.parent?.parent?.has('async') ? '__aenter__' : '__enter__'),
    );
    assignTo(node.field('alias'), isCaught ? instance(value) : entered, file);
  },
  case_clause: block,
  ...forTypes('global_statement nonlocal_statement future_import_statement', ignored),
  import_statement(node, file) {
    for (const { name, alias } of importedNames(node)) {
      const module = file.import(name, '*', node);
      // `import a.b` binds `a`.
      const [root = name] = name.split('.');
      file.declare(alias ?? root, alias || root === name ? module : file.import(root, '*', node));
    }
  },
  import_from_statement(node, file) {
    const from = node.field('module_name')?.text ?? '';
    if (node.child('wildcard_import')) {
      file.open(file.import(from, '*', node));
      file.reexport(file.import(from, '*', node));
    }
    for (const { name, alias } of importedNames(node))
      file.declare(alias ?? name, file.import(from, name, node));
  },
};

import { ELEMENT, WHOLE_MODULE } from '../../../../worker/core/facts';
import { type Draft, either, instance, isKind, member, selfType, THIS_FILE } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import { block, forTypes } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { defineClass } from './classes';
import { required } from './expressions';
import { readFunction } from './functions';
import { FUNCTION_VALUES, unwrapped, withExport } from './names';
import { narrow, narrowed } from './narrowing';
import { destructure } from './patterns';

const EXPORTS = /^(?:module\.)?exports$/;
const LEAVES = /^(return|throw|continue|break)_statement$/;

/** Marks a variable whose declared type outlasts assignments. */
function typedMark(name: string): string {
  return `${name}:`;
}

function isRequire(node: SyntaxNode | undefined): boolean {
  return required(node?.type === 'member_expression' ? node.field('object') : node) !== undefined;
}

const declarator: Rule = (node, file) => {
  const name = node.field('name');
  const initial = node.field('value');
  const inner = unwrapped(initial);
  const statement = node.parent ?? node;
  const range = withExport(statement);
  const isShared =
    !file.inFunction && (range.parent?.type === 'program' || file.owner?.definition.kind === 'module');
  if (name?.type === 'identifier' && inner?.type === 'class')
    return void defineClass(inner, file, name, range);
  if (name?.type === 'identifier' && inner && FUNCTION_VALUES.has(inner.type)) {
    const declared = file.define({ kind: 'function', name, range, body: inner.field('body') });
    const cast = initial?.type === 'as_expression' ? initial.last : undefined;
    return void readFunction(inner, file, declared, { expected: file.visit(node.field('type') ?? cast) });
  }
  if (isRequire(initial))
    return destructure(name, file.visit(initial), file, (part, value) => file.declare(part.text, value));
  if (name?.type === 'identifier' && isShared) {
    const declared = file.define({ kind: 'constant', name, range, body: initial ?? node.end });
    return void file.inside(declared, () => {
      const type = file.visit(node.field('type'));
      const value = file.visit(initial, type);
      declared.value = type ?? value;
      // In `var app = module.exports = {}` the module is that constant.
      if (initial?.type === 'assignment_expression' && EXPORTS.test(initial.field('left')?.text ?? '')) {
        file.export(WHOLE_MODULE, declared.draft);
      }
    });
  }
  const type = file.visit(node.field('type'));
  const value = file.visit(initial, type);
  destructure(name, type ?? value, file, (part, content) => {
    if (isShared) file.define({ kind: 'constant', name: part, range, value: content });
    else file.bind(part.text, content, 'hoisted');
    if (type) file.bind(typedMark(part.text), type);
  });
};

/** What `owner.name = …` adds a member to: a prototype's function, or a named object. */
function receiverOf(owner: SyntaxNode, file: Extraction): Draft {
  const named = owner.field('property')?.text === 'prototype' ? owner.field('object') : owner;
  return named?.type === 'identifier' ? file.lookup(named.text) : undefined;
}

function assignMember(node: SyntaxNode, left: SyntaxNode, right: SyntaxNode, file: Extraction): Draft {
  const [owner, name] = [left.field('object'), left.field('property')];
  if (!owner || !name) return file.visit(right);
  const isWhole = left.text === 'module.exports';
  const isExport = isWhole || EXPORTS.test(owner.text);
  const receiver = isExport || file.inFunction ? undefined : receiverOf(owner, file);
  let value: Draft;
  if (FUNCTION_VALUES.has(right.type) && (isExport || receiver)) {
    const token = (isWhole && right.field('name')) || name;
    const declared = file.define({
      kind: receiver ? 'method' : 'function',
      name: token,
      range: node,
      body: right.field('body'),
      receiver,
      unbound: true,
    });
    const self = owner.type === 'identifier' ? receiver : receiver && selfType(instance(receiver));
    readFunction(right, file, declared, { self: self ?? THIS_FILE });
    value = declared.draft;
  } else {
    const target = isExport ? undefined : file.written(left);
    value = file.visit(right, target);
    if (name.text === 'prototype') file.conform(instance(receiver), prototypeBase(right, file), node);
    else if (receiver && isKind(value, 'definition'))
      file.define({ kind: 'constant', name, range: node, receiver, value });
    else if (owner.type === 'this') assignOwnField(node, name, value, file);
  }
  if (isExport) file.export(isWhole ? WHOLE_MODULE : name.text, value);
  return value;
}

/** The base in `A.prototype = Object.create(B.prototype)`. */
function prototypeBase(value: SyntaxNode, file: Extraction): Draft {
  const base =
    value.field('function')?.text === 'Object.create' ? value.field('arguments')?.first : undefined;
  return base && instance(receiverOf(base, file));
}

/** In JavaScript a constructor declares a field by assigning it. */
function assignOwnField(range: SyntaxNode, name: SyntaxNode, value: Draft, file: Extraction): void {
  const { owner, enclosingType } = file;
  if (owner?.definition.kind === 'function' && /^[A-Z]/.test(owner.definition.name)) {
    if (!file.memberOf(owner, name.text))
      file.define({ kind: 'field', name, range, value, receiver: owner.draft });
  } else if (enclosingType) {
    const field = file.memberOf(enclosingType, name.text);
    if (field?.definition.kind === 'field') field.value ??= value;
    else if (!field && owner?.role === 'constructor' && file.language === 'javascript') {
      file.define({ kind: 'field', name, range, value, parent: enclosingType });
    }
  }
}

const assignment: Rule = (node, file) => {
  const [left, right] = [node.field('left'), node.field('right')];
  if (!left || !right) return undefined;
  if (left.type === 'member_expression' && node.type === 'assignment_expression')
    return assignMember(node, left, right, file);
  if (left.text === 'exports') return file.visit(right);
  const target = file.written(left);
  const value = file.visit(right, target);
  if (left.type === 'identifier' && /^(\|\||\?\?|)=$/.test(node.field('operator')?.type ?? '=')) {
    file.assign(left.text, file.isBound(typedMark(left.text)) ? target : value);
  }
  return node.type === 'assignment_expression' ? value : either([target, value]);
};

export const statementRules: Rules = {
  variable_declarator: declarator,
  ...forTypes('assignment_expression augmented_assignment_expression', assignment),
  update_expression: (node, file) => void file.written(node.field('argument')),
  ...forTypes('statement_block for_statement switch_body', block),
  for_in_statement(node, file) {
    const items = file.visit(node.field('right'));
    file.scoped(() => {
      destructure(
        node.field('left'),
        node.field('operator')?.type === 'of' ? member(items, ELEMENT) : undefined,
        file,
      );
      file.visit(node.field('body'));
    });
  },
  catch_clause(node, file) {
    file.scoped(() => {
      destructure(node.field('parameter'), undefined, file);
      file.visit(node.field('body'));
    });
  },
  if_statement(node, file) {
    const [condition, consequence] = [node.field('condition'), node.field('consequence')];
    file.visit(condition);
    narrowed(condition, file, () => file.visit(consequence));
    file.scoped(() => file.visit(node.field('alternative')));
    const last = consequence?.type === 'statement_block' ? consequence.last : consequence;
    if (LEAVES.test(last?.type ?? '')) narrow(condition, file, false);
  },
};

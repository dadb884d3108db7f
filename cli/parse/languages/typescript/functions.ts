import { bindExpected, type ParameterRule } from '../../callables';
import { builtin, type Draft, functionOf, resultOf } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { Rule, Rules } from '../../language';
import { forTypes, returnStatement } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { withExport } from './names';
import { destructure } from './patterns';

interface Context {
  /** The function type that it is written for. */
  expected?: Draft;
  /** What `this` is, unless it is an arrow function. */
  self?: Draft;
}

export function typeParameters(node: SyntaxNode, file: Extraction, isOwn = true): void {
  for (const parameter of node.field('type_parameters')?.children ?? []) {
    const name = parameter.field('name')?.text ?? '';
    const bound = file.visit(parameter.field('constraint'));
    if (isOwn) file.typeParameter(name, bound);
    else file.declare(name, bound);
  }
}

function parameter(node: SyntaxNode, file: Extraction, given: Draft): Draft {
  const pattern = node.field('pattern') ?? node;
  file.visitAll(node.fields('decorator'));
  const type = file.visit(node.field('type'));
  const fallback = node.field('pattern') && file.visit(node.field('value'), type);
  const value = node.field('type') ? type : (given ?? fallback);
  destructure(pattern, value, file);
  const parent = file.enclosingType;
  if (parent && (node.child('accessibility_modifier') || node.has('readonly'))) {
    file.define({ kind: 'field', name: pattern, range: node, parent, value });
  }
  return value;
}

/** Reads a function of any form, as the body of `declared` if it has a definition. */
export function readFunction(
  node: SyntaxNode,
  file: Extraction,
  declared?: Declared,
  { expected, self }: Context = {},
): { result: Draft; parameters: Draft[] } {
  let parameters: Draft[] = [];
  let result = file.inside(declared, () => {
    if (node.type !== 'arrow_function') file.bind('this', self);
    if (node.type === 'function_expression') file.declare(node.field('name')?.text, declared?.draft);
    typeParameters(node, file, declared !== undefined);
    const nodes = node.field('parameters')?.children ?? node.fields('parameter');
    const rules = nodes.map(
      (each): ParameterRule =>
        (given) =>
          parameter(each, file, given),
    );
    // A parameter named `this` takes no argument.
    if (nodes[0]?.field('pattern')?.type === 'this') rules.shift()?.(undefined);
    parameters = bindExpected(rules, expected, file);
    file.returnType(file.visit(node.field('return_type') ?? node.field('type')));
    const body = node.field('body');
    if (body?.type === 'statement_block') file.visitChildren(body);
    else if (body) file.returns(body);
  });
  if (!node.field('return_type')) {
    if (result && node.has('async')) result = builtin('Promise', result);
    if (declared && expected) result = resultOf(expected);
  }
  if (declared)
    Object.assign(declared, { value: result, parameters: parameters.some(Boolean) ? parameters : undefined });
  return { result, parameters };
}

const declaration: Rule = (node, file) => {
  const name = node.field('name');
  const body = node.field('body');
  if (!name) return undefined;
  const declared = file.define({
    kind: 'function',
    name,
    range: withExport(node),
    body: body ?? node.end,
    fallback: !body,
  });
  // A capital marks a constructor, whose `this` is one of its own.
  readFunction(node, file, declared, { self: /^[A-Z]/.test(name.text) ? file.thisOf(declared) : undefined });
  return declared.draft;
};

export const functionRules: Rules = {
  ...forTypes('function_declaration generator_function_declaration function_signature', declaration),
  ...forTypes('arrow_function function_expression generator_function', (node, file, expected) =>
    functionOf(readFunction(node, file, undefined, { expected }).result),
  ),
  return_statement: returnStatement,
};

import type { SourceText, SyntaxNode } from '../../syntax';
import { typesIn } from './calls';

/** Where a file gives a name its value. A parameter has no `value`. */
export interface Binding {
  name: SyntaxNode;
  value?: SyntaxNode;
  /** The declaration or the parameter. */
  node: SyntaxNode;
  /** The function, block or file in which it holds. */
  scope: SyntaxNode;
}

const ASSIGNMENTS = new Set([
  ...'variable_declarator assignment assignment_expression short_var_declaration var_spec const_spec'.split(
    ' ',
  ),
  ...'assignment_statement public_field_definition field_definition property_declaration'.split(' '),
  ...'let_declaration const_item const_element'.split(' '),
]);
const PARAMETER_LISTS = typesIn(
  'formal_parameters parameters parameter_list method_parameters block_parameters',
  'lambda_parameters function_value_parameters',
);
const SCOPES =
  /^(?!.*call|method_invocation).*(function|method|lambda|func_literal|class_body|class_definition|declaration_list|statement_block|do_block)/;
const NAMES = /^(\w*identifier|constant|variable_name|name)$/;
const BOXES = typesIn('expression_list variable_declaration pattern');

function scopeOf(node: SyntaxNode): SyntaxNode {
  let scope = node.parent ?? node;
  // In Go a bare block is a scope too. Python's `block` has no braces, and is none.
  const isBraced = ({ type, source, start }: SyntaxNode): boolean =>
    type === 'block' && source.text[start] === '{';
  while (scope.parent && !SCOPES.test(scope.type) && !isBraced(scope)) scope = scope.parent;
  return scope;
}

function inner(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node && BOXES.has(node.type) ? node.first : node;
}

function bindingsAt(node: SyntaxNode): Binding[] {
  if (PARAMETER_LISTS.has(node.type)) {
    return node.children.flatMap((parameter) => {
      const name = parameter.field('name') ?? parameter.field('pattern') ?? parameter.first ?? parameter;
      const names = name.type === 'object_pattern' ? name.children : [name];
      return names.map((each) => ({ name: each, node: parameter, scope: node.parent ?? node }));
    });
  }
  if (node.fieldName === 'parameter' && node.parent) return [{ name: node, node, scope: node.parent }];
  if (!ASSIGNMENTS.has(node.type)) return [];
  const name = inner(
    node.field('name') ?? node.field('left') ?? node.child('variable_declaration') ?? node.first,
  );
  const value = inner(node.field('value') ?? node.field('right') ?? node.last);
  if (!name || !value || value.start <= name.start || value.fieldName === 'type') return [];
  const isField = /^(this\.|self\.|\$this->)\w+$/.test(name.text);
  if (!isField && !NAMES.test(name.type)) return [];
  let scope = scopeOf(node);
  while (isField && scope.parent && !/^class/.test(scope.type)) scope = scope.parent;
  return [{ name, value, node, scope }];
}

function plainName(text: string): string {
  return text.replace(/^(this\.|self(\.|::)|static::|\$this->)/, '');
}

function bindingsIn(root: SyntaxNode): Map<string, Binding[]> {
  const byName = new Map<string, Binding[]>();
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    for (const binding of bindingsAt(node)) {
      const name = plainName(binding.name.text);
      const namesakes = byName.get(name);
      if (namesakes) namesakes.push(binding);
      else byName.set(name, [binding]);
    }
    for (const child of node.children)
      if (child.children.length > 0 || child.fieldName === 'parameter') pending.push(child);
  }
  return byName;
}

const known = new WeakMap<SourceText, WeakMap<SyntaxNode, Map<string, Binding[]>>>();

/** The declaration in the same file that a name, or a field of `this`, goes back to. It is by syntax alone. */
export function bindingOf(use: SyntaxNode | undefined): Binding | undefined {
  if (!use || use.end - use.start > 100 || !/^[\w$]+$/.test(plainName(use.text))) return undefined;
  let root = use;
  while (root.parent) root = root.parent;
  const trees = known.get(use.source) ?? new WeakMap();
  const byName: Map<string, Binding[]> = trees.get(root) ?? bindingsIn(root);
  known.set(use.source, trees.set(root, byName));
  let best: Binding | undefined;
  // The innermost scope wins, and in it the last binding before the use.
  const rank = ({ node }: Binding): number => (node.end <= use.start ? node.end : -node.end);
  for (const binding of byName.get(plainName(use.text)) ?? []) {
    const { scope, value } = binding;
    const isOwnValue = value !== undefined && value.start <= use.start && use.end <= value.end;
    if (isOwnValue || use.start < scope.start || use.end > scope.end) continue;
    if (!best || scope.start > best.scope.start || (scope === best.scope && rank(binding) > rank(best)))
      best = binding;
  }
  return best;
}

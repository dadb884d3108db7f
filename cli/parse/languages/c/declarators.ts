import type { Parameter } from '../../callables';
import { builtin, type Draft, member, namespace } from '../../drafts';
import type { Extraction } from '../../extraction';
import { dottedType } from '../../rules';
import type { SyntaxNode } from '../../syntax';

/** What a declarator says, less its stars and brackets: a pointer, an array and its element have one type here. */
export interface Declarator {
  name?: SyntaxNode;
  /** The scopes before the name, as in `Shop::Cart::add`. */
  scopes: SyntaxNode[];
  /** Set for a function, but not for a pointer to one. */
  parameters?: SyntaxNode;
  isFunctionPointer?: boolean;
  /** It declares a pointer, a reference or an array. */
  indirection?: 'pointer' | 'reference';
  initial?: SyntaxNode;
}

const NAMES = /^(\w*identifier|operator_name|destructor_name|primitive_type)$/;

/** Splits `a::b<T>::name` into its scopes and its last token. */
export function pathOf(node: SyntaxNode | undefined): { scopes: SyntaxNode[]; name?: SyntaxNode } {
  if (node?.type.startsWith('template_')) return pathOf(node.field('name'));
  if (node?.type !== 'qualified_identifier')
    return { scopes: [], name: node && NAMES.test(node.type) ? node : undefined };
  const { scopes, name } = pathOf(node.field('name'));
  const scope = pathOf(node.field('scope')).name;
  return { scopes: scope ? [scope, ...scopes] : scopes, name };
}

/** What a name stands for, with any scopes before it. */
export function valueOfPath(node: SyntaxNode, file: Extraction, isType: boolean): Draft {
  const { scopes, name } = pathOf(node);
  if (!name) return undefined;
  const unscoped = (): Draft =>
    node.text.startsWith('::') ? namespace(name.text) : file.lookup(name.text, isType);
  return file.mention(
    name,
    scopes.length > 0 ? member(dottedType(scopes, file), name.text) : unscoped(),
    isType ? 'type' : 'read',
  );
}

/** The one name in the brackets of a macro, as in `LOCAL(flush)`. */
function wrappedName(list: SyntaxNode | undefined): SyntaxNode | undefined {
  const only = list?.children.length === 1 ? list.first : undefined;
  return only && /^[A-Za-z_]\w*$/.test(only.text) ? only : undefined;
}

/** A pointer has the type of what it points to, but overloads tell a C string from a character. */
export function isCString(type: SyntaxNode | undefined, { indirection }: Declarator): boolean {
  return type?.text === 'char' && indirection === 'pointer';
}

export const C_STRING = builtin('chars');

export function readDeclarator(node: SyntaxNode | undefined): Declarator {
  if (!node?.type.endsWith('_declarator')) return pathOf(node);
  const innerNode =
    node.field('declarator') ??
    node.children.findLast(({ type }) => /declarator$|identifier$|_name$/.test(type));
  const inner = readDeclarator(innerNode);
  if (node.type === 'init_declarator') return { ...inner, initial: node.field('value') };
  if (/^(abstract_)?(pointer|array)_/.test(node.type)) return { ...inner, indirection: 'pointer' };
  if (node.type.endsWith('reference_declarator')) return { indirection: 'reference', ...inner };
  if (node.type !== 'function_declarator') return inner;
  if (inner.parameters) {
    // No function returns a function, so the first list belongs to a macro around the name.
    const wrapped = innerNode?.type === 'function_declarator' && wrappedName(inner.parameters);
    return wrapped ? { scopes: [], name: wrapped, parameters: node.field('parameters') } : inner;
  }
  const isPointer =
    innerNode?.type === 'parenthesized_declarator' && innerNode.first?.type === 'pointer_declarator';
  return isPointer
    ? { ...inner, isFunctionPointer: true }
    : { ...inner, parameters: node.field('parameters') };
}

export function parametersIn(list: SyntaxNode | undefined): Parameter[] {
  const parameters = (list?.children ?? [])
    .filter(({ text }) => text !== 'void')
    .map((node): Parameter => {
      const declarator = readDeclarator(node.field('declarator'));
      const { name, parameters: own, isFunctionPointer } = declarator;
      const value = isCString(node.field('type'), declarator) ? C_STRING : undefined;
      const type = own || isFunctionPointer || value ? undefined : node.field('type');
      return {
        name: name?.text,
        type,
        value,
        initial: node.field('default_value'),
        isVariadic: node.type.startsWith('variadic'),
      };
    });
  return list?.has('...') ? [...parameters, { isVariadic: true }] : parameters;
}

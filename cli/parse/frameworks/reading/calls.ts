import { type Draft, member } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';

/** A call, a construction or an annotation, in a form that all languages share. */
export interface CallParts {
  node: SyntaxNode;
  /** The last name of the callee. */
  name: string;
  nameNode: SyntaxNode;
  receiver?: SyntaxNode;
  /** Without the keyword arguments. */
  args: SyntaxNode[];
  keywords: Map<string, SyntaxNode>;
}

/** Types of node, which are given with spaces between. */
export function typesIn(...lists: string[]): Set<string> {
  return new Set(lists.flatMap((list) => list.split(' ')));
}

/** The types of node that `callOf` reads, apart from annotations. */
export const CALLS =
  'call call_expression new_expression method_invocation invocation_expression object_creation_expression ' +
  'function_call_expression member_call_expression scoped_call_expression';
const READ = new Set(`${CALLS} annotation marker_annotation attribute constructor_invocation`.split(' '));
const LISTS = typesIn(
  'arguments argument_list annotation_argument_list attribute_argument_list value_arguments',
);
const PAIRS = typesIn('pair keyword_argument element_value_pair keyed_element array_element_initializer');
const BOXES = typesIn('argument attribute_argument value_argument literal_element array_element_initializer');
const SEE_THROUGH = typesIn(
  'parenthesized_expression await_expression await non_null_expression as_expression',
  'satisfies_expression',
);
const MEMBERS = typesIn(
  'member_expression attribute selector_expression member_access_expression field_access',
  'navigation_expression field_expression scoped_identifier qualified_name',
);
const LISTED = typesIn(
  'array list tuple set element_value_array_initializer array_creation_expression symbol_array',
  'string_array collection_literal',
);
const LAMBDAS = typesIn(
  'arrow_function function_expression func_literal lambda lambda_expression lambda_literal',
  'anonymous_function do_block',
);
const DOTTED = /^[\p{L}_$][\p{L}\d_$]*(?:(?:[?!]?\.|::|->)[\p{L}_$][\p{L}\d_$]*)*$/u;

export function isLambda(node: SyntaxNode | undefined): boolean {
  return node !== undefined && LAMBDAS.has(node.type);
}

/** A node without the parentheses, casts and `await` around it. */
export function bare(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node && SEE_THROUGH.has(node.type) ? bare(node.first) : node;
}

/** The two sides of `owner.name`. */
export function memberParts(node: SyntaxNode | undefined): [owner: SyntaxNode, name: SyntaxNode] | undefined {
  if (!node?.first || !node.last || node.first === node.last || !MEMBERS.has(node.type)) return undefined;
  return [node.first, node.last.type === 'navigation_suffix' ? (node.last.last ?? node.last) : node.last];
}

/** A name, a symbol or a plain string, without its quotes or colon. */
export function wordOf(node: SyntaxNode | undefined): string {
  return node?.text.replace(/^[:'"`]+|[:'"`]+$/g, '') ?? '';
}

function unboxed(node: SyntaxNode): SyntaxNode {
  return BOXES.has(node.type) && node.last ? node.last : node;
}

function entryOf(node: SyntaxNode): [string, SyntaxNode] | undefined {
  if (node.type === 'shorthand_property_identifier') return [node.text, node];
  if (!PAIRS.has(node.type) && !BOXES.has(node.type)) return undefined;
  const { first, last } = node;
  return first && last && first !== last ? [wordOf(first), unboxed(last)] : undefined;
}

/** The entries of an object, a hash or a dictionary. */
export function entriesOf(node: SyntaxNode | undefined): Map<string, SyntaxNode> {
  return new Map(
    bare(node)
      ?.children.map(entryOf)
      .filter((entry) => entry !== undefined),
  );
}

/** The items of a list. Any other value is a list of one. */
export function itemsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node) return [];
  return LISTED.has(node.type) ? node.children.map(unboxed) : [node];
}

function readCall(node: SyntaxNode): CallParts | undefined {
  const callee = bare(node.field('method') ?? node.field('name') ?? node.field('function') ?? node.first);
  const [owner, last = callee] = memberParts(callee) ?? [];
  const nameNode = last?.type === 'generic_name' ? last.first : last;
  if (!nameNode) return undefined;
  const receiver = owner ?? node.field('receiver') ?? node.field('object') ?? node.field('scope');
  const list = (node.child('call_suffix') ?? node).children.find(({ type }) => LISTS.has(type));
  const call: CallParts = { node, name: nameNode.text, nameNode, receiver, args: [], keywords: new Map() };
  for (const argument of list?.children ?? []) {
    const entry = entryOf(argument);
    if (entry) call.keywords.set(...entry);
    else call.args.push(unboxed(argument));
  }
  return call;
}

/** Several frameworks ask about the same node in turn. */
let latest: CallParts | undefined;

export function callOf(written: SyntaxNode | undefined): CallParts | undefined {
  const node = bare(written);
  if (!node || !READ.has(node.type)) return undefined;
  // In Python an `attribute` is a member, and in C# and PHP an annotation.
  if (node.type === 'attribute' && node.field('object')) return undefined;
  if (latest?.node !== node) latest = readCall(node);
  return latest;
}

/** The value of a dotted name, as seen from the code being read. It records no use. */
export function draftOf(node: SyntaxNode | undefined, file: Extraction): Draft {
  const text = bare(node)?.text ?? '';
  if (text.length > 200 || !DOTTED.test(text)) return undefined;
  const [head = '', ...rest] = text.split(/[?!]?\.|::|->/);
  return rest.reduce(member, file.lookup(head));
}

/** What a call calls, as `draftOf` gives it. */
export function calleeOf({ receiver, nameNode }: CallParts, file: Extraction): Draft {
  return receiver ? member(draftOf(receiver, file), nameNode.text) : draftOf(nameNode, file);
}

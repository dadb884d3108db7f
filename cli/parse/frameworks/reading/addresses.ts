import { type AddressKind, HOLE } from '../../../../worker/core/address-facts';
import { NONE } from '../../../../worker/core/facts';
import type { Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { SyntaxNode } from '../../syntax';
import { bindingOf } from './bindings';
import { bare, type CallParts, draftOf, isLambda } from './calls';
import { type DraftText, sketchOf, textOf } from './texts';

// Jobs, events, templates, tags and filters are reached by a name.

/** Any other string is data, and stays on the machine. */
const NAME = /^[\w$@][\w$@:./-]{0,99}$/;

/** The name that an expression gives, if it is a plain one or a constant from another file. */
export function nameOf(node: SyntaxNode | undefined, file: Extraction): DraftText | undefined {
  const text = textOf(node, file);
  const [only] = text;
  if (text.length !== 1 || only === HOLE) return undefined;
  if (typeof only !== 'string')
    return /[A-Z]/.test(node?.text ?? '') && !node?.text.includes('(') ? text : undefined;
  if (!NAME.test(only)) return undefined;
  // Other files know the name by this file's constant.
  const [holder, key = ''] = node?.field('object') ? [node.field('object'), node.last?.text] : [node];
  const constant = file.definitionAt(bindingOf(holder)?.name);
  if (constant) file.addresses.texts.push([constant.index, key, text]);
  return text;
}

export function useAddress(
  kind: AddressKind,
  name: DraftText | undefined,
  at: SyntaxNode,
  file: Extraction,
): void {
  if (name) file.addresses.uses.push({ kind, name, line: at.line, owner: file.owner?.index ?? NONE });
}

export function addAddress(
  kind: AddressKind,
  name: DraftText | undefined,
  declared: Declared | undefined,
  file: Extraction,
): void {
  if (name && declared)
    file.addresses.declared.push({ kind, name, line: declared.definition.line, definition: declared.index });
}

/** Gives an address to the handler that a call registers. One that is written in place becomes a function. */
export function addHandler(
  kind: AddressKind,
  name: DraftText | undefined,
  { node, nameNode, args }: CallParts,
  written: SyntaxNode | undefined,
  file: Extraction,
): void {
  const handlerNode = bare(written);
  if (!name || !handlerNode) return;
  if (isLambda(handlerNode) || handlerNode.type === 'block') {
    const shown = sketchOf(name).replace(HOLE, args[0]?.text.match(/\w+$/)?.[0] ?? '');
    const title = `on_${shown.replace(/\W+/g, '_')}`;
    const declared = file.define({ kind: 'function', name: nameNode, title, range: node, unbound: true });
    file.mention(nameNode, declared.draft);
    file.adopt(handlerNode, declared);
    addAddress(kind, name, declared, file);
    return;
  }
  const isBound = handlerNode.field('function')?.field('property')?.text === 'bind';
  const handler = draftOf(isBound ? handlerNode.field('function')?.field('object') : handlerNode, file);
  if (handler)
    file.addresses.declared.push({
      kind,
      name,
      line: node.line,
      definition: file.owner?.index ?? NONE,
      handler,
    });
}

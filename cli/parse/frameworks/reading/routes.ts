import { HOLE, type Mount, ROUTER } from '../../../../worker/core/address-facts';
import { NONE } from '../../../../worker/core/facts';
import { builtin, type Draft, THIS_FILE } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { SyntaxNode } from '../../syntax';
import { bare, type CallParts, callOf, draftOf, isLambda, itemsOf, wordOf } from './calls';
import { type DraftText, isString, sketchOf, textOf } from './texts';

export const VERB = /^(get|post|put|patch|delete|head|options)$/i;

export interface RouteParts {
  /** Without any, the route takes every method. */
  methods?: string[];
  path: DraftText;
  router?: Draft;
  alias?: string;
}

const claimed = new WeakSet<SyntaxNode>();

/** Marks a node as part of a declaration, so that no path in it counts as a URL. */
export function claim(node: SyntaxNode): void {
  claimed.add(node);
}

export function isClaimed(node: SyntaxNode): boolean {
  for (let outer: SyntaxNode | undefined = node; outer; outer = outer.parent) {
    if (claimed.has(outer)) return true;
    if (isLambda(outer)) return false;
  }
  return false;
}

/** The methods that a list such as `["GET"]` or `{RequestMethod.GET}` names. */
export function methodsIn(list: SyntaxNode | undefined): string[] | undefined {
  const named = itemsOf(list).map((item) => wordOf(item).replace(/^.*(\.|Method)/, ''));
  const methods = named.filter((name) => VERB.test(name));
  return methods.length > 0 ? methods : undefined;
}

/** A router that a test builds for itself is no part of the application. */
export function isInTest({ owner }: Extraction): boolean {
  return owner?.definition.kind === 'test' || owner?.definition.kind === 'suite' || owner?.role === 'setup';
}

function isThrowaway(file: Extraction): boolean {
  file.addresses.hasOwnRoutes ||= isInTest(file);
  return isInTest(file);
}

/** Gives a route to a definition, as a decorator does. */
export function addRoute(
  declared: Declared | undefined,
  { methods, path, router, alias, handler }: RouteParts & { handler?: Draft },
  at: SyntaxNode,
  file: Extraction,
): void {
  if (isThrowaway(file)) return;
  for (const method of methods ?? [undefined]) {
    file.addresses.declared.push({
      kind: 'route',
      name: path,
      method: method?.toUpperCase(),
      line: at.line,
      definition: declared?.index ?? NONE,
      router,
      handler,
      alias,
    });
  }
}

/** The function among wrappers such as `auth(catchErrors(list))`, or the call of one that makes a handler. */
function unwrapped(written: SyntaxNode | undefined): SyntaxNode | undefined {
  const call = callOf(written);
  if (!call) return bare(written);
  const inner = call.args.length === 1 || isLambda(call.args.at(-1)) ? call.args.at(-1) : undefined;
  if (call.name === 'bind' || call.name === 'as_view') return call.receiver;
  const isHandler =
    isLambda(inner) ||
    callOf(inner) ||
    /Handler|Controller|\./i.test(inner?.text ?? '') ||
    /wrap|async|catch|HandlerFunc|required|exempt/i.test(call.name);
  return inner && isHandler
    ? unwrapped(inner)
    : call.receiver
      ? (call.nameNode.parent ?? undefined)
      : call.nameNode;
}

/** Defines the route that a call declares. A handler that is written in place becomes its body. */
export function defineRoute(
  { node, nameNode, args }: Pick<CallParts, 'node' | 'nameNode' | 'args'>,
  parts: RouteParts & { handlerNode?: SyntaxNode; handler?: Draft },
  file: Extraction,
): Declared | undefined {
  claim(node);
  if (isThrowaway(file)) return undefined;
  const title = `${parts.methods?.join('|').toUpperCase() ?? 'ANY'} ${sketchOf(parts.path)}`;
  // In a chain of calls, the node starts where the chain does.
  const first = nameNode.line > node.line ? nameNode : node;
  const declared = file.define({
    kind: 'function',
    role: 'route',
    name: nameNode,
    title,
    range: node,
    first,
    unbound: true,
  });
  for (const argument of args) file.adopt(argument, declared);
  const written = unwrapped(parts.handlerNode);
  if (written && isLambda(written)) file.adopt(written, declared);
  addRoute(declared, { ...parts, handler: parts.handler ?? draftOf(written, file) }, nameNode, file);
  return declared;
}

/** Records a use of a route by its name, as in `reverse('story')`. */
export function useAlias(name: SyntaxNode | undefined, file: Extraction): void {
  if (!name || !isString(name) || !/^[\w.:-]+$/.test(wordOf(name))) return;
  const request = callOf(name.parent?.parent?.parent?.parent);
  const method = request && VERB.test(request.name) ? request.name.toUpperCase() : undefined;
  const use = { name: [wordOf(name)], line: name.line, owner: file.owner?.index ?? NONE, method };
  file.addresses.uses.push({ ...use, kind: 'route', isAlias: true, isMention: !method || undefined });
}

/** A router that only this file can name, by the node that makes it. */
export function localRouter(node: SyntaxNode): Draft {
  return builtin(`${ROUTER} ${node.start} ${node.end}`);
}

/** What other files know the code being read as: its definition, or the file. */
export function holderOf(file: Extraction): Draft {
  return file.owner?.draft ?? THIS_FILE;
}

/** The namespace that an expression names, with the sign that joins it to a route's name. */
export function namespaceOf(
  node: SyntaxNode | undefined,
  sign: string,
  file: Extraction,
): string | undefined {
  if (!node || node.type === 'none') return undefined;
  const name = sketchOf(textOf(node, file));
  return (/^[\w.:-]{1,100}$/.test(name) ? name : HOLE) + sign;
}

/** Mounts a router on another, or without `on` gives it a prefix of its own. */
export function mount(
  router: Draft,
  prefix: DraftText,
  on: Draft,
  file: Extraction,
  manner: Pick<Mount, 'replaces' | 'namespace'> = {},
): void {
  if (router && (on || prefix.length > 0 || manner.namespace) && !isInTest(file))
    file.addresses.mounts.push({ router, prefix, on, ...manner });
}

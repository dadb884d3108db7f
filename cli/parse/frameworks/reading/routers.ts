import type { Draft } from '../../drafts';
import type { Extraction } from '../../extraction';
import { required } from '../../languages/typescript/expressions';
import type { SyntaxNode } from '../../syntax';
import { bindingOf } from './bindings';
import { bare, type CallParts, calleeOf, callOf, draftOf, isLambda } from './calls';
import { claim, holderOf, isInTest, localRouter, mount } from './routes';
import { textOf } from './texts';

/** How a family of frameworks builds routers out of calls. Each pattern is tested on a call's last name. */
export interface Dialect {
  /** Makes a router. It is tested on the whole callee. */
  makers: RegExp;
  /** Gives a router below its receiver, at the path that is the first argument. */
  groups: RegExp;
  /** Gives back its receiver. */
  chains: RegExp;
  /** Takes a function whose parameter is a router below the receiver. */
  nests?: RegExp;
  /** Tested on the text of a parameter, to tell that it is a router. */
  parameters: RegExp;
}

function isMaker({ receiver, name }: CallParts, { makers }: Dialect): boolean {
  return makers.test(`${receiver?.text.slice(-40) ?? ''}.${name}`);
}

function isAtTop(node: SyntaxNode): boolean {
  return !node.parent || (!isLambda(node) && !/block$/.test(node.type) && isAtTop(node.parent));
}

/** The router that a call makes. Other files know it by the constant that holds it, if one does. */
function madeAt(node: SyntaxNode, file: Extraction): Draft {
  return file.owner?.definition.kind === 'constant' && isAtTop(node) ? file.owner.draft : localRouter(node);
}

/** Whether this file shows that an expression is a router. */
export function isRouter(node: SyntaxNode | undefined, dialect: Dialect, depth = 0): boolean {
  if (depth > 200) return false;
  if (node?.type === 'assignment_expression') return isRouter(node.last, dialect, depth + 1);
  const call = callOf(node);
  if (call) {
    const isDerived = dialect.groups.test(call.name) || dialect.chains.test(call.name);
    return isMaker(call, dialect) || (isDerived && isRouter(call.receiver, dialect, depth + 1));
  }
  const binding = bindingOf(node);
  if (!binding) return false;
  return binding.value
    ? isRouter(binding.value, dialect, depth + 1)
    : dialect.parameters.test(binding.node.text);
}

/** The router that an expression names. A function stands for the router that it takes or returns. */
export function routerOf(
  written: SyntaxNode | undefined,
  dialect: Dialect,
  file: Extraction,
  depth = 0,
): Draft {
  const node = bare(written);
  if (!node || depth > 200) return undefined;
  if (isLambda(node)) return localRouter(node);
  const module = required(node);
  if (module !== undefined) return file.import(module, '*', node);
  const call = callOf(node);
  if (call) {
    if (isMaker(call, dialect) || dialect.groups.test(call.name)) return madeAt(node, file);
    if (dialect.chains.test(call.name) && call.receiver)
      return routerOf(call.receiver, dialect, file, depth + 1);
    return required(call.nameNode) ? routerOf(call.nameNode, dialect, file) : calleeOf(call, file);
  }
  const binding = bindingOf(node);
  if (!binding || file.definitionAt(binding.name)) return draftOf(node, file);
  if (binding.value) return routerOf(binding.value, dialect, file, depth + 1);
  const taker = isLambda(binding.scope) ? callOf(binding.scope.parent?.parent) : undefined;
  return taker && dialect.nests?.test(taker.name) ? localRouter(binding.scope) : holderOf(file);
}

/** Records how a call makes a router, derives one, or hands one to a function that adds routes to it. */
export function followRouters(call: CallParts, dialect: Dialect, file: Extraction): void {
  const { node, name, receiver, args } = call;
  if (isInTest(file)) return;
  if (isMaker(call, dialect)) {
    const router = madeAt(node, file);
    // One that is mounted nowhere is taken to be what its function returns, or its file exports.
    if (router !== file.owner?.draft)
      file.addresses.mounts.push({ router, prefix: [], on: holderOf(file), isFallback: true });
  } else if (dialect.groups.test(name) && receiver && !args.some(isLambda)) {
    const [router, on] = [madeAt(node, file), routerOf(receiver, dialect, file)];
    claim(node);
    mount(router, textOf(args[0], file), on === router ? undefined : on, file);
  } else if (!dialect.chains.test(name) && !dialect.nests?.test(name)) {
    const given = args.find((argument) => isRouter(argument, dialect));
    if (given) mount(routerOf(node, dialect, file), [], routerOf(given, dialect, file), file);
  }
}

import type { Draft } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';
import { bindingOf } from './bindings';
import { type CallParts, calleeOf, callOf, draftOf } from './calls';
import { localRouter } from './routes';

/** The router that an expression names: a constant, a local variable, or the function that makes it. */
export function routerOf(node: SyntaxNode | undefined, file: Extraction): Draft {
  const binding = bindingOf(node);
  if (binding?.value && binding.scope.parent) return localRouter(binding.value);
  const call = callOf(node);
  return call ? calleeOf(call, file) : draftOf(node, file);
}

/** The router that a call of its class makes. One in a function is mounted wherever that function is. */
export function madeRouter({ node }: CallParts, file: Extraction): Draft {
  if (file.owner?.definition.kind === 'constant') return file.owner.draft;
  const router = localRouter(node);
  if (file.owner) file.addresses.mounts.push({ router, prefix: [], on: file.owner.draft, isFallback: true });
  return router;
}

/** The decorators of a definition that are calls on an object. */
export function decoratorsOf(node: SyntaxNode): CallParts[] {
  return node
    .childrenOf('decorator')
    .flatMap(({ first }) => callOf(first) ?? [])
    .filter(({ receiver }) => receiver);
}

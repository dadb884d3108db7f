import type { ExpressionId } from '../../core/facts';
import { finalName } from '../names';
import type { Arguments } from './arguments';
import type { Resolver } from './resolver';
import { instanceOf, ofKinds, TYPE_KINDS } from './types';
import type { Value } from './values';

/** How dependency containers and mocking libraries are asked for an object of a class. */
const PROVIDERS = new Set(
  [
    'inject get resolve make makeWith app create getInstance getBean getService provide',
    'mock spy createMock createStub mockk spyk viewModel viewModels hiltViewModel koinViewModel koinInject',
    'GetService GetRequiredService GetKeyedService GetRequiredKeyedService Resolve CreateInstance GetComponent',
  ].flatMap((names) => names.split(' ')),
);

/** The object that a call asks for by its class, as in `inject(Cart)` or `GetService<Cart>()`. */
export function providedByClass(
  resolver: Resolver,
  path: string,
  callee: ExpressionId,
  args: Arguments,
): Value {
  const facts = resolver.reader.facts(path);
  const name = (facts && finalName(facts, callee)) ?? '';
  // With more arguments these common words read a property of the class, or make something else.
  if (!PROVIDERS.has(name) || (args.count > 1 && /^(get|create)$/.test(name))) return undefined;
  const [written] = args.types();
  if (written) return written;
  const [first] = args.count > 0 ? args.values() : [];
  if (first?.kind === 'outside' && /^K?Class$/.test(first.name)) return first.args[0];
  const isClass = first?.kind === 'symbols' && ofKinds(resolver, first.symbols, TYPE_KINDS).length > 0;
  return isClass && name !== 'create' ? instanceOf(resolver, first, []) : undefined;
}

import { nearest } from '../../core/repo-paths';
import { extensionKey } from '../names';
import { Fit, MISFIT, POSSIBLE, UNKNOWN } from './fit';
import { inferred } from './inference';
import { isLibraryName } from './library';
import { openedIn } from './modules';
import type { Resolver } from './resolver';
import { type Bound, outside, type Value } from './values';

/** The arguments count for more than the receiver, which decides between overloads that are otherwise level. */
const RECEIVER_WEIGHT = 0.001;

/** Whether the asking file lies in the extension's namespace, opens it, or imports the extension by name. */
function isInScope(resolver: Resolver, extension: Bound): boolean {
  const { reader, rules, user } = resolver;
  const { name, namespace: own, parent = -1 } = resolver.definition(extension) ?? {};
  const holder = resolver.definition({ path: extension.path, index: parent });
  const namespace = own ?? (rules.staticExtensions ? holder?.namespace : undefined);
  if (extension.path === user) return true;
  const facts = reader.facts(user);
  if (facts?.imports.some((each) => each.name === name && (own === undefined || each.from === own)))
    return true;
  if (namespace === undefined) return false;
  const isWithin = (inner: string | undefined): boolean =>
    inner === namespace ||
    Boolean(rules.nestedNamespaces && (namespace === '' || inner?.startsWith(`${namespace}.`)));
  return (
    Boolean(facts?.definitions.some((each) => isWithin(each.namespace))) ||
    openedIn(resolver, user).some((scope) =>
      scope?.kind === 'symbols'
        ? scope.symbols.some(({ path, index }) => path === extension.path && index === parent)
        : scope?.kind === 'namespace' && scope.name === namespace,
    )
  );
}

function extensionsNamed(resolver: Resolver, name: string): Bound[] {
  return nearest(resolver.reader.defining(extensionKey(name)), resolver.user, (path) => path).flatMap(
    (path) =>
      (resolver.index(path)?.named(name) ?? [])
        .map((index) => ({ path, index }))
        .filter((symbol) => {
          const { isExtension, hidden } = resolver.definition(symbol) ?? {};
          return isExtension && (!hidden || path === resolver.user);
        }),
  );
}

/**
 * Whether a call of this name can hardly be anything but an extension's: the repo has no other member of that
 * name, and it is neither the library's nor a single word, as many outside types might have.
 */
function isDistinctive(resolver: Resolver, name: string, isOutside: boolean): boolean {
  if (!/[a-z][A-Z]/.test(name) || isLibraryName(resolver.rules.library, name)) return false;
  const isExtension = (path: string): boolean =>
    (resolver.index(path)?.named(name) ?? []).every(
      (index) => resolver.definition({ path, index })?.isExtension,
    );
  return isOutside || resolver.reader.defining(name).every(isExtension);
}

/** The extensions of a name that `self` could be the receiver of, the closest first. */
export function extensionsOf(resolver: Resolver, self: Value, name: string): Bound[] {
  if (!resolver.rules.namedArguments) return [];
  const named = resolver.once(`extensions ${name}`, () => extensionsNamed(resolver, name)) ?? [];
  const fitting = named.flatMap((symbol) => {
    const { receiver: id, generics, namespace } = resolver.definition(symbol) ?? {};
    const receiver = resolver.evaluate(symbol.path, id);
    const fit = new Fit(resolver, generics).of(receiver, self);
    // What an outside type gives is not of one of the repo's.
    if (fit === MISFIT || (receiver?.kind === 'instance' && self?.kind === 'outside' && self.isPlain))
      return [];
    const isOtherOutside =
      fit === POSSIBLE && receiver?.kind === 'outside' && !(self?.kind === 'outside' && self.args.length > 0);
    if ((fit === UNKNOWN || isOtherOutside) && !isDistinctive(resolver, name, self?.kind === 'outside'))
      return [];
    const inScope = isInScope(resolver, symbol);
    // The scope of one in a class is not all known: a base class or a project file may bring it in.
    if (!inScope && (namespace !== undefined || fit <= POSSIBLE || receiver?.kind !== 'instance')) return [];
    const closeness = RECEIVER_WEIGHT * fit - (inScope ? 0 : 1);
    return {
      ...symbol,
      self: self ?? outside(),
      closeness,
      isSure: fit > POSSIBLE,
      types: inferred(resolver, [receiver], [self]),
    };
  });
  return fitting.sort((left, right) => right.closeness - left.closeness);
}

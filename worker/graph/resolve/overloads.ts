import { positionsFor, splitLabels } from './labels';
import type { Resolver } from './resolver';
import { held, lineageOf, type Nominal, parametersOf, sameType } from './types';
import type { Bound, Value } from './values';

// How well an argument fits a parameter. Higher is closer.
const MISFIT = -1;
const UNKNOWN = 0;
const ANYTHING = 1;
const POSSIBLE = 2;
const EXACT = 100;

const TOP_TYPES = new Set(['Object', 'object', 'Any', 'any', 'mixed', 'dynamic']);

function fitOfTypes(resolver: Resolver, parameter: Nominal, argument: Nominal): number {
  const conversions = resolver.rules.conversions ?? {};
  const isClosed = (type: Nominal): boolean =>
    type.kind === 'outside' && Object.hasOwn(conversions, type.name);
  if (parameter.kind === 'outside' && TOP_TYPES.has(parameter.name)) return ANYTHING;
  if (argument.kind === 'outside' && argument.name === 'null') {
    return parameter.kind === 'outside' && isClosed(parameter) && /^[a-z]/.test(parameter.name)
      ? MISFIT
      : POSSIBLE;
  }
  const lineage = lineageOf(resolver, argument);
  const distance = lineage.findIndex((type) => sameType(type, parameter));
  if (distance >= 0) return EXACT - distance;
  if (parameter.kind === 'instance') return lineage.includes(undefined) ? UNKNOWN : MISFIT;
  if (argument.kind === 'outside' && isClosed(argument)) {
    const rank = conversions[argument.name]?.indexOf(parameter.name) ?? -1;
    return rank < 0 ? MISFIT : EXACT - 1 - rank;
  }
  if (argument.kind === 'outside' && TOP_TYPES.has(argument.name)) return MISFIT;
  return !isClosed(parameter) && lineage.some((type) => type?.kind !== 'instance') ? POSSIBLE : MISFIT;
}

function fitOf(resolver: Resolver, parameter: Value, given: Value, depth = 0): number {
  const argument = held(resolver, given);
  if (!parameter || !argument || depth > 3) return UNKNOWN;
  const again = (wanted: Value, actual: Value): number => fitOf(resolver, wanted, actual, depth + 1);
  if (argument.kind === 'either')
    return Math.max(MISFIT, ...argument.options.map((option) => again(parameter, option)));
  if (parameter.kind === 'either')
    return Math.max(MISFIT, ...parameter.options.map((option) => again(option, argument)));
  if (parameter.kind === 'variable')
    return parameter.bound() ? Math.min(again(parameter.bound(), argument), POSSIBLE) : ANYTHING;
  if (argument.kind === 'variable')
    return again(parameter, argument.bound() ?? { kind: 'outside', name: 'Object', args: [] });
  if (argument.kind === 'function') {
    if (parameter.kind === 'function')
      return parameter.parameters().length === argument.parameters().length ? EXACT : POSSIBLE;
    if (parameter.kind === 'instance')
      return resolver.definition(parameter.type)?.kind === 'class' ? MISFIT : POSSIBLE;
    const isPlain =
      parameter.kind === 'outside' &&
      (TOP_TYPES.has(parameter.name) || resolver.rules.conversions?.[parameter.name]);
    return isPlain ? MISFIT : POSSIBLE;
  }
  const isNamed =
    argument.kind === 'instance' || (argument.kind === 'outside' && !argument.isGuess && argument.name);
  if (!isNamed) return UNKNOWN;
  return 'args' in parameter ? fitOfTypes(resolver, parameter, argument as Nominal) : UNKNOWN;
}

function takes(resolver: Resolver, symbol: Bound, count: number): boolean {
  const {
    parameters = [],
    variadic,
    required = parameters.length - (variadic ? 1 : 0),
  } = resolver.definition(symbol) ?? {};
  return count >= required && (variadic === true || count <= parameters.length);
}

/** Whether two functions take the same types, as an override and what it overrides do. */
export function sameParameters(resolver: Resolver, left: Bound, right: Bound): boolean {
  const [ours, theirs] = [parametersOf(resolver, left), parametersOf(resolver, right)];
  const isOpen = (type: Value): boolean => !type || !('args' in type);
  return (
    ours.length === theirs.length &&
    ours.every(
      (type, at) =>
        sameType(type, theirs[at]) ||
        (isOpen(theirs[at]) &&
          (isOpen(type) || left.types?.size !== right.types?.size || left.path !== right.path)),
    )
  );
}

/** The overloads that fit the arguments best. There are several when too little is known to choose. */
export function bestOverloads(resolver: Resolver, candidates: Bound[], args: () => Value[]): Bound[] {
  if (candidates.length < 2) return candidates;
  const best = fitting(resolver, candidates, args());
  // Only a prototype states the default arguments, so it may fit where its body does not.
  const bodyOf = (prototype: Bound): Bound | undefined =>
    candidates.find(
      (other) => !resolver.definition(other)?.fallback && sameParameters(resolver, other, prototype),
    );
  return best.map((symbol) => (resolver.definition(symbol)?.fallback && bodyOf(symbol)) || symbol);
}

function fitting(resolver: Resolver, candidates: Bound[], args: Value[]): Bound[] {
  const { given, labels } = splitLabels(args);
  const positionsIn = (symbol: Bound): number[] | undefined =>
    labels && positionsFor(labels, resolver.definition(symbol)?.labels ?? []);
  const byLabel = candidates.filter(positionsIn);
  const byCount =
    byLabel.length > 0 ? byLabel : candidates.filter((candidate) => takes(resolver, candidate, given.length));
  if (byCount.length < 2) return byCount.length > 0 ? byCount : candidates.slice(0, 1);
  const scored = byCount.map((symbol) => {
    const parameters = parametersOf(resolver, symbol);
    const fits = given.map((argument, at) =>
      fitOf(resolver, parameters[positionsIn(symbol)?.[at] ?? Math.min(at, parameters.length - 1)], argument),
    );
    const penalty = resolver.definition(symbol)?.variadic ? 0.5 : 0;
    return {
      symbol,
      score: fits.includes(MISFIT) ? -Infinity : fits.reduce((sum, each) => sum + each, -penalty),
    };
  });
  const top = Math.max(...scored.map(({ score }) => score));
  const best = scored.filter(({ score }) => score === top).map(({ symbol }) => symbol);
  return best.filter(
    (symbol, at) => !best.slice(0, at).some((earlier) => sameParameters(resolver, earlier, symbol)),
  );
}

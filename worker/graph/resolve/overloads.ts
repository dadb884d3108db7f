import { type Arguments, positionsByLabel, positionsOf, restOf } from './arguments';
import { Fit, MISFIT, POSSIBLE, UNKNOWN } from './fit';
import type { Resolver } from './resolver';
import { CALLABLE_KINDS, ofKinds, parametersOf, sameType } from './types';
import { type Bound, isFound, outside, symbols, type Value } from './values';

const VARIADIC_PENALTY = 0.5;
const DEEPEST_COMPARISON = 3;

/** A function that can take a call's arguments, and the parameter that each goes to. */
interface Match {
  symbol: Bound;
  positions: number[];
}

/** The parameter that each argument goes to. An extension that is called as a function has its receiver at -1. */
export function placed(
  resolver: Resolver,
  symbol: Bound,
  { count, labels }: Arguments,
): number[] | undefined {
  const definition = resolver.definition(symbol);
  if (!definition) return undefined;
  const { namedArguments, staticExtensions } = resolver.rules;
  if (!namedArguments)
    return labels && definition.labels
      ? positionsByLabel(labels, definition.labels)
      : positionsOf(definition, count);
  if (!staticExtensions || definition.receiver === undefined || !definition.isExtension || symbol.self)
    return positionsOf(definition, count, labels);
  const others = count > 0 ? positionsOf(definition, count - 1, labels?.slice(1)) : undefined;
  return others && [-1, ...others];
}

/** The declared type of a parameter, as `placed` numbers them. */
export function typeAt(resolver: Resolver, symbol: Bound, position: number): Value {
  const { parameters, receiver } = resolver.definition(symbol) ?? {};
  return resolver.declared(symbol, position < 0 ? receiver : parameters?.[position]);
}

function isOpen(type: Value): boolean {
  return !type || !('args' in type || type.kind === 'function');
}

/** `isLoose` lets a type parameter of `theirs` stand for any type. */
function alike(ours: Value[], theirs: Value[], isLoose: boolean, depth = 0): boolean {
  if (depth > DEEPEST_COMPARISON) return true;
  return (
    ours.length === theirs.length &&
    ours.every((type, at) => {
      const other = theirs[at];
      if (isOpen(other)) return isOpen(type) || isLoose;
      if (type?.kind === 'function' && other?.kind === 'function')
        return alike(
          [type.result(), ...type.parameters()],
          [other.result(), ...other.parameters()],
          isLoose,
          depth + 1,
        );
      if (!sameType(type, other) || !type || !other || !('args' in type && 'args' in other)) return false;
      return type.args.length !== other.args.length || alike(type.args, other.args, isLoose, depth + 1);
    })
  );
}

/** Whether two functions take the same types, as an override and what it overrides do. */
export function sameParameters(resolver: Resolver, left: Bound, right: Bound): boolean {
  const isLoose = left.types?.size !== right.types?.size || left.path !== right.path;
  const typesIn = (symbol: Bound): Value[] => [
    ...(resolver.definition(symbol)?.isExtension ? [typeAt(resolver, symbol, -1)] : []),
    ...parametersOf(resolver, symbol),
  ];
  return alike(typesIn(left), typesIn(right), isLoose);
}

function matching(resolver: Resolver, candidates: Bound[], args: Arguments): Match[] {
  const matches = (given: Arguments): Match[] =>
    candidates.flatMap((symbol) => {
      const positions = placed(resolver, symbol, given);
      return positions ? { symbol, positions } : [];
    });
  const found = matches(args);
  if (found.length === 0 && args.labels && !resolver.rules.namedArguments)
    return matches({ ...args, labels: undefined });
  const written = found.length > 1 ? args.types().length : 0;
  const generic = found.filter(({ symbol }) => resolver.definition(symbol)?.generics?.length === written);
  return generic.length > 0 ? generic : found;
}

/** The fit of each argument. */
function fitsOf(resolver: Resolver, { symbol, positions }: Match, values: Value[]): number[] {
  const definition = resolver.definition(symbol);
  const fit = new Fit(
    resolver,
    definition?.generics?.filter((name) => !(symbol.self && symbol.types?.get(name))),
  );
  const rest = definition ? restOf(definition) : -1;
  return positions.map((position, at) => {
    const type = typeAt(resolver, symbol, position);
    if (position !== rest || rest < 0) return fit.of(type, values[at]);
    // The parameter's type is that of one item, unless it is a collection other than an array.
    const isCollection =
      resolver.rules.staticExtensions && type?.kind === 'outside' && /Span$|^IEnumerable$/.test(type.name);
    const single = fit.of(isCollection ? type.args[0] : type, values[at]);
    // One collection can stand for all the remaining arguments.
    const mayBeWhole = at === rest && at === positions.length - 1 && !resolver.rules.implicitReceivers;
    const whole = mayBeWhole ? fit.of(isCollection ? type : outside('Array', [type]), values[at]) : MISFIT;
    return whole > POSSIBLE ? whole + VARIADIC_PENALTY : Math.max(single, whole);
  });
}

/** The matches whose types fit best. There are several when too little is known, and none if all are wrong. */
function closest(resolver: Resolver, matches: Match[], args: Arguments): Match[] {
  const values = args.values();
  const fitting = matches
    .map((match) => ({ ...match, fits: fitsOf(resolver, match, values) }))
    .filter(({ fits }) => !fits.includes(MISFIT));
  const sum = (fits: number[]): number => fits.reduce((total, fit) => total + fit, 0);
  // A member that fits hides every extension. One that only may fit gives way to an extension that surely does.
  const members = fitting.filter(({ symbol }) => !symbol.self);
  const isHidden = (fits: number[]): boolean =>
    members.some((member) =>
      member.fits.every((fit, at) => (fit !== UNKNOWN && fit !== POSSIBLE) || (fits[at] ?? 0) <= POSSIBLE),
    );
  const visible = fitting.filter(({ symbol, fits }) => !symbol.self || !isHidden(fits));
  const best = highest(visible, ({ symbol, fits }) => {
    const definition = resolver.definition(symbol);
    return (
      sum(fits) + (symbol.closeness ?? 0) - (definition && restOf(definition) >= 0 ? VARIADIC_PENALTY : 0)
    );
  });
  // Where the arguments don't tell them apart, the language takes the one that needs the fewest defaults.
  const wanted = ({ symbol, positions }: Match): Value[] =>
    positions.map((position) => typeAt(resolver, symbol, position));
  const [first] = best;
  if (!first || best.length === 1 || !best.every((match) => alike(wanted(match), wanted(first), false)))
    return best;
  return highest(best, ({ symbol }) => {
    const { parameters = [], generics = [] } = resolver.definition(symbol) ?? {};
    return -parameters.length - generics.length / 100;
  });
}

function highest<Item>(items: Item[], scoreOf: (item: Item) => number): Item[] {
  const scores = items.map(scoreOf);
  const top = Math.max(...scores);
  return items.filter((_, at) => scores[at] === top);
}

/** One symbol for each function among the matches: its body, or its nearest override. */
function distinct(resolver: Resolver, matches: Match[], candidates: Bound[], args: Arguments): Bound[] {
  const found = matches.map(({ symbol }) => symbol);
  return found
    .filter((symbol, at) => !found.slice(0, at).some((earlier) => sameParameters(resolver, earlier, symbol)))
    .map((symbol) => {
      // Only a prototype or a base states the default arguments, so it may fit where the body does not.
      const isFallback = resolver.definition(symbol)?.fallback;
      const others = isFallback
        ? candidates
        : candidates.slice(0, candidates.indexOf(symbol)).filter((other) => !placed(resolver, other, args));
      return (
        others.find(
          (other) => !resolver.definition(other)?.fallback && sameParameters(resolver, other, symbol),
        ) ?? symbol
      );
    });
}

/** The constructors that fit best. */
export function bestOverloads(resolver: Resolver, candidates: Bound[], args: Arguments): Bound[] {
  const matches = matching(resolver, candidates, args);
  return distinct(
    resolver,
    matches.length > 1 ? closest(resolver, matches, args) : matches,
    candidates,
    args,
  );
}

/** What a name means in one call: the overloads that fit best, and if none does, what else has the name. */
export function settled(resolver: Resolver, callee: Value, args: Arguments): Value {
  if (callee?.kind !== 'symbols' || !resolver.rules.overloads) return callee;
  const candidates = ofKinds(resolver, callee.symbols, CALLABLE_KINDS);
  const outer = (): Value => resolver.bounded(() => settled(resolver, callee.otherwise?.(), args));
  if (candidates.length === 0) return callee;
  if (callee.symbols.length === 1 && !resolver.rules.namedArguments) return callee;
  const others = resolver.rules.callMethod
    ? symbols(callee.symbols.filter((symbol) => !candidates.includes(symbol)))
    : undefined;
  const matches = matching(resolver, candidates, args);
  const members = matches.filter(({ symbol }) => !symbol.self);
  const isAlone =
    matches.length === 1 &&
    members.length === 1 &&
    !others &&
    !callee.isPartial &&
    !isFound(callee.otherwise?.());
  const best = isAlone ? matches : closest(resolver, matches, args);
  if (best.length > 0) return symbols(distinct(resolver, best, candidates, args));
  const instead = others ?? outer();
  if (isFound(instead)) return instead;
  // A conversion that is not known here may be what makes a member fit.
  if (members.length > 0 && !callee.isPartial) return symbols(distinct(resolver, members, candidates, args));
  return candidates.length === 1 && !resolver.rules.namedArguments ? callee : instead;
}

import { SELF } from '../../core/facts';
import { CONSTRUCTOR } from '../names';
import type { Arguments } from './arguments';
import { placed, typeAt } from './overloads';
import type { Resolver } from './resolver';
import { signatureOf } from './signatures';
import { CALLABLE_KINDS, held, instanceOf, lineageOf, ofKinds, parametersOf, sameType } from './types';
import type { Bound, Types, Value } from './values';

function unify(
  resolver: Resolver,
  pattern: Value,
  given: Value,
  types: Map<string, Value>,
  depth: number,
): void {
  if (!pattern || depth > 4) return;
  const actual = held(resolver, given);
  const inner = (part: Value, other: Value): void => unify(resolver, part, other, types, depth + 1);
  if (!actual) return;
  if (pattern.kind === 'variable') {
    if (!types.get(pattern.name) && pattern.name !== SELF) types.set(pattern.name, actual);
  } else if (pattern.kind === 'either') {
    // A bare type parameter would match anything, so the other options go first.
    const isBare = (option: Value): number => Number(option?.kind === 'variable');
    for (const option of pattern.options.toSorted((left, right) => isBare(left) - isBare(right)))
      inner(option, actual);
  } else if (actual.kind === 'function') {
    inner(signatureOf(resolver, pattern)?.result(), actual.result());
  } else if (actual.kind === 'variable') {
    inner(pattern, actual.bound());
  } else if (pattern.kind === 'function' && actual.kind === 'symbols') {
    const [callable] = ofKinds(resolver, actual.symbols, CALLABLE_KINDS);
    inner(
      pattern.result(),
      callable
        ? resolver.declared(callable, resolver.definition(callable)?.value)
        : instanceOf(resolver, actual, []),
    );
  } else if (pattern.kind === 'outside' && actual.kind === 'symbols') {
    // A class passed for a `type[T]`.
    inner(pattern.args[0], instanceOf(resolver, actual, []));
  } else if ('args' in pattern && 'args' in actual && pattern.args.length > 0) {
    const match = sameType(pattern, actual)
      ? actual
      : lineageOf(resolver, actual).find((base) => sameType(base, pattern));
    // Outside containers are taken to agree on their element, as a list and an iterable do.
    const source = match ?? (pattern.kind === 'outside' && actual.kind === 'outside' ? actual : undefined);
    if (source && 'args' in source)
      for (const [at, arg] of pattern.args.entries()) inner(arg, source.args[at]);
  }
}

/** What the type parameters in `patterns` must be for `given` to fit them. */
export function inferred(resolver: Resolver, patterns: Value[], given: Value[]): Map<string, Value> {
  const types = new Map<string, Value>();
  for (const [at, pattern] of patterns.entries()) unify(resolver, pattern, given[at], types, 0);
  return types;
}

/** What a function's type parameters stand for in one call. */
export function typesInCall(resolver: Resolver, callable: Bound, args: Arguments): Types {
  const { generics = [] } = resolver.definition(callable) ?? {};
  const plain = { ...callable, types: undefined };
  const positions = resolver.rules.overloads ? placed(resolver, callable, args) : undefined;
  const patterns =
    positions?.map((position) => typeAt(resolver, plain, position)) ?? parametersOf(resolver, plain);
  const types = inferred(resolver, patterns, args.values());
  for (const [name, type] of callable.types ?? [])
    if (type && (callable.self || !generics.includes(name))) types.set(name, type);
  const written = args.types();
  for (const [at, name] of generics.entries()) types.set(name, written[at] ?? types.get(name));
  return types;
}

/** A new object. Type arguments that were left out are inferred from the constructor's. */
export function constructed(resolver: Resolver, type: Value, args: Arguments): Value {
  if (type?.kind !== 'instance' || type.args.length > 0) return type;
  const written = args.types();
  if (written.length > 0) return { ...type, args: written };
  const { path, index } = type.type;
  const generics = resolver.definition(type.type)?.generics;
  const [initializer] = resolver.index(path)?.members(index, resolver.rules.initializer ?? CONSTRUCTOR) ?? [];
  if (!generics || initializer === undefined) return type;
  const types = inferred(resolver, parametersOf(resolver, { path, index: initializer }), args.values());
  return { ...type, args: generics.map((name) => types.get(name)) };
}

import type { Resolver } from './resolver';
import { signatureOf } from './signatures';
import { CALLABLE_KINDS, held, lineageOf, type Nominal, ofKinds, sameType } from './types';
import { type Callable, outside, type Value, type Variable } from './values';

// How well an argument fits a parameter. Higher is closer.
export const MISFIT = -1;
export const UNKNOWN = 0;
const ANYTHING = 1;
export const POSSIBLE = 2;
const EXACT = 100;
/** Type arguments and results only decide between types that are otherwise as close. */
const DETAIL = 0.004;
const DEEPEST_FIT = 5;

const TOP_TYPES = new Set(['Object', 'object', 'Any', 'any', 'mixed', 'dynamic']);

function isTop(type: Value): boolean {
  return type?.kind === 'outside' && TOP_TYPES.has(type.name);
}

/** Compares arguments with the parameters of one function. */
export class Fit {
  readonly #resolver: Resolver;
  /** The function's own type parameters, which the call may still choose. */
  readonly #free: string[];

  constructor(resolver: Resolver, free: string[] = []) {
    this.#resolver = resolver;
    this.#free = free;
  }

  of(parameter: Value, given: Value, depth = 0): number {
    const argument = held(this.#resolver, given);
    if (!parameter || !argument || depth > DEEPEST_FIT) return UNKNOWN;
    const again = (wanted: Value, actual: Value): number => this.of(wanted, actual, depth + 1);
    if (argument.kind === 'either')
      return Math.max(MISFIT, ...argument.options.map((option) => again(parameter, option)));
    if (parameter.kind === 'either')
      return Math.max(MISFIT, ...parameter.options.map((option) => again(option, argument)));
    if (parameter.kind === 'variable') return this.#ofVariable(parameter, argument, depth);
    if (argument.kind === 'variable') {
      const bound = argument.bound();
      const { templates, namedArguments } = this.#resolver.rules;
      const isOpen = templates ? !bound : namedArguments && argument.isUnknown;
      if (isOpen) return UNKNOWN;
      return isTop(parameter) ? ANYTHING : again(parameter, bound ?? outside('Object'));
    }
    if (argument.kind === 'function') return this.#ofLambda(parameter, argument, depth);
    if (argument.kind === 'symbols') {
      const isFunction = ofKinds(this.#resolver, argument.symbols, CALLABLE_KINDS).length > 0;
      return isFunction && signatureOf(this.#resolver, parameter) ? POSSIBLE : UNKNOWN;
    }
    const isNamed =
      argument.kind === 'instance' || (argument.kind === 'outside' && !argument.isGuess && argument.name);
    if (!isNamed) return UNKNOWN;
    if ('args' in parameter) return this.#ofTypes(parameter, argument as Nominal, depth);
    if (parameter.kind !== 'function') return UNKNOWN;
    const signature = signatureOf(this.#resolver, argument);
    if (signature) return Math.min(again(parameter, signature), POSSIBLE);
    const mayBeCalled =
      argument.kind === 'outside' ? !this.#isClosed(argument) : this.#hasOutsideBase(argument as Nominal);
    return mayBeCalled ? UNKNOWN : MISFIT;
  }

  #isClosed(type: Value): boolean {
    return type?.kind === 'outside' && Object.hasOwn(this.#resolver.rules.conversions ?? {}, type.name);
  }

  #hasOutsideBase(type: Nominal): boolean {
    return lineageOf(this.#resolver, type).some((base) => base?.kind !== 'instance');
  }

  #ofVariable(parameter: Variable, argument: NonNullable<Value>, depth: number): number {
    const isFree = this.#free.includes(parameter.name);
    if (!isFree && argument.kind === 'variable' && argument.name === parameter.name) return EXACT;
    if (argument.kind === 'outside' && this.#resolver.rules.neverGeneric?.includes(argument.name))
      return MISFIT;
    const bound = parameter.bound();
    // A bound may name its own parameter, so only its outermost type is compared.
    const fit = bound ? this.of(bound, argument, Math.max(depth + 1, DEEPEST_FIT - 1)) : ANYTHING;
    const isKnown =
      argument.kind === 'outside'
        ? !argument.isGuess && argument.name !== 'null'
        : argument.kind !== 'function' && argument.kind !== 'symbols';
    const isExact = isFree && isKnown && fit > UNKNOWN && this.#resolver.rules.exactGenerics;
    return isExact ? EXACT - 0.5 : Math.min(fit, POSSIBLE);
  }

  #ofLambda(parameter: NonNullable<Value>, lambda: Callable, depth: number): number {
    const signature = signatureOf(this.#resolver, parameter);
    if (!signature) {
      if (parameter.kind === 'instance')
        return this.#resolver.definition(parameter.type)?.kind === 'class' ? this.#converted() : POSSIBLE;
      if (isTop(parameter)) return this.#resolver.rules.implicitReceivers ? ANYTHING : MISFIT;
      return this.#isClosed(parameter) ? MISFIT : POSSIBLE;
    }
    const [wanted, taken] = [signature, lambda].map(
      (each) => each.parameters().length + (each.receiver && lambda.receiver ? 1 : 0),
    ) as [number, number];
    const isImplicit = this.#resolver.rules.implicitReceivers && taken === 0;
    if (wanted !== taken && !(isImplicit && wanted === 1))
      return this.#resolver.rules.namedArguments && !lambda.receiver && !signature.receiver
        ? MISFIT
        : POSSIBLE;
    const parameters = signature.parameters();
    const details = [
      this.of(signature.result(), lambda.result(), depth + 1),
      ...lambda.parameters().map((type, at) => this.of(parameters[at], type, depth + 1)),
    ];
    return (
      EXACT +
      (DETAIL * details.reduce((sum, fit) => sum + (fit === MISFIT ? -EXACT : fit), 0)) / details.length
    );
  }

  /** The fit of a value to a class that it does not derive from. */
  #converted(): number {
    return this.#resolver.rules.templates ? ANYTHING : MISFIT;
  }

  /** Variance is not known, so a type argument is wrong only if it fits neither way. */
  #ofTypeArguments(wanted: Value[], actual: Value[], depth: number): number {
    let sum = 0;
    for (const [at, type] of wanted.entries()) {
      const other = actual[at];
      const isNullable = (each: Value): boolean => each?.kind === 'outside' && each.name === 'Nullable';
      const isRigid = (each: Value): boolean => each?.kind === 'variable' && !each.isUnknown;
      if (isNullable(type) && isRigid(other)) return MISFIT;
      if (isNullable(other) && isRigid(type) && !this.#free.includes((type as Variable).name)) return MISFIT;
      const fit = this.of(type, other, depth + 1);
      if (
        fit === MISFIT &&
        (other?.kind === 'variable' || new Fit(this.#resolver).of(other, type, depth + 1) === MISFIT)
      )
        return MISFIT;
      sum += Math.max(fit, UNKNOWN) / wanted.length;
    }
    return sum;
  }

  #ofTypes(parameter: Nominal, argument: Nominal, depth: number): number {
    if (isTop(parameter)) return isTop(argument) ? EXACT : ANYTHING;
    if (argument.kind === 'outside' && argument.name === 'null') {
      const isPrimitive =
        parameter.kind === 'outside' &&
        this.#isClosed(parameter) &&
        /^(?!string|chars)[a-z]/.test(parameter.name);
      return isPrimitive && !this.#resolver.rules.templates ? MISFIT : POSSIBLE;
    }
    const lineage = lineageOf(this.#resolver, argument);
    const distance = lineage.findIndex((type) => sameType(type, parameter));
    if (distance >= 0) {
      const detail = this.#ofTypeArguments(parameter.args, (lineage[distance] as Nominal).args, depth);
      return detail === MISFIT
        ? MISFIT
        : EXACT - distance + DETAIL * (detail - (parameter.args.length > 0 ? EXACT : 0));
    }
    const [wanted, actual] = [parameter, argument].map((type) =>
      type.kind === 'outside' && type.name === 'Nullable' ? type.args[0] : type,
    );
    if (wanted !== parameter || actual !== argument) {
      const fit = this.of(wanted, actual, depth + 1);
      return fit > POSSIBLE ? fit - 1 : fit;
    }
    if (parameter.kind === 'instance') return lineage.includes(undefined) ? UNKNOWN : this.#converted();
    if (argument.kind === 'outside' && this.#isClosed(argument)) {
      const rank = this.#resolver.rules.conversions?.[argument.name]?.indexOf(parameter.name) ?? -1;
      return rank < 0 ? MISFIT : EXACT - 1 - rank;
    }
    const isExtensible = !this.#isClosed(parameter) || /^(List|Set|Map|Dictionary)$/.test(parameter.name);
    return !isTop(argument) && isExtensible && this.#hasOutsideBase(argument) ? POSSIBLE : MISFIT;
  }
}

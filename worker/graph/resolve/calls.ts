import { type ExpressionId, IMPLICIT, SELF } from '../../core/facts';
import { type Arguments, argumentsOf, NO_ARGUMENTS } from './arguments';
import { constructed, inferred, typesInCall } from './inference';
import { memberOf } from './members';
import { inNamespace, wholeModule } from './modules';
import { bestOverloads, settled } from './overloads';
import type { Resolver } from './resolver';
import { callOperator, constructorsOf } from './signatures';
import { CALLABLE_KINDS, HOLDER_KINDS, held, instanceOf, ofKinds, TYPE_KINDS } from './types';
import {
  type Bound,
  either,
  hasVariables,
  outside,
  type SymbolId,
  sameSymbol,
  substitute,
  symbols,
  type Value,
} from './values';

/** Where a call or a mention leads, or undefined if that is not known. */
export type Target = SymbolId | 'outside' | undefined;

/** A function that no scope has may be found in the namespace of an argument's type. */
function besideArguments(resolver: Resolver, name: string, args: Arguments): Value {
  if (!resolver.reader.mayBeDefined(name)) return undefined;
  const found = args.values().flatMap((argument) => {
    const type = held(resolver, argument);
    const namespace = type?.kind === 'instance' ? resolver.definition(type.type)?.namespace : undefined;
    return (namespace && inNamespace(resolver, namespace, name)) || [];
  });
  return found[0];
}

/** What a callee means, given the arguments. */
function calleeIn(resolver: Resolver, named: Value, args: Arguments): Value {
  const isFree = resolver.rules.templates && named?.kind === 'namespace' && !named.name.includes('.');
  return settled(resolver, (isFree && besideArguments(resolver, named.name, args)) || named, args);
}

function resultOfSymbols(resolver: Resolver, found: Bound[], args: Arguments): Value {
  const [callable] = ofKinds(resolver, found, CALLABLE_KINDS);
  const callee = symbols(found);
  if (!callable) {
    const content = held(resolver, callee);
    if (content !== callee) return resultOf(resolver, content, args);
    const created = instanceOf(resolver, callee, []);
    const operator = staticOperator(resolver, created, args);
    return operator ? resultOf(resolver, operator, args) : constructed(resolver, created, args);
  }
  const result = held(resolver, resolver.evaluate(callable.path, resolver.definition(callable)?.value));
  return hasVariables(result) ? substitute(result, typesInCall(resolver, callable, args)) : result;
}

/** The call operator of a singleton or a companion, which is called by the type's name. */
function staticOperator(resolver: Resolver, type: Value, args: Arguments): Value {
  if (!resolver.rules.implicitReceivers || type?.kind !== 'instance') return undefined;
  const operator = callOperator(resolver, type);
  const found =
    operator?.kind === 'symbols'
      ? operator.symbols.filter((each) => resolver.definition(each)?.isStatic)
      : [];
  if (found.length === 0 || bestOverloads(resolver, constructorsOf(resolver, type), args).length > 0)
    return undefined;
  return symbols(bestOverloads(resolver, found, args));
}

function isPlainOutside(value: Value): boolean {
  return value?.kind === 'outside' && value.args.length === 0;
}

/** What a call gives. */
export function resultOf(resolver: Resolver, named: Value, args: Arguments): Value {
  return resolver.bounded((): Value => {
    const callee = calleeIn(resolver, named, args);
    switch (callee?.kind) {
      case 'symbols':
        return resultOfSymbols(resolver, callee.symbols, args);
      case 'function': {
        const result = held(resolver, callee.result());
        // A library function that is given a type, as in `GetService<Mailer>()`, returns it or a collection of it.
        const [written] = callee.isOutside ? args.types() : [];
        if (written) return substitute(result, new Map([["'U", written]]));
        return hasVariables(result)
          ? substitute(result, inferred(resolver, callee.parameters(), args.values()))
          : result;
      }
      case 'module':
        return resolver.once(`result ${callee.path}`, () =>
          resultOf(resolver, wholeModule(resolver, callee.path), args),
        );
      case 'either':
        return either(callee.options.map((option) => resultOf(resolver, option, args)));
      case 'variable':
        return resultOf(resolver, callee.bound(), args);
      case 'instance':
      case 'record': {
        const operator = callOperator(resolver, callee);
        // Where a class is a value, `type[T]` and `cls` are not told apart from a `T`.
        return operator || !resolver.rules.initializer ? resultOf(resolver, operator, args) : callee;
      }
      case 'outside':
        if (
          resolver.rules.castsResults &&
          callee.isPlain &&
          args.values().every((argument) => isPlainOutside(held(resolver, argument)))
        ) {
          return { ...outside(), isGuess: true };
        }
        // By convention a capital marks a class, whose call gives one of its own.
        return (resolver.rules.initializer || resolver.rules.implicitReceivers) && /^[A-Z]/.test(callee.name)
          ? outside(callee.name, args.types())
          : undefined;
      case 'namespace':
        return resolver.rules.implicitReceivers
          ? resultOf(resolver, instanceOf(resolver, callee, []), args)
          : undefined;
      default:
        return undefined;
    }
  });
}

/** In a language with overloads a new object's call goes to the constructor that fits, and else to the type. */
function constructionTarget(resolver: Resolver, named: Value, args: Arguments): Target {
  const created = instanceOf(resolver, named, []);
  const type = created?.kind === 'variable' ? created.bound() : created;
  if (type?.kind !== 'instance') return type?.kind === 'outside' ? 'outside' : undefined;
  if (!resolver.rules.overloads) return type.type;
  const [first] = args.count === 1 ? args.values() : [];
  const isImplicit = first?.kind === 'outside' && first.name === IMPLICIT;
  const best = bestOverloads(resolver, constructorsOf(resolver, type), isImplicit ? NO_ARGUMENTS : args);
  if (best.length === 1) return best[0];
  return isImplicit || resolver.definition(type.type)?.kind === 'enum' ? 'outside' : type.type;
}

/** A value that may be one of several things has a target only if all of them lead to the same one. */
function agreed(targets: Target[]): Target {
  const [first, ...others] = targets.filter((target) => typeof target === 'object');
  if (!first) return targets.length > 0 && targets.every(Boolean) ? 'outside' : undefined;
  return others.every((other) => sameSymbol(first, other)) ? first : undefined;
}

function targetOfCall(resolver: Resolver, named: Value, args: Arguments): Target {
  const callee = calleeIn(resolver, named, args);
  const { overloads, callMethod } = resolver.rules;
  const again = (value: Value): Target => resolver.bounded(() => targetOfCall(resolver, value, args));
  switch (callee?.kind) {
    case 'symbols': {
      const best = ofKinds(resolver, callee.symbols, CALLABLE_KINDS);
      if (best.length > 0) return best.length === 1 || !overloads ? best[0] : undefined;
      const [holder] = ofKinds(resolver, callee.symbols, HOLDER_KINDS);
      if (!holder) {
        const operator = staticOperator(resolver, instanceOf(resolver, callee, []), args);
        return operator ? again(operator) : constructionTarget(resolver, callee, args);
      }
      const content = held(resolver, callee);
      if (content?.kind === 'instance' && overloads && callMethod && !resolver.rules.templates)
        return again(memberOf(resolver, content, callMethod, true)) ?? holder;
      // A constant that is only another name for a function passes the call on.
      const isAlias = content?.kind === 'symbols' || content?.kind === 'module';
      return (isAlias && resolver.definition(holder)?.kind === 'constant' && again(content)) || holder;
    }
    case 'module':
      return resolver.once(`target ${callee.path}`, () => again(wholeModule(resolver, callee.path)));
    case 'either':
      return callee.isOrdered
        ? constructionTarget(resolver, callee, args)
        : agreed(callee.options.map(again));
    case 'variable':
      // A class method's `cls(…)`.
      return resolver.rules.initializer && callee.name === SELF && !callOperator(resolver, callee)
        ? constructionTarget(resolver, callee, args)
        : undefined;
    case 'function':
      return callee.isOutside ? 'outside' : undefined;
    case 'outside':
    case 'namespace':
      return 'outside';
    default:
      return undefined;
  }
}

export function callTarget(resolver: Resolver, path: string, id: ExpressionId): Target {
  const expression = resolver.reader.facts(path)?.expressions[id];
  const hasArguments = resolver.rules.overloads && (expression?.[0] === 'call' || expression?.[0] === 'new');
  if (!hasArguments) return targetOfCall(resolver, resolver.evaluate(path, id), NO_ARGUMENTS);
  const [kind, callee, ...operands] = expression;
  const args = argumentsOf(resolver, path, operands);
  return (kind === 'new' ? constructionTarget : targetOfCall)(
    resolver,
    resolver.evaluate(path, callee),
    args,
  );
}

/** What runs when a value is handed over to be called later, with arguments that are not written there. */
export function handlerTarget(resolver: Resolver, path: string, id: ExpressionId): Target {
  const value = resolver.evaluate(path, id);
  const [only, ...others] = value?.kind === 'symbols' ? ofKinds(resolver, value.symbols, CALLABLE_KINDS) : [];
  return only && others.length === 0 && resolver.rules.overloads ? only : callTarget(resolver, path, id);
}

/** The definition that a mention names. */
export function mentionTarget(resolver: Resolver, value: Value, wantsType: boolean): Target {
  if (value?.kind === 'either')
    return agreed(value.options.map((option) => mentionTarget(resolver, option, wantsType)));
  if (value?.kind === 'module') {
    const whole = wholeModule(resolver, value.path);
    return whole?.kind === 'symbols' ? mentionTarget(resolver, whole, wantsType) : undefined;
  }
  if (value?.kind !== 'symbols') return undefined;
  const order = wantsType ? [TYPE_KINDS, HOLDER_KINDS] : [HOLDER_KINDS, CALLABLE_KINDS, TYPE_KINDS];
  return order.map((kinds) => ofKinds(resolver, value.symbols, kinds)[0]).find(Boolean);
}

import { CALLED, type ExpressionId, SELF } from '../../core/facts';
import { CONSTRUCTOR } from '../names';
import { memberOf, ownMembers } from './members';
import { wholeModule } from './modules';
import { bestOverloads } from './overloads';
import type { Resolver } from './resolver';
import {
  CALLABLE_KINDS,
  constructed,
  HOLDER_KINDS,
  held,
  inferred,
  instanceOf,
  ofKinds,
  parametersOf,
  TYPE_KINDS,
  typesOf,
} from './types';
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

type Arguments = () => Value[];

function chosen(resolver: Resolver, found: Bound[], args: Arguments): Bound[] {
  const callables = ofKinds(resolver, found, CALLABLE_KINDS);
  return resolver.rules.overloads ? bestOverloads(resolver, callables, args) : callables.slice(0, 1);
}

/** What runs when an object is called: its call operator, or the one method of its interface. */
function callOperator(resolver: Resolver, object: Value): Value {
  const operator = memberOf(resolver, object, resolver.rules.callMethod ?? CALLED, true);
  if (operator || object?.kind !== 'instance' || resolver.definition(object.type)?.kind !== 'interface')
    return operator;
  const { path, index: parent } = object.type;
  const definitions = resolver.reader.facts(path)?.definitions ?? [];
  const index = definitions.findIndex((member) => member.parent === parent && member.kind === 'method');
  return index < 0 ? undefined : symbols([{ path, index, types: typesOf(resolver, object) }]);
}

function resultOfSymbols(resolver: Resolver, found: Bound[], args: Arguments): Value {
  const [callable] = chosen(resolver, found, args);
  const callee = symbols(found);
  if (!callable) {
    const content = held(resolver, callee);
    if (content !== callee) return resultOf(resolver, content, args);
    return constructed(resolver, instanceOf(resolver, callee, []), args);
  }
  const { value, generics = [] } = resolver.definition(callable) ?? {};
  const result = held(resolver, resolver.evaluate(callable.path, value));
  if (!hasVariables(result)) return result;
  const types = inferred(resolver, parametersOf(resolver, { ...callable, types: undefined }), args());
  for (const [name, type] of callable.types ?? [])
    if (type && !generics.includes(name)) types.set(name, type);
  return substitute(result, types);
}

function isPlainOutside(value: Value): boolean {
  return value?.kind === 'outside' && value.args.length === 0;
}

/** What a call gives. */
export function resultOf(resolver: Resolver, callee: Value, args: Arguments): Value {
  return resolver.bounded((): Value => {
    switch (callee?.kind) {
      case 'symbols':
        return resultOfSymbols(resolver, callee.symbols, args);
      case 'function': {
        const result = held(resolver, callee.result());
        return hasVariables(result)
          ? substitute(result, inferred(resolver, callee.parameters(), args()))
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
          args().every((argument) => isPlainOutside(held(resolver, argument)))
        ) {
          return { ...outside(), isGuess: true };
        }
        // By convention a capital marks a class, whose call gives one of its own.
        return resolver.rules.initializer && /^[A-Z]/.test(callee.name) ? outside(callee.name) : undefined;
      default:
        return undefined;
    }
  });
}

/** The type of the parameter at a position. Among overloads, the first that could take a lambda there. */
export function parameterOf(resolver: Resolver, callee: Value, position: number): Value {
  const again = (value: Value): Value => resolver.bounded(() => parameterOf(resolver, value, position));
  switch (callee?.kind) {
    case 'symbols': {
      const callables = ofKinds(resolver, callee.symbols, CALLABLE_KINDS);
      if (callables.length === 0) {
        const content = held(resolver, callee);
        return again(
          content === callee ? symbols(constructorsOf(resolver, instanceOf(resolver, callee, []))) : content,
        );
      }
      const types = callables.map((callable) => {
        const { parameters = [], variadic } = resolver.definition(callable) ?? {};
        return resolver.declared(
          callable,
          parameters[variadic ? Math.min(position, parameters.length - 1) : position],
        );
      });
      return types.length > 1
        ? either(types.filter((type) => type?.kind !== 'outside' || type.args.length > 0))
        : types[0];
    }
    case 'function':
      return callee.parameters()[position];
    case 'either':
      return callee.options.map(again).find(Boolean);
    case 'variable':
      return again(callee.bound());
    case 'instance':
      return again(callOperator(resolver, callee) ?? symbols(constructorsOf(resolver, callee)));
    case 'record':
    case 'outside':
      return again(callOperator(resolver, callee));
    default:
      return undefined;
  }
}

function constructorsOf(resolver: Resolver, type: Value): Bound[] {
  if (type?.kind !== 'instance') return [];
  return ownMembers(resolver, type, resolver.rules.initializer ?? CONSTRUCTOR);
}

/** In a language with overloads a new object's call goes to the constructor that fits, and else to the type. */
function constructionTarget(resolver: Resolver, named: Value, args: Arguments): Target {
  const created = instanceOf(resolver, named, []);
  const type = created?.kind === 'variable' ? created.bound() : created;
  if (type?.kind !== 'instance') return type?.kind === 'outside' ? 'outside' : undefined;
  const best = resolver.rules.overloads ? chosen(resolver, constructorsOf(resolver, type), args) : [];
  return best.length === 1 ? best[0] : type.type;
}

/** A value that may be one of several things has a target only if all of them lead to the same one. */
function agreed(targets: Target[]): Target {
  const [first, ...others] = targets.filter((target) => typeof target === 'object');
  if (!first) return targets.length > 0 && targets.every(Boolean) ? 'outside' : undefined;
  return others.every((other) => sameSymbol(first, other)) ? first : undefined;
}

function targetOfCall(resolver: Resolver, callee: Value, args: Arguments): Target {
  const again = (value: Value): Target => resolver.bounded(() => targetOfCall(resolver, value, args));
  switch (callee?.kind) {
    case 'symbols': {
      const best = chosen(resolver, callee.symbols, args);
      if (best.length > 0) return best.length === 1 ? best[0] : undefined;
      const [holder] = ofKinds(resolver, callee.symbols, HOLDER_KINDS);
      if (!holder) return constructionTarget(resolver, callee, args);
      // A constant that is only another name for a function passes the call on.
      const content = held(resolver, callee);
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
  if (!hasArguments) return targetOfCall(resolver, resolver.evaluate(path, id), () => []);
  const [kind, callee, ...operands] = expression;
  const args = (): Value[] => operands.map((operand) => resolver.evaluate(path, operand));
  return (kind === 'new' ? constructionTarget : targetOfCall)(
    resolver,
    resolver.evaluate(path, callee),
    args,
  );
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

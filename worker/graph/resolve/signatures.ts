import { CALLED } from '../../core/facts';
import { CONSTRUCTOR } from '../names';
import type { Arguments } from './arguments';
import { inferred, typesInCall } from './inference';
import { memberOf, ownMembers } from './members';
import { bestOverloads, placed, settled, typeAt } from './overloads';
import type { Resolver } from './resolver';
import { CALLABLE_KINDS, held, instanceOf, ofKinds, parametersOf, typesOf } from './types';
import { type Bound, type Callable, either, substitute, symbols, type Value } from './values';

/** What runs when an object is called: its call operator, or the one method of its interface. */
export function callOperator(resolver: Resolver, object: Value): Value {
  const { callMethod = CALLED, functionType } = resolver.rules;
  const operator =
    (object?.kind === 'outside' && functionType?.(object)) || memberOf(resolver, object, callMethod, true);
  if (operator || object?.kind !== 'instance' || resolver.definition(object.type)?.kind !== 'interface')
    return operator;
  const { path, index: parent } = object.type;
  const definitions = resolver.reader.facts(path)?.definitions ?? [];
  const index = definitions.findIndex((member) => member.parent === parent && member.kind === 'method');
  return index < 0 ? undefined : symbols([{ path, index, types: typesOf(resolver, object) }]);
}

/** The function type that a type stands for, as a delegate or an interface with one method does. */
export function signatureOf(resolver: Resolver, type: Value): Callable | undefined {
  if (type?.kind === 'function') return type;
  const operator =
    resolver.rules.overloads && type && 'args' in type ? callOperator(resolver, type) : undefined;
  if (operator?.kind !== 'symbols') return operator?.kind === 'function' ? operator : undefined;
  const [method] = operator.symbols;
  return (
    method && {
      kind: 'function',
      parameters: () => parametersOf(resolver, method),
      result: () => resolver.declared(method, resolver.definition(method)?.value),
    }
  );
}

export function constructorsOf(resolver: Resolver, type: Value): Bound[] {
  if (type?.kind !== 'instance') return [];
  const found = ownMembers(resolver, type, resolver.rules.initializer ?? CONSTRUCTOR);
  return ofKinds(resolver, found, CALLABLE_KINDS).filter((each) => !resolver.definition(each)?.isStatic);
}

/** Of the types that overloads want at one position, those that could take a lambda. */
function forLambda(types: Value[]): Value {
  return types.length > 1
    ? either(types.filter((type) => type?.kind !== 'outside' || type.args.length > 0))
    : types[0];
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
      return forLambda(
        callables.map((callable) => {
          const { parameters = [], variadic } = resolver.definition(callable) ?? {};
          return resolver.declared(
            callable,
            parameters[variadic ? Math.min(position, parameters.length - 1) : position],
          );
        }),
      );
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

/** The type that one call wants for an argument, given the overload that it takes and what the others imply. */
export function expectedOf(
  resolver: Resolver,
  named: Value,
  isNew: boolean,
  args: Arguments,
  at: number,
): Value {
  const callee = isNew ? named : held(resolver, settled(resolver, named, args));
  if (callee?.kind === 'function') {
    const parameters = callee.parameters();
    // The library lists only the parameter that takes a lambda.
    const isLast = args.labels?.[at] === '*' || (callee.isOutside && at >= parameters.length);
    const wanted = isLast ? parameters.at(-1) : parameters[at];
    return substitute(wanted, inferred(resolver, parameters.slice(0, at), args.values()));
  }
  if (!isNew && callee?.kind !== 'symbols') return parameterOf(resolver, callee, at);
  const functions =
    callee?.kind === 'symbols' && !isNew ? ofKinds(resolver, callee.symbols, CALLABLE_KINDS) : [];
  const created = functions.length > 0 ? undefined : instanceOf(resolver, callee, args.types());
  // An interface with one method is made from a lambda.
  if (created?.kind === 'instance' && resolver.definition(created.type)?.kind === 'interface') return created;
  const callables = created ? bestOverloads(resolver, constructorsOf(resolver, created), args) : functions;
  // The argument itself is only a sketch here, and must not become what a type parameter stands for.
  const others = {
    ...args,
    values: () => args.values().map((value, each) => (each === at ? undefined : value)),
  };
  return forLambda(
    callables.map((callable) => {
      const position = placed(resolver, callable, args)?.[at] ?? at;
      return substitute(
        typeAt(resolver, { ...callable, types: undefined }, position),
        typesInCall(resolver, callable, others),
      );
    }),
  );
}

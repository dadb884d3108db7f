import type { DefinitionKind } from '../../core/facts';
import { attachedKey, finalName } from '../names';
import { inferred } from './inference';
import { inNamespace, wholeModule } from './modules';
import type { Resolver } from './resolver';
import {
  type Bound,
  either,
  type Instance,
  keyOf,
  type Outside,
  outside,
  type SymbolId,
  sameSymbol,
  substitute,
  type Types,
  type Value,
} from './values';

export const TYPE_KINDS = new Set<DefinitionKind | undefined>(['class', 'interface', 'enum', 'type']);
export const CALLABLE_KINDS = new Set<DefinitionKind | undefined>([
  'function',
  'method',
  'test',
  'component',
  'template',
]);
export const HOLDER_KINDS = new Set<DefinitionKind | undefined>(['field', 'constant']);

const LONGEST_LINEAGE = 40;

/** A type, with its type arguments. */
export type Nominal = Instance | Outside;

/** Those of `found` that are of these kinds, with fallbacks last. */
export function ofKinds(resolver: Resolver, found: Bound[], kinds: Set<DefinitionKind | undefined>): Bound[] {
  const matching = found.filter((symbol) => kinds.has(resolver.definition(symbol)?.kind));
  const isFallback = (symbol: Bound): number => Number(resolver.definition(symbol)?.fallback ?? false);
  return matching.length > 1
    ? matching.sort((left, right) => isFallback(left) - isFallback(right))
    : matching;
}

/** Every part of a partial or reopened type, the one that stands for it first. */
export function partsOf(resolver: Resolver, type: SymbolId): SymbolId[] {
  const definition = resolver.definition(type);
  if (!definition?.partial) return [type];
  const fullName = ({ path, index }: SymbolId): string => {
    const { name, parent = -1, namespace = '', generics = [] } = resolver.definition({ path, index }) ?? {};
    return `${parent < 0 ? namespace : fullName({ path, index: parent })}.${name}<${generics.length}>`;
  };
  const parts = resolver.once(`parts ${fullName(type)}`, () =>
    resolver.reader
      .defining(definition.name)
      .flatMap(
        (path) =>
          resolver
            .index(path)
            ?.named(definition.name)
            .map((index) => ({ path, index })) ?? [],
      )
      .filter((part) => resolver.definition(part)?.partial && fullName(part) === fullName(type)),
  );
  return parts?.length ? parts : [type];
}

export function typesOf(resolver: Resolver, { type, args }: Instance): Map<string, Value> {
  return new Map(resolver.definition(type)?.generics?.map((name, at) => [name, args[at]]));
}

/** Looks through a field or constant to what it holds. */
export function held(resolver: Resolver, value: Value): Value {
  if (value?.kind !== 'symbols') return value;
  const holders = ofKinds(resolver, value.symbols, HOLDER_KINDS);
  for (const holder of holders) {
    const content = resolver.once(`held ${keyOf(holder)}`, () =>
      held(resolver, resolver.evaluate(holder.path, resolver.definition(holder)?.value)),
    );
    if (content) return substitute(content, holder.types);
  }
  return holders.length > 0 ? undefined : value;
}

/** A value of the type that `type` names. */
export function instanceOf(resolver: Resolver, type: Value, typeArguments: Value[]): Value {
  const args = typeArguments.map((argument) => held(resolver, argument));
  switch (type?.kind) {
    case 'symbols': {
      const types = ofKinds(resolver, type.symbols, TYPE_KINDS);
      // `Rule` and `Rule<T>` can be two types.
      const hasArity = (each: Bound): boolean =>
        (resolver.definition(each)?.generics?.length ?? 0) === args.length;
      const named = (resolver.rules.overloads && types.length > 1 && types.find(hasArity)) || types[0];
      if (named) return instanceOfDefinition(resolver, named, args);
      const content = held(resolver, type);
      if (content !== type) return resolver.bounded(() => instanceOf(resolver, content, args));
      // A function can be a constructor.
      return type.symbols[0] && { kind: 'instance', type: type.symbols[0], args };
    }
    case 'function':
      return type.name ? outside(type.name, args) : type;
    case 'namespace': {
      // A namespace takes no type arguments, so `Features<T>` is the type that the namespace is named after.
      const name = type.name.split('.').at(-1) ?? '';
      const namesake =
        args.length > 0 && resolver.rules.nestedNamespaces && inNamespace(resolver, type.name, name);
      return instanceOf(resolver, namesake || outside(name), args);
    }
    case 'outside':
      if (args.length === 0) return outside(type.name, type.args);
      return resolver.rules.transparent?.includes(type.name) ? args[0] : outside(type.name, args);
    case 'module':
      return resolver.once(`whole ${type.path}`, () =>
        instanceOf(resolver, wholeModule(resolver, type.path), args),
      );
    case 'either':
      return type.isOrdered
        ? type.options[0]
        : either(type.options.map((option) => instanceOf(resolver, option, args)));
    case 'instance':
      return args.length > 0 ? { ...type, args } : type;
    default:
      return type;
  }
}

function instanceOfDefinition(resolver: Resolver, named: Bound, args: Value[]): Value {
  const definition = resolver.definition(named);
  const instance: Instance = { kind: 'instance', type: partsOf(resolver, named)[0] ?? named, args };
  if (definition?.kind !== 'type' || definition.value === undefined) return instance;
  const types = new Map([...(named.types ?? []), ...typesOf(resolver, instance)]);
  return substitute(resolver.evaluate(named.path, definition.value), types);
}

export function sameType(left: Value, right: Value): boolean {
  if (left?.kind === 'instance') return right?.kind === 'instance' && sameSymbol(left.type, right.type);
  return left?.kind === 'outside' && right?.kind === 'outside' && left.name === right.name;
}

export function nameOfType(resolver: Resolver, type: Nominal): string {
  return type.kind === 'outside' ? type.name : (resolver.definition(type.type)?.name ?? '');
}

/** Supertypes that are declared away from the type. */
function conformancesOf(resolver: Resolver, type: Nominal): Value[] {
  const name = nameOfType(resolver, type);
  if (!resolver.rules.attachedMembers || !name) return [];
  return resolver.reader.defining(attachedKey(name)).flatMap((path) => {
    const facts = resolver.reader.facts(path);
    return (facts?.conformances ?? []).flatMap(([, subject, base]) => {
      if (!facts || finalName(facts, subject) !== name) return [];
      const declared = instanceOf(resolver, resolver.evaluate(path, subject), []);
      if (!sameType(declared, type)) return [];
      return [substitute(resolver.evaluate(path, base), inferred(resolver, [declared], [type]))];
    });
  });
}

/** What a type extends or implements directly. */
export function basesOf(resolver: Resolver, type: Nominal): Value[] {
  const declared =
    type.kind === 'outside'
      ? []
      : partsOf(resolver, type.type).flatMap((part) => {
          const types = typesOf(resolver, type);
          return (
            resolver.definition(part)?.bases?.map((id) => resolver.declared({ ...part, types }, id)) ?? []
          );
        });
  return [...declared, ...conformancesOf(resolver, type)]
    .map((base) => instanceOf(resolver, base, []))
    .flatMap((base) => (base?.kind === 'either' ? base.options : [base]));
}

/** A type and all its supertypes, each before its own bases. An unknown base is left undefined. */
export function lineageOf(resolver: Resolver, type: Nominal): Value[] {
  const generics = type.kind === 'instance' ? (resolver.definition(type.type)?.generics ?? []) : [];
  const names = Array.from({ length: Math.max(generics.length, type.args.length) }, (_, at) => `^${at}`);
  const key = type.kind === 'instance' ? keyOf(type.type) : type.name;
  const ancestors = resolver.once(`lineage ${names.length} ${key}`, () => {
    const args = names.map((name): Value => ({ kind: 'variable', name, bound: () => undefined }));
    const all = basesOf(resolver, { ...type, args }).flatMap((base) =>
      base?.kind === 'instance' ? lineageOf(resolver, base) : [base],
    );
    return all
      .filter((base, at) => !all.slice(at + 1).some((later) => sameType(later, base)))
      .slice(0, LONGEST_LINEAGE);
  });
  const types = new Map(names.map((name, at) => [name, type.args[at]]));
  return [type, ...(ancestors ?? []).map((ancestor) => substitute(ancestor, types))];
}

export function parametersOf(
  resolver: Resolver,
  symbol: Bound,
  types: Types | undefined = symbol.types,
): Value[] {
  return (resolver.definition(symbol)?.parameters ?? []).map((id) =>
    resolver.declared({ ...symbol, types }, id),
  );
}

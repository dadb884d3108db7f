import { AWAITED, IMPLICIT, RECEIVER, SELF } from '../../core/facts';
import { nearest } from '../../core/repo-paths';
import { attachedKey } from '../names';
import { NO_ARGUMENTS } from './arguments';
import { resultOf } from './calls';
import { extensionsOf } from './extensions';
import { inferred } from './inference';
import { libraryMember } from './library';
import { exported, inFolder, inNamespace } from './modules';
import type { Resolver } from './resolver';
import { parameterOf, signatureOf } from './signatures';
import {
  CALLABLE_KINDS,
  HOLDER_KINDS,
  held,
  instanceOf,
  lineageOf,
  type Nominal,
  nameOfType,
  ofKinds,
  partsOf,
  sameType,
  TYPE_KINDS,
  typesOf,
} from './types';
import {
  type Bound,
  either,
  isFound,
  keyOf,
  outside,
  sameSymbol,
  substitute,
  symbols,
  type Value,
} from './values';

const ANY_TYPE = outside('*');
const NEVER_PROMISED = new Set(['module', 'record', 'function', 'variable']);

function attachedCandidates(resolver: Resolver, type: string, name: string): Bound[] {
  if (!resolver.rules.attachedMembers) return [];
  const paths = nearest(resolver.reader.defining(attachedKey(type, name)), resolver.user, (path) => path);
  return paths.flatMap(
    (path) =>
      resolver
        .index(path)
        ?.attached(type, name)
        .map((index) => ({ path, index })) ?? [],
  );
}

/** Members that are declared outside the type: Go methods, Rust impls, extensions, prototypes. */
function attachedMembers(resolver: Resolver, type: Nominal, name: string, self: Value): Bound[] {
  return attachedCandidates(resolver, nameOfType(resolver, type), name).flatMap((member) => {
    const named = resolver.evaluate(member.path, resolver.definition(member)?.receiver);
    const isSame =
      named?.kind === 'symbols' && type.kind === 'instance' && sameSymbol(named.symbols[0], type.type);
    const receiver = isSame ? type : instanceOf(resolver, named, []);
    if (!sameType(receiver, type)) return [];
    return { ...member, types: inferred(resolver, [receiver], [type]).set(SELF, self) };
  });
}

/** Extensions of a type parameter, which apply to every type within its bound. */
function blanketMembers(resolver: Resolver, lineage: Value[], name: string, self: Value): Bound[] {
  return attachedCandidates(resolver, '', name).flatMap((member) => {
    const receiver = resolver.evaluate(member.path, resolver.definition(member)?.receiver);
    if (receiver?.kind !== 'variable') return [];
    const bound = receiver.bound();
    if (bound && !lineage.some((type) => sameType(type, bound))) return [];
    return { ...member, types: new Map([[receiver.name, self]]) };
  });
}

/** The members of one type, without those that it inherits. */
export function ownMembers(resolver: Resolver, type: Nominal, name: string, self: Value = type): Bound[] {
  const attached = attachedMembers(resolver, type, name, self);
  if (type.kind === 'outside') return attached;
  const types = typesOf(resolver, type).set(SELF, self);
  const declared = partsOf(resolver, type.type).flatMap(
    ({ path, index }) =>
      resolver
        .index(path)
        ?.members(index, name)
        .map((member) => ({ path, index: member, types })) ?? [],
  );
  return [...declared, ...attached];
}

/** A type's members with the extensions that apply to it. If no extension takes a call, the library may. */
function memberOfType(resolver: Resolver, type: Nominal, name: string, self: Value, isProbe: boolean): Value {
  return withExtensions(resolver, inheritedMember(resolver, type, name, self, isProbe), self, name);
}

function withExtensions(resolver: Resolver, member: Value, self: Value, name: string): Value {
  const extensions = extensionsOf(resolver, self, name);
  if (extensions.length === 0) return member;
  if (member?.kind === 'symbols') return { ...member, symbols: [...member.symbols, ...extensions] };
  // Of a receiver that is not sure to fit, what the library says is more likely.
  const isInLibrary = member !== undefined && !(member.kind === 'outside' && member.isGuess);
  const kept = isInLibrary ? extensions.filter(({ isSure }) => isSure) : extensions;
  return kept.length > 0 ? { kind: 'symbols', symbols: kept, otherwise: () => member } : member;
}

function inheritedMember(
  resolver: Resolver,
  type: Nominal,
  name: string,
  self: Value,
  isProbe: boolean,
): Value {
  const { library, overloads, hidesInherited, delegate } = resolver.rules;
  const found = ownMembers(resolver, type, name, self);
  const isSettled = (): boolean =>
    (!overloads || hidesInherited === true) && ofKinds(resolver, found, CALLABLE_KINDS).length > 0;
  if (isSettled()) return symbols(found);
  const lineage = lineageOf(resolver, type);
  for (const base of lineage.slice(1)) {
    if (base?.kind === 'instance' || base?.kind === 'outside')
      found.push(...ownMembers(resolver, base, name, self));
    if (isSettled()) break;
  }
  const isPartial = resolver.rules.namedArguments && lineage.some((base) => base?.kind === 'outside');
  if (found.length > 0) return { kind: 'symbols', symbols: found, isPartial };
  for (const base of [...lineage, ANY_TYPE]) {
    const isOpen = base?.kind === 'record' || base?.kind === 'function';
    const member = isOpen ? memberOf(resolver, base, name, true) : undefined;
    const known = base?.kind === 'outside' ? libraryMember(library, base, name, self) : member;
    if (known) return known;
  }
  if (isProbe) return undefined;
  const blanket = symbols(blanketMembers(resolver, lineage, name, self));
  if (blanket) return blanket;
  if (name === AWAITED) return self;
  if (delegate && type.kind === 'instance' && name !== delegate) {
    const target = resultOf(resolver, memberOfType(resolver, type, delegate, self, true), NO_ARGUMENTS);
    if (target)
      return resolver.once(`delegate ${name} ${keyOf(type.type)}`, () => memberOf(resolver, target, name));
  }
  // A container from outside the repo may still hold values of the repo's types.
  return /^[[\d]/.test(name) || !lineage.some((base) => base?.kind === 'outside')
    ? undefined
    : { ...outside(name), isGuess: true, isPlain: type.kind === 'outside' && type.args.length === 0 };
}

/** A module within a file. Its `value` has what it imports, and its `bases` what it passes on whole. */
function memberOfModule(resolver: Resolver, module: Bound, name: string): Value {
  const own = resolver.index(module.path)?.members(module.index, name) ?? [];
  if (own.length > 0) return symbols(own.map((index) => ({ path: module.path, index })));
  const { value, bases = [] } = resolver.definition(module) ?? {};
  return resolver.once(`module ${name} ${keyOf(module)}`, () =>
    [value, ...bases]
      .map((id) => memberOf(resolver, resolver.evaluate(module.path, id), name, true))
      .find(isFound),
  );
}

/** Where a type and its objects each have a member of one name, the side that was asked comes first. */
function sideFirst(resolver: Resolver, members: Value, isStatic: boolean): Value {
  if (members?.kind !== 'symbols' || members.symbols.length < 2) return members;
  const isOtherSide = (symbol: Bound): number =>
    Number(Boolean(resolver.definition(symbol)?.isStatic) !== isStatic);
  return {
    ...members,
    symbols: members.symbols.toSorted((left, right) => isOtherSide(left) - isOtherSide(right)),
  };
}

function memberOfSymbols(resolver: Resolver, found: Bound[], name: string, isProbe: boolean): Value {
  const owner = symbols(found);
  const [holder] = ofKinds(resolver, found, HOLDER_KINDS);
  if (holder) {
    const content = held(resolver, owner);
    // Code can hang members on a constant that holds a plain object.
    const own = ownMembers(resolver, { kind: 'instance', type: holder, args: [] }, name, content);
    return (
      symbols(own.filter((each) => resolver.definition(each)?.receiver !== undefined)) ??
      memberOf(resolver, content, name, isProbe)
    );
  }
  const module = found.find((symbol) => resolver.definition(symbol)?.kind === 'module');
  const inModule = module && memberOfModule(resolver, module, name);
  if (inModule) return inModule;
  const type = instanceOf(resolver, owner, []);
  if (type?.kind !== 'instance' || ofKinds(resolver, found, TYPE_KINDS).length > 0) {
    return sideFirst(resolver, memberOf(resolver, type, name, isProbe), true);
  }
  // A function's inner functions are not its members.
  return symbols(attachedMembers(resolver, type, name, type));
}

/** What a lambda of a function type gets as `this`, where all the types that it may have agree. */
function receiverOf(resolver: Resolver, type: Value): Value {
  const content = held(resolver, type);
  if (content?.kind === 'function') return held(resolver, content.receiver?.());
  const [first, ...others] =
    content?.kind === 'either' ? content.options.flatMap((option) => receiverOf(resolver, option) ?? []) : [];
  return others.every((other) => sameType(first, other)) ? first : undefined;
}

/** What `it` is in a lambda of a type. There is none only if the type is known to take nothing. */
function onlyParameterOf(resolver: Resolver, type: Value): Value {
  if (signatureOf(resolver, type)?.parameters().length === 0) return undefined;
  return (
    parameterOf(resolver, type, 0) ?? { kind: 'variable', name: '?', bound: () => undefined, isUnknown: true }
  );
}

/**
 * The member `name` of any value. A probe asks only whether the member is there, and gets no guess that it
 * lies outside.
 */
export function memberOf(
  resolver: Resolver,
  owner: Value,
  name: string,
  isProbe = false,
  self = owner,
): Value {
  if (name === RECEIVER) return receiverOf(resolver, owner);
  if (name === IMPLICIT) return onlyParameterOf(resolver, owner);
  // Only what has a type can be a promise.
  if (name === AWAITED && owner && NEVER_PROMISED.has(owner.kind)) return owner;
  return resolver.bounded((): Value => {
    switch (owner?.kind) {
      case 'symbols':
        return memberOfSymbols(resolver, owner.symbols, name, isProbe);
      case 'outside':
        if (owner.name === 'tuple' && /^\d+$/.test(name)) return owner.args[Number(name)];
        return memberOfType(resolver, owner, name, self, isProbe);
      case 'instance':
        return sideFirst(resolver, memberOfType(resolver, owner, name, self, isProbe), false);
      case 'variable': {
        const bound = owner.bound();
        const isCircular = bound?.kind === 'variable' && bound.name === owner.name;
        if (bound) return isCircular ? undefined : memberOf(resolver, bound, name, isProbe, self);
        if (owner.isUnknown) return memberOf(resolver, undefined, name, isProbe);
        return resolver.rules.namedArguments ? memberOfType(resolver, ANY_TYPE, name, self, true) : undefined;
      }
      case 'function':
        return name === resolver.rules.callMethod ? owner : withExtensions(resolver, undefined, owner, name);
      case 'module':
        return exported(resolver, owner.path, name);
      case 'folder':
        return inFolder(resolver, owner.path, name);
      case 'namespace':
        return memberOfNamespace(resolver, owner.name, name);
      case 'record': {
        const value = resolver.evaluate(owner.path, owner.values[owner.keys.lastIndexOf(name)]);
        return substitute(value, owner.types);
      }
      case 'either': {
        // A variable may be bounded by itself, so the options go no deeper than one variable.
        const options =
          self?.kind === 'variable'
            ? owner.options.filter((option) => option?.kind !== 'variable')
            : owner.options;
        const members = options.map((option) =>
          memberOf(resolver, option, name, isProbe, self === owner ? option : self),
        );
        return owner.isOrdered ? (members.find(isFound) ?? members.find(Boolean)) : either(members);
      }
      case undefined:
        return isProbe ? undefined : withExtensions(resolver, undefined, undefined, name);
      default:
        return undefined;
    }
  });
}

/** A name that is not defined here may be an inner namespace, or a member of an outside type of this name. */
function memberOfNamespace(resolver: Resolver, namespace: string, name: string): Value {
  const type = outside(namespace.split('.').at(-1));
  return (
    inNamespace(resolver, namespace, name) ??
    (type.name
      ? withExtensions(
          resolver,
          inheritedMember(resolver, type, name, type, true),
          { ...type, isGuess: true },
          name,
        )
      : undefined) ?? {
      kind: 'namespace',
      name: namespace ? `${namespace}.${name}` : name,
    }
  );
}

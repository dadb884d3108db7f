import type { ExpressionId } from '../../core/facts';

/** A definition in a snapshot. With the index NONE it stands for the file itself. */
export interface SymbolId {
  path: string;
  index: number;
}

/** What type parameters stand for, by name. */
export type Types = ReadonlyMap<string, Value>;

/** A definition as reached through a receiver, which fixes some of its type parameters. */
export interface Bound extends SymbolId {
  types?: Types;
  /** For an extension: the value that it was reached through, and how well that fits it. */
  self?: Value;
  closeness?: number;
  isSure?: boolean;
}

export interface Variable {
  kind: 'variable';
  name: string;
  bound: () => Value;
  /** It stands for a type that could not be inferred. */
  isUnknown?: boolean;
}

export interface Instance {
  kind: 'instance';
  type: SymbolId;
  args: Value[];
}

/** Something that lies outside the repo, or a value of such a type. The name is its last segment. */
export interface Outside {
  kind: 'outside';
  name: string;
  args: Value[];
  /** The name is a member's, and is a type's only if it is used as one. */
  isGuess?: boolean;
  /** It is a member of an outside type that has no type arguments. */
  isPlain?: boolean;
}

/** A lambda, a function type, or with `isOutside` a function of the language's library. */
export interface Callable {
  kind: 'function';
  parameters: () => Value[];
  result: () => Value;
  /** What a lambda of this type gets as `this`. */
  receiver?: () => Value;
  isOutside?: boolean;
  /** For a free function of the library, which may also be a type, as Python's `list` is. */
  name?: string;
}

/** What an expression stands for. It is undefined when that is not known. */
export type Value =
  /**
   * `otherwise` is what the name means in a call that none of these can take. With `isPartial`, a type outside
   * the repo may have more overloads.
   */
  | { kind: 'symbols'; symbols: Bound[]; otherwise?: () => Value; isPartial?: boolean }
  | Instance
  | Outside
  | Callable
  | Variable
  | { kind: 'record'; path: string; keys: string[]; values: ExpressionId[]; types?: Types }
  /** With `isOrdered`, as for the bases behind `super`, the first option that has a member wins. */
  | { kind: 'either'; options: Value[]; isOrdered?: boolean }
  | { kind: 'module'; path: string }
  | { kind: 'folder'; path: string }
  | { kind: 'namespace'; name: string }
  | undefined;

const DEEPEST_TYPE = 6;
const MOST_OPTIONS = 8;

export function outside(name = '', args: Value[] = []): Outside {
  return { kind: 'outside', name, args };
}

export function symbols(found: Bound[]): Value {
  return found.length > 0 ? { kind: 'symbols', symbols: found } : undefined;
}

export function sameSymbol(left: SymbolId | undefined, right: SymbolId | undefined): boolean {
  return left !== undefined && left.path === right?.path && left.index === right.index;
}

export function keyOf({ path, index }: SymbolId): string {
  return `${index} ${path}`;
}

export function either(values: Value[]): Value {
  const flat = values.flatMap((value) => (value?.kind === 'either' ? value.options : (value ?? [])));
  const options = [...new Set(flat)].slice(0, MOST_OPTIONS);
  return options.length > 1 ? { kind: 'either', options } : options[0];
}

/** Whether a search has found something in the repo, as against nothing or a name that may lie outside. */
export function isFound(value: Value): boolean {
  if (value?.kind === 'either') return value.options.some(isFound);
  if (value?.kind === 'function') return !value.isOutside;
  return value !== undefined && value.kind !== 'outside' && value.kind !== 'namespace';
}

/** Replaces type parameters by what they stand for. */
export function substitute(value: Value, types: Types | undefined, depth = 0): Value {
  if (!value || !types?.size) return value;
  if (depth > DEEPEST_TYPE) return undefined;
  const inner = (part: Value): Value => substitute(part, types, depth + 1);
  const merged = (own: Types | undefined): Types =>
    own ? new Map([...own].map(([name, type]) => [name, inner(type)])) : types;
  switch (value.kind) {
    case 'variable':
      return types.get(value.name) ?? (types.has(value.name) ? { ...value, isUnknown: true } : value);
    case 'instance':
    case 'outside':
      return value.args.length === 0 ? value : { ...value, args: value.args.map(inner) };
    case 'either':
      return either(value.options.map(inner));
    case 'function':
      return {
        ...value,
        parameters: () => value.parameters().map(inner),
        result: () => inner(value.result()),
        receiver: value.receiver && (() => inner(value.receiver?.())),
      };
    case 'record':
      return { ...value, types: merged(value.types) };
    default:
      return value;
  }
}

export function hasVariables(value: Value, depth = 0): boolean {
  if (!value || depth > DEEPEST_TYPE) return false;
  if (value.kind === 'either') return value.options.some((option) => hasVariables(option, depth + 1));
  if ('args' in value) return value.args.some((arg) => hasVariables(arg, depth + 1));
  return value.kind === 'variable' || value.kind === 'function' || value.kind === 'record';
}

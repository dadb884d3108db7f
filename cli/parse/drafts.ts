import { type Expression, SELF } from '../../worker/core/facts';
import type { Lookup } from './scope';

/**
 * An expression whose names are not looked up yet, since a name may be declared after its use. It has the
 * shape of an `Expression`, with drafts as operands. Undefined is a value of which nothing is known.
 */
export type Draft =
  readonly [kind: Expression[0], ...operands: (Draft | string | number)[]] | Lookup | undefined;

const MOST_OPTIONS = 6;
const MOST_KEYS = 200;

export const THIS_FILE: Draft = ['file'];

export function member(of: Draft, name: string | undefined): Draft {
  return of && name ? ['member', of, name] : undefined;
}

/** What a call gives. It records no call site: `Extraction.call` does. */
export function resultOf(callee: Draft, args: Draft[] = []): Draft {
  return callee && ['call', callee, ...args];
}

/** A value of a type. Every type that a rule returns is one of these, a `builtin` or a `functionOf`. */
export function instance(type: Draft, typeArguments: Draft[] = []): Draft {
  return type && ['instance', type, ...typeArguments];
}

/** A value of a type of the language, named as in its `library`. A `tuple` has the members 0, 1 and so on. */
export function builtin(name: string, ...typeArguments: Draft[]): Draft {
  return ['builtin', name, ...typeArguments];
}

/** A namespace, or a type in one, by its full dotted name. */
export function namespace(name: string): Draft {
  return ['namespace', name];
}

export function superOf(type: Draft): Draft {
  return type && ['super', type];
}

export function typeVariable(name: string, bound?: Draft): Draft {
  return ['variable', name, bound];
}

/** The receiver's own type, which is `type` or one derived from it. */
export function selfType(type: Draft): Draft {
  return typeVariable(SELF, type);
}

export function functionOf(result: Draft, parameters: Draft[] = []): Draft {
  return ['function', result, ...parameters];
}

export function parameterOf(callable: Draft, position: number): Draft {
  return callable && ['parameter', callable, String(position)];
}

export function either(options: Draft[]): Draft {
  const known = options.filter(Boolean).slice(0, MOST_OPTIONS);
  return known.length > 1 ? ['either', ...known] : known[0];
}

/** Only keys that are plain names are kept, since others are data. */
export function record(entries: [key: string, value: Draft][]): Draft {
  const known = entries
    .filter(([key, value]) => value && /^(?:[\p{L}_$][\p{L}\d_$]*|\[\w+\])$/u.test(key))
    .slice(0, MOST_KEYS);
  if (known.length === 0) return undefined;
  return ['record', known.map(([key]) => key).join(' '), ...known.map(([, value]) => value)];
}

export function isKind(draft: Draft, kind: Expression[0]): boolean {
  return Array.isArray(draft) && draft[0] === kind;
}

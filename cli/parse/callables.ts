import { builtin, type Draft, functionOf, isKind, parameterOf } from './drafts';
import type { Extraction } from './extraction';
import type { Declared } from './findings';
import type { SyntaxNode } from './syntax';

/** The parts of one parameter, wherever a grammar keeps them. */
export interface Parameter {
  name?: string;
  /** What a call must write before the argument. */
  label?: string;
  type?: SyntaxNode;
  /** Its type, when no node spells it out. */
  value?: Draft;
  initial?: SyntaxNode;
  isVariadic?: boolean;
  /** The type in which a variadic parameter holds its arguments, if not `Array`. */
  collection?: string;
  /** A variadic parameter's `type` is that of the collection, not of an item. */
  isWhole?: boolean;
  /** Binds its value, when it is a pattern and has no `name`. */
  bind?: (value: Draft) => void;
}

/** Binds a parameter that follows rules of its language's own, and returns its type. */
export type ParameterRule = (given: Draft) => Draft;

/** Binds a parameter and returns its declared type. With none, it holds `given`, or else its default. */
export function bindParameter(parameter: Parameter, file: Extraction, given?: Draft): Draft {
  const { name, type, value, initial, isVariadic, collection = 'Array', bind } = parameter;
  const declaredType = file.visit(type) ?? value;
  const initialType = file.visit(initial, declaredType);
  const held =
    isVariadic && !parameter.isWhole
      ? builtin(collection, declaredType)
      : (declaredType ?? given ?? initialType);
  if (bind) bind(held);
  else file.bind(name, held);
  return declaredType;
}

/** Binds a lambda's parameters and returns their types. One with no type gets what the context expects. */
export function bindExpected(
  parameters: (Parameter | ParameterRule)[],
  expected: Draft,
  file: Extraction,
): Draft[] {
  return parameters.map((parameter, position) => {
    const given = parameterOf(expected, position);
    if (typeof parameter === 'function') return parameter(given);
    const { name, type, bind } = parameter;
    return bindParameter({ name, type, bind }, file, given);
  });
}

/** Binds the parameters of the function being read, and records what a call must give. */
export function takeParameters(declared: Declared, parameters: Parameter[], file: Extraction): Draft[] {
  declared.parameters = parameters.map((parameter) => bindParameter(parameter, file));
  declared.labels = parameters.flatMap(({ label, initial, isVariadic }) =>
    label ? label + (initial || isVariadic ? '?' : '') : [],
  );
  declared.variadic = parameters.at(-1)?.isVariadic;
  declared.required = parameters.filter(({ initial, isVariadic }) => !initial && !isVariadic).length;
  return declared.parameters;
}

/** Reads a lambda, and returns what a call of it gives. */
export function closureResult(
  parameters: (Parameter | ParameterRule)[],
  expected: Draft,
  file: Extraction,
  readBody: () => void,
): Draft {
  return file.inside(undefined, () => {
    bindExpected(parameters, expected, file);
    readBody();
  });
}

/** A lambda whose value also tells how many parameters it has, by which an overload can be chosen. */
export function closure(
  parameters: (Parameter | ParameterRule)[],
  expected: Draft,
  file: Extraction,
  readBody: () => void,
): Draft {
  let types: Draft[] = [];
  const result = file.inside(undefined, () => {
    types = bindExpected(parameters, expected, file);
    readBody();
  });
  return functionOf(
    result,
    types.map((type, at) => (typeof parameters[at] === 'function' ? undefined : type)),
  );
}

/** Past this position an argument is not told which overload its call takes. */
const MOST_EXPECTED = 24;

/**
 * Visits the arguments of a call that chooses among overloads. What each is expected to be depends on those
 * before it and, for a lambda, on its parameters. It must not depend on the argument's own value.
 */
export function visitArguments(
  [kind, callee]: [kind: 'call' | 'new', callee: Draft],
  args: SyntaxNode[],
  marker: Draft[],
  file: Extraction,
): Draft[] {
  const values: Draft[] = args.map(() => undefined);
  for (const [at, argument] of args.entries()) {
    const known: [typeof kind, ...Draft[]] | undefined =
      at < MOST_EXPECTED ? [kind, callee, ...values, ...marker] : undefined;
    const value = file.visit(
      argument,
      callee && known ? ['expected', known, String(at)] : parameterOf(callee, at),
    );
    if (known && Array.isArray(value) && isKind(value, 'function'))
      known[at + 2] = functionOf(undefined, value.slice(2));
    values[at] = value;
  }
  return values;
}

/** Reads statements of which the last is the result. */
export function returnLast(statements: SyntaxNode[] | undefined, file: Extraction): void {
  file.visitAll(statements?.slice(0, -1));
  file.returns(statements?.at(-1));
}

import { builtin, type Draft, functionOf, parameterOf } from './drafts';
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
}

/** Binds the parameters of the function being read, and records what a call must give. */
export function takeParameters(declared: Declared, parameters: Parameter[], file: Extraction): Draft[] {
  declared.parameters = parameters.map(({ name, type, value, initial, isVariadic }) => {
    const declaredType = file.visit(type) ?? value;
    const initialType = file.visit(initial, declaredType);
    file.bind(name, isVariadic ? builtin('Array', declaredType) : (declaredType ?? initialType));
    return declaredType;
  });
  declared.labels = parameters.flatMap(({ label, initial, isVariadic }) =>
    label ? label + (initial || isVariadic ? '?' : '') : [],
  );
  declared.variadic = parameters.at(-1)?.isVariadic;
  declared.required = parameters.filter(({ initial, isVariadic }) => !initial && !isVariadic).length;
  return declared.parameters;
}

/** A lambda. A parameter with no type gets the one that the context expects. */
export function closure(
  parameters: Parameter[],
  expected: Draft,
  file: Extraction,
  readBody: () => void,
): Draft {
  const result = file.inside(undefined, () => {
    for (const [position, { name, type }] of parameters.entries()) {
      file.bind(name, file.visit(type) ?? parameterOf(expected, position));
    }
    readBody();
  });
  return functionOf(
    result,
    parameters.map(() => undefined),
  );
}

/** Reads statements of which the last is the result. */
export function returnLast(statements: SyntaxNode[] | undefined, file: Extraction): void {
  file.visitAll(statements?.slice(0, -1));
  file.returns(statements?.at(-1));
}

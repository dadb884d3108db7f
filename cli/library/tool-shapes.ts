import type * as z from 'zod';
import type { DefinedTool } from '../../worker/tools';

/** A type with no name left in it. Remapping the keys keeps the compiler from quoting a field's declaration. */
type Plain<Value> = unknown extends Value
  ? unknown
  : Value extends readonly unknown[]
    ? { [Index in keyof Value]: Plain<Value[Index]> }
    : Value extends object
      ? { [Key in keyof Value as Key extends string ? `${Key}` : Key]: Plain<Value[Key]> }
      : Value;

/** Where a schema accepts any input and normalises it, the published type is the normalised form. */
type InputOf<Given, Parsed> = {
  [Key in keyof Given]: unknown extends Given[Key] ? Parsed[Key & keyof Parsed] : Given[Key];
};

type Shapes = {
  [Tool in DefinedTool as Tool['name']]: {
    input: InputOf<z.input<Tool['input']>, z.output<Tool['input']>>;
    data: Awaited<ReturnType<Tool['run']>>;
  };
};

declare function spelledOut<Value>(): Plain<Value>;

/**
 * Every tool's arguments and result, from the registry. Only its type is ever imported. It has no annotation, so
 * the compiler writes the type out in full, and the published declarations need none of the Worker's.
 */
export const shapes = spelledOut<Shapes>();

import type { shapes } from './tool-shapes';

type Shapes = typeof shapes;

export type ToolName = keyof Shapes;
export type ToolInput<Name extends ToolName> = Shapes[Name]['input'];

export interface ToolReply<Name extends ToolName> {
  project: string;
  /** What a model reads. */
  text: string;
  /** The same answer for programs. */
  data: Shapes[Name]['data'];
}

type CamelCase<Name extends string> = Name extends `${infer Head}_${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Name;

type Arguments<Input> = Partial<Input> extends Input ? [input?: Input] : [input: Input];

/** One method for each tool: `get_project_context` is `getProjectContext`. */
export type ToolMethods = {
  [Name in ToolName as CamelCase<Name>]: (...input: Arguments<ToolInput<Name>>) => Promise<ToolReply<Name>>;
};

/** What parsing one file yields, without looking at any other. Lines count from 1. */
export interface Facts {
  /** `text` for a file in no known language. */
  language: string;
  lines: number;
  /** The size of the whole file. */
  tokens: number;
  /** Of the text. It tells whether a file that a memory names has changed. */
  hash: string;
  /** Absent for a file that a person wrote. Binary and minified files are not parsed. */
  nature?: 'binary' | 'generated' | 'minified';
  /** Parents come before their members. */
  definitions: Definition[];
  imports: Import[];
  /** What other files can import, by name. */
  exports: [name: string, value: ExpressionId][];
  /** Imports whose every name this file passes on. */
  reexports: number[];
  calls: Call[];
  references: Use[];
  /** Each distinct expression once. */
  expressions: Expression[];
}

export type DefinitionKind =
  | 'class'
  | 'interface'
  | 'enum'
  | 'type'
  | 'module'
  | 'function'
  | 'method'
  | 'field'
  | 'constant'
  | 'heading'
  | 'key'
  | 'test';

export interface Definition {
  name: string;
  kind: DefinitionKind;
  /** The line of the name. */
  line: number;
  /** The whole range, with decorators and the doc comment. */
  start: number;
  end: number;
  /** The enclosing definition, or NONE. */
  parent: number;
  signature: string;
  /** The first line of the doc comment. */
  doc?: string;
  /** A hash of the body. */
  hash: string;
  /** What a function returns, or what a field or constant holds. */
  value?: ExpressionId;
  bases?: ExpressionId[];
}

export interface Import {
  /** The module, as written. */
  from: string;
  /** The imported name, or `*` for the module itself. */
  name: string;
  line: number;
}

/** `owner` is the definition that holds the call, or NONE at the top of the file. */
export type Call = [line: number, name: string, callee: ExpressionId, owner: number];

export type ReferenceKind = 'read' | 'write' | 'type' | 'value';

/** A mention of a name that is not a call. */
export type Use = [line: number, name: string, value: ExpressionId, owner: number, kind: ReferenceKind];

/** An index into `Facts.expressions`, or NONE where nothing is known. */
export type ExpressionId = number;
export const NONE = -1;

/** How to find a value, in a form that all languages share. Local variables are already replaced. */
export type Expression =
  | [kind: 'name', unboundName: string]
  | [kind: 'definition', index: number]
  | [kind: 'import', index: number]
  | [kind: 'member', of: ExpressionId, name: string]
  | [kind: 'call', callee: ExpressionId]
  | [kind: 'instance', ofType: ExpressionId]
  | [kind: 'super', ofClass: ExpressionId];

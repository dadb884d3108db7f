import type { AddressFacts } from './address-facts';

/** What parsing one file yields, without looking at any other. Lines count from 1. */
export interface Facts extends AddressFacts {
  /** `text` for a file in no known language. */
  language: string;
  lines: number;
  /** The estimated size of the whole file. */
  tokens: number;
  /** Of the text. It tells whether a file that a memory names has changed. */
  hash: string;
  /** Absent for a file that a person wrote. Binary and minified files are not parsed. */
  nature?: 'binary' | 'generated' | 'minified';
  /** In a component or a template: the first line that did not parse. The facts may then lack some uses. */
  brokenAt?: number;
  /** In other code: the grammar found a fault. Sound code has some too, where a macro or new syntax misleads it. */
  hasSyntaxError?: true;
  /** Parents come before their members. */
  definitions: Definition[];
  imports: Import[];
  calls: Call[];
  references: Use[];
  /** Each distinct expression once. Operands come before what uses them. */
  expressions: Expression[];
  /** What other files can import, by name. */
  exports?: [name: string, value: ExpressionId][];
  /** Modules whose every name this file passes on. */
  reexports?: ExpressionId[];
  /** Modules, namespaces and types whose every name this file can use unqualified. */
  opens?: ExpressionId[];
  /** Those of `opens` that hold for the files around this one too, as a `global using` does. */
  sharedOpens?: ExpressionId[];
  /** Supertypes that are declared away from the type, as by a Rust `impl` or a Swift `extension`. */
  conformances?: Conformance[];
  manifest?: Manifest;
}

export type DefinitionKind =
  | 'class'
  | 'interface'
  | 'enum'
  | 'type'
  | 'module'
  | 'function'
  | 'method'
  | 'component'
  | 'template'
  | 'table'
  | 'field'
  | 'constant'
  | 'heading'
  | 'key'
  | 'suite'
  | 'test';

/** What a definition's declaration says about it, apart from types. */
export interface Traits {
  /**
   * A `setup` block runs for each test beside it. A `fixture` runs for the tests that ask for it. A `route` is
   * the statement that declares one, with its handler if that is written in place.
   */
  role?: 'constructor' | 'setup' | 'fixture' | 'route';
  /** The names of its type parameters. */
  generics?: string[];
  /** How many arguments a call must give, if fewer than `parameters`. */
  required?: number;
  /** The last parameter takes any number of arguments, each of its type. */
  variadic?: boolean;
  /**
   * Where arguments have labels or names: each parameter's, with `*` after one that takes any number of them,
   * and then `?` after one that may be left out.
   */
  labels?: string[];
  /** Applies to every value that fits its `receiver`, where it is in scope and no member fits. */
  isExtension?: boolean;
  /** The preprocessor replaces it before any other name is looked up. */
  isMacro?: boolean;
  /** Belongs to the type itself, where its objects may have a member of the same name. */
  isStatic?: boolean;
  /** Chosen only when nothing else has the name: a prototype, or a variant that the default build omits. */
  fallback?: boolean;
  /** One of several parts of a type, as with a partial or reopened class. */
  partial?: boolean;
  /** Not seen from other files of its namespace, as with `static` in C. */
  hidden?: boolean;
}

export interface Definition extends Traits {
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
  /** The same without its own name, so that it outlasts a rename. */
  shape?: string;
  /** The dotted name of the namespace that holds it directly. The global one is the empty string. */
  namespace?: string;
  /** What a function returns, what a field or constant holds, or what an alias stands for. */
  value?: ExpressionId;
  bases?: ExpressionId[];
  parameters?: ExpressionId[];
  /** For a member that is declared outside its type: that type. */
  receiver?: ExpressionId;
}

export interface Import {
  /** The module, as written. */
  from: string;
  /** The imported name, or `*` for the module itself. */
  name: string;
  line: number;
}

/** What a tsconfig.json, package.json, go.mod, Cargo.toml or pyproject.toml says about imports. */
export interface Manifest {
  /** The name under which others import the package. */
  name?: string;
  /** Other manifests, as written. */
  extends?: string[];
  /** Folders or files where modules start, relative to the manifest. */
  roots?: string[];
  /** Namespaces and types that every file below it can use unqualified. */
  opens?: string[];
  /** From a specifier, which may hold one `*`, to the places to try. */
  paths?: [specifier: string, targets: string[]][];
}

/**
 * `owner` is the definition that holds the call, or NONE at the top of the file. `callee` is a `call` or
 * `new` expression in a language where the arguments choose among overloads.
 */
type Call = [line: number, name: string, callee: ExpressionId, owner: number];

export type ReferenceKind = 'read' | 'write' | 'type' | 'value';

/** A mention of a name that is not a call. */
export type Use = [line: number, name: string, value: ExpressionId, owner: number, kind: ReferenceKind];

type Conformance = [line: number, type: ExpressionId, base: ExpressionId];

/** An index into `Facts.expressions`, or NONE where nothing is known. */
export type ExpressionId = number;
export const NONE = -1;

/** Members that no source spells out: an item of a loop, an index, what `await` gives, a call of an object. */
export const ELEMENT = '[each]';
export const INDEXED = '[at]';
export const AWAITED = '[await]';
export const CALLED = '[call]';
/** What a function type takes as `this`. It is also the name of the last parameter, which holds that type. */
export const RECEIVER = '[this]';
/**
 * What the source leaves unwritten. As a member of a function type it is the `it` of a lambda. As the only
 * argument of a construction it marks one that is a call only if the type has a constructor.
 */
export const IMPLICIT = '[implicit]';
/**
 * Starts the name of a last operand that holds a call's labels, and has its type arguments. `_` is no label,
 * and `*` a trailing closure.
 */
export const LABELS = '[labels]';
/** The type parameter that stands for the receiver's own type. */
export const SELF = 'Self';
/** Before a template's file name: the export that is the class whose members it uses. */
export const CLASS_OF = '[class of]';
/** The export that a module is as a whole, as with `module.exports = …`. */
export const WHOLE_MODULE = '=';

/** How to find a value, in a form that all languages share. Local variables are already replaced. */
export type Expression =
  /** A name that the file's scopes don't bind, as seen from a namespace. */
  | [kind: 'name', name: string, namespace: string]
  /** A member of `scope` if it has one of that name, as with an implicit `this`. */
  | [kind: 'within', scope: ExpressionId, name: string, otherwise: ExpressionId]
  /** A name that a framework supplies, such as a pytest fixture. */
  | [kind: 'provided', name: string]
  /** Several indexes are overloads, or a type and a value of one name. */
  | [kind: 'definition', ...indexes: number[]]
  | [kind: 'import', index: number]
  | [kind: 'file']
  | [kind: 'namespace', name: string]
  | [kind: 'member', of: ExpressionId, name: string]
  | [kind: 'call', callee: ExpressionId, ...args: ExpressionId[]]
  | [kind: 'new', type: ExpressionId, ...args: ExpressionId[]]
  /** A value of a type. */
  | [kind: 'instance', type: ExpressionId, ...typeArguments: ExpressionId[]]
  /** A value of one of the language's own types. */
  | [kind: 'builtin', name: string, ...typeArguments: ExpressionId[]]
  | [kind: 'super', ofType: ExpressionId]
  | [kind: 'variable', typeParameter: string, bound: ExpressionId]
  | [kind: 'function', result: ExpressionId, ...parameters: ExpressionId[]]
  /** What a function takes at a position. It types the parameters of a lambda that is passed there. */
  | [kind: 'parameter', of: ExpressionId, position: string]
  /** The same for one call, which holds the arguments up to that position, and so chooses among overloads. */
  | [kind: 'expected', call: ExpressionId, position: string]
  /** A union, an intersection, or a variable that was assigned on several paths. */
  | [kind: 'either', ...options: ExpressionId[]]
  /** An object literal or type: `keys` has a space between names, and one value follows for each. */
  | [kind: 'record', keys: string, ...values: ExpressionId[]];

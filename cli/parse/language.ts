import type { Manifest } from '../../worker/core/facts';
import type { Draft } from './drafts';
import type { Extraction } from './extraction';
import type { SyntaxNode } from './syntax';

/**
 * Records what a node declares and uses, visits the children that matter, and returns the node's value if it
 * has one. `expected` is the type that the context wants, from which a lambda learns its parameters' types.
 */
// biome-ignore lint/suspicious/noConfusingVoidType: a rule for a statement returns nothing.
export type Rule = (node: SyntaxNode, file: Extraction, expected: Draft) => Draft | void;

/** By type of node. Where there is no rule, the children are visited. */
export type Rules = Record<string, Rule>;

/** How to draw facts from one language's syntax tree. */
export interface Language {
  /** A key of the table in `core/file-languages.ts`, which says which files it reads. */
  name: string;
  /** A key of grammars.json. */
  grammar: string;
  rules: Rules;
  /**
   * How other files see top-level names: those given to `export` (the default), `all` of them by import, or
   * through the `namespace` that they are declared in, with no import.
   */
  sharing?: 'all' | 'namespace';
  /** Inside a type, a bare name may be a member. */
  implicitThis?: boolean;
  /** Arguments choose among functions of one name. */
  overloads?: boolean;
  /** One scope may declare a name twice, as for a module and a function, and it then stands for either. */
  sharedNames?: boolean;
  /** A name that the file does not bind may be the repo's, as another crate's is. */
  ambientNames?: boolean;
  /** Without `ambientNames`: the unbound names that may still be the repo's, since a framework imports them. */
  autoImported?: RegExp;
  /** A local variable comes before the members of a lambda's receiver. */
  localsFirst?: boolean;
  /** It has `#if`. */
  conditionals?: boolean;
  /** Rewrites what the grammar can't read. Every offset must stay. */
  prepare?(source: string): string;
}

/** A file that says how imports resolve. */
export interface ManifestFormat {
  name: string;
  /** Tested on the file's name. */
  files: RegExp;
  read(source: string): Manifest;
}

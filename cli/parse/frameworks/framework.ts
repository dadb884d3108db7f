import type { Draft } from '../drafts';
import type { Extraction } from '../extraction';
import type { SyntaxNode } from '../syntax';

/**
 * Looks at a node before its language does. `read` applies the language's rule and gives the node's value. If
 * the hook does not call it, it runs afterwards. A value that the hook returns stands in for the node's own.
 */
// biome-ignore lint/suspicious/noConfusingVoidType: most hooks return nothing.
export type Hook = (node: SyntaxNode, file: Extraction, read: () => Draft) => Draft | void;

/** The conventions of one framework, as far as one file shows them. */
export interface Framework {
  /** Its fixture has this name. */
  name: string;
  /** By `Language.name`. */
  languages: string[];
  /** Tested on a file's text. The hooks are left out of a file that fails it. */
  sign: RegExp;
  /** By types of node, with spaces between. */
  hooks: Record<string, Hook>;
}

export const SCRIPTS = ['typescript', 'tsx', 'javascript'];

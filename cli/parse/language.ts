import type { Node } from 'web-tree-sitter';
import type { Extraction } from './extraction';

/** How to draw facts from one language's syntax tree. */
export interface Language {
  name: string;
  /** A key of grammars.json. */
  grammar: string;
  extensions: string[];
  /** What to record at each type of node. Nodes are visited in source order, parents first. */
  rules: Record<string, (node: Node, file: Extraction) => void>;
  /** Whether every top-level name can be imported, with no `export`. */
  exportsAll?: boolean;
}

import type { Language, Parser, Tree } from 'web-tree-sitter';
import { deadlineIn } from './deadline';
import { parserFor, runtimeModule } from './grammar';
import { type SourceText, SyntaxNode } from './syntax';

const PARSE_DEADLINE_MS = 10_000;
const PUNCTUATION = /^[(){}[\],;."'`]$/;

type CursorStep =
  | 'new'
  | 'delete'
  | 'goto_first_child'
  | 'goto_next_sibling'
  | 'goto_parent'
  | 'current_node_type_id'
  | 'current_field_id'
  | 'start_index'
  | 'end_index';

/**
 * web-tree-sitter's own exports, as Emscripten leaves them. They keep the cursor in a
 * buffer inside WASM. The public cursor copies it in and out at each step, which costs more than the walk.
 */
const wasm = runtimeModule as Record<`_ts_tree_cursor_${CursorStep}_wasm`, (tree: number) => number>;

enum Treatment {
  Keep,
  Comment,
  Token,
  Drop,
}

/** Parses with one grammar, and yields plain trees. */
export class TreeReader {
  readonly #parser: Parser;
  readonly #types: string[];
  readonly #fields: (string | undefined)[];
  readonly #treatments: Treatment[];

  constructor(parser: Parser) {
    const language = parser.language as Language;
    this.#parser = parser;
    // As keys of an object the names are interned, and then compare by identity.
    const interned = (name: string): string => Object.keys({ [name]: true })[0] ?? name;
    this.#types = Array.from(language.types, (type) => interned(type ?? 'ERROR'));
    this.#fields = Array.from(language.fields, (field) => (field ? interned(field) : undefined));
    this.#treatments = this.#types.map((type, id) => {
      if (language.nodeTypeIsNamed(id)) return type.endsWith('comment') ? Treatment.Comment : Treatment.Keep;
      return PUNCTUATION.test(type) ? Treatment.Drop : Treatment.Token;
    });
  }

  /** Parses `text`, which stands at `offset` in `source`. `inspect` sees tree-sitter's own tree while it lasts. */
  parse(
    text: string,
    source: SourceText,
    offset = 0,
    inspect?: (tree: Tree) => void,
  ): { root: SyntaxNode; hasError: boolean } {
    const tree = this.#parser.parse(text, null, { progressCallback: deadlineIn(PARSE_DEADLINE_MS) });
    if (!tree) {
      this.#parser.reset();
      throw new Error(`parsing took over ${PARSE_DEADLINE_MS / 1000} s`);
    }
    try {
      inspect?.(tree);
      return {
        root: this.#copy(tree, source, offset, offset + text.length),
        hasError: tree.rootNode.hasError,
      };
    } finally {
      tree.delete();
    }
  }

  #copy(tree: Tree, source: SourceText, offset: number, end: number): SyntaxNode {
    const address = (tree as unknown as [number])[0];
    const root = new SyntaxNode(tree.rootNode.type, undefined, offset, end, undefined, source);
    // Reading the root has left it in the buffer, where the new cursor starts from.
    wasm._ts_tree_cursor_new_wasm(address);
    let parent = wasm._ts_tree_cursor_goto_first_child_wasm(address) ? root : undefined;
    while (parent) {
      const node = this.#copyCurrent(address, parent, offset);
      if (node && wasm._ts_tree_cursor_goto_first_child_wasm(address)) {
        parent = node;
        continue;
      }
      while (parent && !wasm._ts_tree_cursor_goto_next_sibling_wasm(address)) {
        wasm._ts_tree_cursor_goto_parent_wasm(address);
        parent = parent.parent;
      }
    }
    wasm._ts_tree_cursor_delete_wasm(address);
    return root;
  }

  #copyCurrent(address: number, parent: SyntaxNode, offset: number): SyntaxNode | undefined {
    const id = wasm._ts_tree_cursor_current_node_type_id_wasm(address);
    const treatment = this.#treatments[id];
    if (treatment === Treatment.Drop) return undefined;
    const type = this.#types[id] ?? 'ERROR';
    const field = this.#fields[wasm._ts_tree_cursor_current_field_id_wasm(address)];
    if (treatment === Treatment.Token) {
      parent.addToken(type);
      if (!field) return undefined;
    }
    const start = offset + wasm._ts_tree_cursor_start_index_wasm(address);
    let end = offset + wasm._ts_tree_cursor_end_index_wasm(address);
    if (treatment === Treatment.Comment) {
      while (end > start && parent.source.text.charCodeAt(end - 1) <= 32) end--;
      parent.source.comments.set(end, start);
      return undefined;
    }
    const node = new SyntaxNode(type, field, start, end, parent, parent.source);
    parent.addChild(node);
    return node;
  }
}

const readers = new Map<string, TreeReader>();

/** This thread's reader for a key of grammars.json. */
export async function readerFor(grammar: string): Promise<TreeReader> {
  const reader = readers.get(grammar) ?? new TreeReader(await parserFor(grammar));
  readers.set(grammar, reader);
  return reader;
}

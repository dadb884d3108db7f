import { type Expression, type ExpressionId, NONE } from '../../worker/core/facts';
import type { Draft } from './drafts';
import { Lookup } from './scope';

const DEEPEST_EXPRESSION = 200;
/** Kinds that mean nothing when their first operand is unknown. */
const NEEDS_OPERAND = new Set(['member', 'call', 'new', 'instance', 'super', 'parameter', 'expected']);

/** Turns drafts into expressions, each stored once. */
export class ExpressionTable {
  readonly expressions: Expression[] = [];
  readonly #ids = new Map<string, ExpressionId>();
  readonly #done = new Map<Draft, ExpressionId>();
  readonly #keepsArity: boolean;
  readonly #mayBeFree: (name: string) => boolean;

  /** A name that the file does not bind, and that fails `mayBeFree`, can only be the language's own. */
  constructor(keepsArity: boolean, mayBeFree: (name: string) => boolean) {
    this.#keepsArity = keepsArity;
    this.#mayBeFree = mayBeFree;
  }

  add(draft: Draft, depth = 0): ExpressionId {
    if (!draft || depth > DEEPEST_EXPRESSION) return NONE;
    let id = this.#done.get(draft);
    if (id !== undefined) return id;
    // A variable that is defined by itself is unknown.
    this.#done.set(draft, NONE);
    id = draft instanceof Lookup ? this.add(draft.resolve().value, depth + 1) : this.#store(draft, depth);
    this.#done.set(draft, id);
    return id;
  }

  /** False for a local variable, and for what is sure to lie outside the repo. */
  mayNameDefinition(draft: Draft, isWrite = false): boolean {
    if (draft instanceof Lookup && draft.resolve().isVariable) return false;
    let root = draft;
    // The key of a literal that is passed to a function can be the repo's only if the function can.
    let isKey = isWrite;
    for (let step = 0; root && step < DEEPEST_EXPRESSION; step++) {
      isKey &&= !(root instanceof Lookup);
      if (root instanceof Lookup) root = root.resolve().value;
      else if (root[0] === 'member' || (root[0] === 'call' && step > 0)) root = root[1] as Draft;
      else if (root[0] === 'parameter' && isKey) root = root[1] as Draft;
      else if (root[0] === 'name') return this.#mayBeFree(String(root[1]));
      else return root[0] === 'builtin' ? root.length > 2 : step > 0 || root[0] !== 'variable';
    }
    return false;
  }

  #store(draft: Exclude<Draft, Lookup | undefined>, depth: number): ExpressionId {
    const kind = draft[0];
    const parts: (string | number)[] = [kind];
    for (let at = 1; at < draft.length; at++) {
      const operand = draft[at];
      const part =
        typeof operand === 'string' || typeof operand === 'number' ? operand : this.add(operand, depth + 1);
      if (at === 1 && part === NONE && NEEDS_OPERAND.has(kind)) return NONE;
      if (kind !== 'either' || (part !== NONE && !parts.includes(part))) parts.push(part);
    }
    if (kind === 'either' && parts.length <= 2) return (parts[1] as ExpressionId | undefined) ?? NONE;
    if (!this.#keepsArity && (kind === 'call' || kind === 'new')) while (parts.at(-1) === NONE) parts.pop();
    const key = parts.join('\0');
    let id = this.#ids.get(key);
    if (id === undefined) {
      id = this.expressions.push(parts as Expression) - 1;
      this.#ids.set(key, id);
    }
    return id;
  }
}

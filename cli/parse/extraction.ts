import { createHash } from 'node:crypto';
import type { Node } from 'web-tree-sitter';
import {
  type Definition,
  type DefinitionKind,
  type Expression,
  type ExpressionId,
  type Facts,
  type Import,
  NONE,
} from '../../worker/core/facts';
import { redact } from '../../worker/core/redact';
import type { Language } from './language';

/** An expression whose names are not looked up yet, since a name may be declared after its use. */
export type Draft =
  | Extract<Expression, { 0: 'name' | 'definition' | 'import' }>
  | [kind: 'lookup', name: string, scope: Scope]
  | [kind: 'member', of: Draft, name: string]
  | [kind: 'call' | 'instance' | 'super', operand: Draft]
  | undefined;

interface Scope {
  end: number;
  outer?: Scope;
  /** The definition whose body this is, or NONE. */
  owner: number;
  names: Map<string, Draft>;
}

export interface DefinitionParts {
  kind: DefinitionKind;
  name: Node;
  /** The node with its decorators and modifiers. */
  range: Node;
  body?: Node | null;
  parent?: number;
  value?: Draft;
  bases?: Draft[];
}

const LONGEST_SIGNATURE = 200;
const DEEPEST_EXPRESSION = 64;

/** Collects one file's facts as a language's rules report them, and keeps track of lexical scope. */
export class Extraction {
  readonly #source: string;
  readonly #language: Language;
  readonly #top: Scope = { end: Number.POSITIVE_INFINITY, owner: NONE, names: new Map() };
  #scope: Scope = this.#top;
  readonly #definitions: { definition: Definition; value: Draft; bases: Draft[] }[] = [];
  readonly #imports: Import[] = [];
  readonly #exports = new Map<string, Draft>();
  readonly #reexports: number[] = [];
  readonly #calls: [line: number, name: string, callee: Draft, owner: number][] = [];
  readonly #expressions: Expression[] = [];
  readonly #expressionIds = new Map<string, ExpressionId>();

  constructor(source: string, language: Language) {
    this.#source = source;
    this.#language = language;
  }

  /** The definition being read, or NONE. */
  get owner(): number {
    return this.#scope.owner;
  }

  definitionAt(index: number): Definition | undefined {
    return this.#definitions[index]?.definition;
  }

  visit(node: Node): void {
    while (this.#scope.outer && node.startIndex >= this.#scope.end) this.#scope = this.#scope.outer;
    this.#language.rules[node.type]?.(node, this);
  }

  /** Opens a scope that lasts to the end of `node`. */
  open(node: Node, owner: number = this.owner): void {
    this.#scope = { end: node.endIndex, outer: this.#scope, owner, names: new Map() };
  }

  /** Declares a name in the current scope. The first declaration stands. */
  bind(name: string, value: Draft): void {
    if (!this.#scope.names.has(name)) this.#scope.names.set(name, value);
  }

  lookup(name: string): Draft {
    return ['lookup', name, this.#scope];
  }

  define({ kind, name, range, body, parent = this.owner, value, bases = [] }: DefinitionParts): number {
    let first = range;
    while (
      first.previousSibling?.type === 'comment' &&
      first.previousSibling.endPosition.row === first.startPosition.row - 1
    ) {
      first = first.previousSibling;
    }
    const head = this.#source.slice(name.startIndex, body?.startIndex ?? name.endIndex);
    const text = this.#source.slice(range.startIndex, range.endIndex);
    const definition: Definition = {
      name: name.text,
      kind,
      line: name.startPosition.row + 1,
      start: first.startPosition.row + 1,
      end: range.endPosition.row + 1,
      parent,
      signature: redact(head).replace(/\s+/g, ' ').trim().slice(0, LONGEST_SIGNATURE),
      hash: createHash('sha1').update(text).digest('hex').slice(0, 8),
    };
    return this.#definitions.push({ definition, value, bases }) - 1;
  }

  import(from: string, name: string, at: Node): Draft {
    return ['import', this.#imports.push({ from: redact(from), name, line: at.startPosition.row + 1 }) - 1];
  }

  export(name: string, value: Draft): void {
    this.#exports.set(name, value);
  }

  /** Passes on every name of a module. */
  reexport(from: string, at: Node): void {
    this.#reexports.push(this.#imports.length);
    this.import(from, '*', at);
  }

  call(name: Node, callee: Draft): void {
    this.#calls.push([name.startPosition.row + 1, name.text, callee, this.owner]);
  }

  finish(): Omit<Facts, 'language' | 'lines' | 'tokens' | 'hash'> {
    const exported = this.#language.exportsAll ? this.#top.names : this.#exports;
    return {
      definitions: this.#definitions.map(({ definition, value, bases }) => ({
        ...definition,
        ...(value && { value: this.#intern(value) }),
        ...(bases.length > 0 && { bases: bases.map((base) => this.#intern(base)) }),
      })),
      imports: this.#imports,
      exports: [...exported].map(([name, value]) => [name, this.#intern(value)]),
      reexports: this.#reexports,
      calls: this.#calls.map(([line, name, callee, owner]) => [line, name, this.#intern(callee), owner]),
      references: [],
      expressions: this.#expressions,
    };
  }

  #intern(draft: Draft, depth = 0): ExpressionId {
    if (!draft || depth > DEEPEST_EXPRESSION) return NONE;
    switch (draft[0]) {
      case 'lookup': {
        let scope: Scope | undefined = draft[2];
        while (scope && !scope.names.has(draft[1])) scope = scope.outer;
        return this.#intern(scope ? scope.names.get(draft[1]) : ['name', draft[1]], depth + 1);
      }
      case 'name':
      case 'definition':
      case 'import':
        return this.#store(draft);
      default: {
        const operand = this.#intern(draft[1], depth + 1);
        if (operand === NONE) return NONE;
        return this.#store(draft[0] === 'member' ? ['member', operand, draft[2]] : [draft[0], operand]);
      }
    }
  }

  #store(expression: Expression): ExpressionId {
    const key = expression.join(' ');
    const id = this.#expressionIds.get(key) ?? this.#expressions.push(expression) - 1;
    this.#expressionIds.set(key, id);
    return id;
  }
}

import type { Draft } from './drafts';

export interface Binding {
  value: Draft;
  /** Bindings and lookups are numbered in the order they are met. */
  time: number;
  /** A `variable` holds from its declaration on, and a `hoisted` one in its whole scope. */
  kind: 'variable' | 'hoisted' | 'declaration';
}

/** A block, a function's body or a type's body. */
export class Scope {
  readonly outer: Scope | undefined;
  readonly names = new Map<string, Binding[]>();
  /** What is searched for a member when `names` lacks a name. */
  opened: Draft[] | undefined;
  /** Set where definitions belong directly to a namespace. */
  namespace: string | undefined;
  /** Set on the body of a definition or a lambda. */
  body: 'type' | 'function' | undefined;

  constructor(outer?: Scope) {
    this.outer = outer;
  }

  add(name: string, binding: Binding): void {
    const bindings = this.names.get(name);
    if (bindings) bindings.push(binding);
    else this.names.set(name, [binding]);
  }

  /** The binding in force at a time. `isLater` is for code that runs after the scope has, as a closure does. */
  at(name: string, time: number, isLater = false, skipsVariables = false): Binding | undefined {
    const bindings = this.names.get(name);
    if (!bindings) return undefined;
    for (let index = bindings.length - 1; index >= 0; index--) {
      const binding = bindings[index] as Binding;
      if (skipsVariables && binding.kind !== 'declaration') continue;
      if (binding.time <= time && (binding.value || !isLater || binding.kind !== 'hoisted')) return binding;
    }
    const hoisted = bindings.filter(({ kind }) =>
      skipsVariables ? kind === 'declaration' : kind !== 'variable',
    );
    return hoisted.find(({ value }) => value) ?? hoisted[0];
  }

  get enclosingNamespace(): string {
    return this.namespace ?? this.outer?.enclosingNamespace ?? '';
  }
}

/** A use of a name, to be resolved when the whole file has been read. */
export class Lookup {
  readonly name: string;
  readonly scope: Scope;
  readonly time: number;
  readonly skipsVariables: boolean;
  readonly localsFirst: boolean;
  /** It does not search what its own scope has opened. */
  looksPast = false;

  constructor(name: string, scope: Scope, time: number, skipsVariables: boolean, localsFirst = false) {
    this.localsFirst = localsFirst;
    this.name = name;
    this.scope = scope;
    this.time = time;
    this.skipsVariables = skipsVariables;
  }

  /** What the name stands for, and whether that is a local variable. */
  resolve(): { value: Draft; isVariable: boolean } {
    const opened: Draft[] = [];
    let binding: Binding | undefined;
    let isLater = false;
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.outer) {
      binding = scope.at(this.name, this.time, isLater, this.skipsVariables);
      if (binding && this.localsFirst && binding.kind !== 'declaration' && scope.body !== 'type')
        opened.length = 0;
      if (binding) break;
      if (scope.opened && !(this.looksPast && scope === this.scope)) opened.push(...scope.opened);
      if (scope.body === 'function') isLater = true;
    }
    const lexical: Draft = binding ? binding.value : ['name', this.name, this.scope.enclosingNamespace];
    return {
      value: opened.reduceRight<Draft>(
        (otherwise, scope) => ['within', scope, this.name, otherwise],
        lexical,
      ),
      isVariable: binding !== undefined && binding.kind !== 'declaration',
    };
  }
}

/** Keeps the names in a draft that were looked up directly in `scope` from searching what it has opened. */
export function lookPast(draft: Draft, scope: Scope): void {
  if (draft instanceof Lookup) draft.looksPast ||= draft.scope === scope;
  else if (draft?.[0] === 'instance' || draft?.[0] === 'member' || draft?.[0] === 'builtin') {
    for (const operand of draft) if (typeof operand === 'object') lookPast(operand, scope);
  }
}

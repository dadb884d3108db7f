import { type Definition, type ExpressionId, NONE } from '../core/facts';
import { IMPORT_RULES } from './languages';
import type { Snapshot } from './snapshot';

/** A definition in a snapshot. With the index NONE it stands for the file itself. */
export interface SymbolId {
  path: string;
  index: number;
}

/** What an expression stands for. `outside` is known to lie outside the repo. */
export type Value =
  ({ kind: 'definition' | 'instance' } & SymbolId) | { kind: 'module'; path: string } | { kind: 'outside' };

const OUTSIDE: Value = { kind: 'outside' };

/** Follows expressions through imports, members and types. The same code serves every language. */
export class Resolver {
  readonly #snapshot: Snapshot;
  /** Questions being answered. Meeting one again is a cycle, and has no answer. */
  readonly #open = new Set<string>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  /** The file that an import names. */
  locate(importer: string, specifier: string): string | undefined {
    return this.#rules(importer)?.locate(specifier, importer, this.#snapshot);
  }

  evaluate(path: string, id: ExpressionId | undefined): Value | undefined {
    const expression = this.#snapshot.facts(path)?.expressions[id ?? NONE];
    if (!expression) return undefined;
    return this.#once(`${path}\0${id}`, () => {
      switch (expression[0]) {
        case 'name':
          return this.#exported(path, expression[1]) ?? OUTSIDE;
        case 'definition':
          return { kind: 'definition', path, index: expression[1] };
        case 'import':
          return this.#imported(path, expression[1]);
        case 'member':
          return this.#member(this.#held(this.evaluate(path, expression[1])), expression[2]);
        case 'call':
          return this.#result(this.#held(this.evaluate(path, expression[1])));
        case 'instance':
          return instanceOf(this.#held(this.evaluate(path, expression[1])));
        case 'super':
          return instanceOf(this.#bases(this.evaluate(path, expression[1]))[0]);
      }
    });
  }

  #once(question: string, answer: () => Value | undefined): Value | undefined {
    if (this.#open.has(question)) return undefined;
    this.#open.add(question);
    try {
      return answer();
    } finally {
      this.#open.delete(question);
    }
  }

  #rules(path: string): (typeof IMPORT_RULES)[string] | undefined {
    return IMPORT_RULES[this.#snapshot.facts(path)?.language ?? ''];
  }

  #definition({ path, index }: SymbolId): Definition | undefined {
    return this.#snapshot.facts(path)?.definitions[index];
  }

  #imported(path: string, index: number): Value | undefined {
    const imported = this.#snapshot.facts(path)?.imports[index];
    const module = imported && this.locate(path, imported.from);
    if (!imported || !module) return OUTSIDE;
    return imported.name === '*' ? { kind: 'module', path: module } : this.#exported(module, imported.name);
  }

  #exported(path: string, name: string): Value | undefined {
    const facts = this.#snapshot.facts(path);
    const found = this.#once(`${path}\0export ${name}`, () => {
      const own = facts?.exports.find(([exported]) => exported === name);
      if (own) return this.evaluate(path, own[1]);
      return facts?.reexports
        .map((index) => this.#imported(path, index))
        .map((module) => (module?.kind === 'module' ? this.#exported(module.path, name) : undefined))
        .find(Boolean);
    });
    const submodule = found ? undefined : this.#rules(path)?.submodule?.(path, name, this.#snapshot);
    return submodule ? { kind: 'module', path: submodule } : found;
  }

  /** Looks through a field, constant or type alias to what it holds. */
  #held(value: Value | undefined): Value | undefined {
    if (value?.kind !== 'definition') return value;
    const definition = this.#definition(value);
    if (!definition || !['field', 'constant', 'type'].includes(definition.kind)) return value;
    if (definition.value === undefined) return value;
    return this.#once(`${value.path}\0held ${value.index}`, () =>
      this.#held(this.evaluate(value.path, definition.value)),
    );
  }

  #result(callee: Value | undefined): Value | undefined {
    if (callee?.kind !== 'definition') return undefined;
    const definition = this.#definition(callee);
    return definition?.kind === 'class' ? instanceOf(callee) : this.evaluate(callee.path, definition?.value);
  }

  #bases(type: Value | undefined): (Value | undefined)[] {
    if (type?.kind !== 'definition' && type?.kind !== 'instance') return [];
    return (this.#definition(type)?.bases ?? []).map((base) => this.#held(this.evaluate(type.path, base)));
  }

  #member(owner: Value | undefined, name: string): Value | undefined {
    if (!owner || owner.kind === 'outside') return owner;
    if (owner.kind === 'module') return this.#exported(owner.path, name);
    const definitions = this.#snapshot.facts(owner.path)?.definitions ?? [];
    const index = definitions.findIndex((member) => member.parent === owner.index && member.name === name);
    if (index !== NONE) return { kind: 'definition', path: owner.path, index };
    return this.#once(`${owner.path}\0${owner.index}.${name}`, () => {
      const inherited = this.#bases(owner).map((base) => this.#member(base, name));
      return inherited.find((member) => member?.kind === 'definition') ?? inherited.find(Boolean);
    });
  }
}

function instanceOf(type: Value | undefined): Value | undefined {
  return type?.kind === 'definition' ? { ...type, kind: 'instance' } : type;
}

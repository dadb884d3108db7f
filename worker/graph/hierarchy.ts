import { type Definition, NONE } from '../core/facts';
import type { CodeSymbol, Graph } from './graph';
import { Incoming } from './incoming';
import { Memo } from './memo';
import { attachedKey, CONSTRUCTOR, DERIVING } from './names';
import { memberOf, ownMembers } from './resolve/members';
import { sameParameters } from './resolve/overloads';
import type { Resolver } from './resolve/resolver';
import { basesOf, CALLABLE_KINDS, instanceOf, lineageOf, partsOf, TYPE_KINDS } from './resolve/types';
import {
  type Bound,
  type Instance,
  keyOf,
  type SymbolId,
  sameSymbol,
  symbols,
  type Value,
} from './resolve/values';

const MOST_KEPT_TYPES = 20_000;

function plainInstance({ path, index }: SymbolId): Instance {
  return { kind: 'instance', type: { path, index }, args: [] };
}

function instancesIn(values: Value[]): Instance[] {
  return values.filter((value) => value?.kind === 'instance');
}

/** Which types extend which, and which methods override which. */
export class Hierarchy {
  readonly #graph: Graph;
  readonly #incoming: Incoming;
  readonly #below = new Memo<CodeSymbol>(MOST_KEPT_TYPES);

  constructor(graph: Graph) {
    this.#graph = graph;
    this.#incoming = new Incoming(graph.snapshot, graph.edges, {
      prefix: DERIVING,
      onEdge: ({ subtype }) => subtype && graph.symbol(subtype),
    });
  }

  supertypes(type: CodeSymbol): CodeSymbol[] {
    const resolver = this.#graph.edges.resolver(type.path);
    if (!resolver || type.kind === 'module') return [];
    const declared = instancesIn(basesOf(resolver, plainInstance(type))).map((base) => base.type);
    if (!resolver.rules.structural || type.kind === 'interface') return this.#symbols(declared);
    const methods = this.#symbolsOfPackage(resolver, type).filter((method) =>
      sameSymbol(this.#typeOf(resolver, method), type),
    );
    return this.#symbols([
      ...declared,
      ...methods.flatMap(({ name }) => this.#satisfied(resolver, type, name)),
    ]);
  }

  subtypes(type: CodeSymbol): CodeSymbol[] {
    const declared = this.#incoming.to(type).flatMap(({ subtype }) => subtype ?? []);
    const resolver = this.#graph.edges.resolver(type.path);
    if (!resolver?.rules.structural || type.kind !== 'interface') return this.#symbols(declared);
    const [rarest] = this.#required(resolver, type)
      .map(({ name }) => this.#methodsNamed(name))
      .sort((left, right) => left.length - right.length);
    const implementers = (rarest ?? [])
      .flatMap((method) => this.#typeOf(resolver, method) ?? [])
      .filter(
        (candidate) =>
          resolver.definition(candidate)?.kind !== 'interface' && this.#implements(resolver, candidate, type),
      );
    return this.#symbols([...declared, ...implementers]);
  }

  overridden(method: CodeSymbol): CodeSymbol[] {
    const resolver = this.#graph.edges.resolver(method.path);
    const isMember = (method.kind === 'method' || method.kind === 'field') && method.role !== 'constructor';
    const type = resolver && isMember ? this.#typeOf(resolver, method) : undefined;
    if (!resolver || !type) return [];
    const bases = instancesIn(lineageOf(resolver, plainInstance(type)).slice(1));
    if (resolver.rules.structural) {
      // Embedding promotes methods and overrides none.
      const interfaces =
        resolver.definition(type)?.kind === 'interface' ? [] : this.#satisfied(resolver, type, method.name);
      bases.splice(0, bases.length, ...interfaces.map(plainInstance));
    }
    const members = bases.flatMap((base) => ownMembers(resolver, base, method.name));
    return this.#symbols(
      members.filter((member) => !resolver.rules.overloads || sameParameters(resolver, method, member)),
    );
  }

  /** `onFile` may use each file that is read for a type's subtypes, while it is at hand. */
  implementations(symbol: CodeSymbol, onFile?: (path: string) => void): CodeSymbol[] {
    if (TYPE_KINDS.has(symbol.kind)) return this.#descendants(symbol, onFile);
    const resolver = this.#graph.edges.resolver(symbol.path);
    const type = resolver && this.#typeOf(resolver, symbol);
    if (!resolver || !type) return [];
    const definers = new Set(resolver.reader.defining(symbol.name));
    // The index can't find an operator's name, and then does not know the symbol's own file either.
    const mayHaveIt = ({ path, name, partial }: CodeSymbol): boolean =>
      definers.has(path) ||
      !definers.has(symbol.path) ||
      partial === true ||
      (resolver.rules.attachedMembers === true &&
        resolver.reader.mayBeDefined(attachedKey(name, symbol.name)));
    const members = this.#symbols([type])
      .flatMap((base) => this.#descendants(base))
      .filter(mayHaveIt)
      .flatMap((subtype) => ownMembers(resolver, plainInstance(subtype), symbol.name));
    return this.#symbols(members).filter((member) =>
      this.overridden(member).some((base) => sameSymbol(base, symbol)),
    );
  }

  /** The symbols whose calls are calls of this one: itself, and a type and its constructors for each other. */
  calledAs(symbol: CodeSymbol): CodeSymbol[] {
    const resolver = this.#graph.edges.resolver(symbol.path);
    if (!resolver) return [symbol];
    const { overloads, initializer } = resolver.rules;
    if (overloads && TYPE_KINDS.has(symbol.kind)) {
      return [symbol, ...this.#symbols(ownMembers(resolver, plainInstance(symbol), CONSTRUCTOR))];
    }
    const isInitializer = !overloads && (symbol.role === 'constructor' || symbol.name === initializer);
    const type = isInitializer ? this.#typeOf(resolver, symbol) : undefined;
    return [symbol, ...this.#symbols(type ? [type] : [])];
  }

  wholeOf(type: SymbolId): SymbolId {
    const resolver = this.#graph.edges.resolver(type.path);
    return (resolver && partsOf(resolver, type)[0]) ?? type;
  }

  ownerOf(member: CodeSymbol): SymbolId | undefined {
    const isMember = member.kind === 'method' || member.kind === 'field';
    const resolver = isMember ? this.#graph.edges.resolver(member.path) : undefined;
    const type = resolver && this.#typeOf(resolver, member);
    return type && this.wholeOf(type);
  }

  members({ path, index }: SymbolId, name: string): CodeSymbol[] {
    const resolver = this.#graph.edges.resolver(path);
    const found = resolver && memberOf(resolver, symbols([{ path, index }]), name, true);
    return found?.kind === 'symbols' ? this.#symbols(found.symbols) : [];
  }

  #symbols(ids: SymbolId[]): CodeSymbol[] {
    return [...new Map(ids.map((id) => [keyOf(id), id])).values()].flatMap(
      (id) => this.#graph.symbol(id) ?? [],
    );
  }

  #descendants(type: CodeSymbol, onFile?: (path: string) => void): CodeSymbol[] {
    return this.#below.get(keyOf(type), () => {
      const seen = new Set([keyOf(type)]);
      let found: CodeSymbol[] = [];
      for (let level = [type]; level.length > 0; found = found.concat(level)) {
        this.#incoming.prepare(level, onFile);
        level = level
          .flatMap((base) => this.subtypes(base))
          .filter((subtype) => !seen.has(keyOf(subtype)) && seen.add(keyOf(subtype)));
      }
      return found;
    });
  }

  /** The type that a member belongs to. */
  #typeOf(resolver: Resolver, member: CodeSymbol): SymbolId | undefined {
    const { path, parent, receiver } = member;
    const isInType = parent !== NONE && TYPE_KINDS.has(resolver.definition({ path, index: parent })?.kind);
    const declared = isInType ? symbols([{ path, index: parent }]) : undefined;
    const type = instanceOf(
      resolver,
      receiver === undefined ? declared : resolver.evaluate(path, receiver),
      [],
    );
    return type?.kind === 'instance' ? type.type : undefined;
  }

  #methodsNamed(name: string): CodeSymbol[] {
    const reader = this.#graph.edges.reader();
    const ids = reader.defining(name).flatMap(
      (path) =>
        this.#graph.edges
          .resolver(path, reader)
          ?.index(path)
          ?.named(name)
          .map((index) => ({ path, index })) ?? [],
    );
    return this.#symbols(ids).filter(({ kind }) => kind === 'method');
  }

  /** The attached methods in the files that use a type's name and share its package. */
  #symbolsOfPackage({ rules }: Resolver, type: CodeSymbol): CodeSymbol[] {
    return this.#graph.snapshot
      .using(type.name)
      .filter((path) => rules.sees?.(type.path, path))
      .sort()
      .flatMap((path) => this.#graph.symbolsIn(path))
      .filter(({ receiver }) => receiver !== undefined);
  }

  /** The methods of an interface and of those that it embeds. */
  #required(resolver: Resolver, contract: SymbolId): Definition[] {
    return instancesIn(lineageOf(resolver, plainInstance(contract))).flatMap(({ type }) =>
      (resolver.reader.facts(type.path)?.definitions ?? []).filter(
        ({ parent, kind }) => parent === type.index && kind === 'method',
      ),
    );
  }

  #implements(resolver: Resolver, type: SymbolId, contract: SymbolId): boolean {
    return this.#required(resolver, contract).every((required) => {
      const fits = (member: Bound): boolean => {
        const { kind, parameters } = resolver.definition(member) ?? {};
        return CALLABLE_KINDS.has(kind) && parameters?.length === required.parameters?.length;
      };
      const found = memberOf(resolver, plainInstance(type), required.name);
      return found?.kind === 'symbols' ? found.symbols.some(fits) : found?.kind === 'outside';
    });
  }

  /** The interfaces with a method of this name that a type implements by its methods alone. */
  #satisfied(resolver: Resolver, type: SymbolId, name: string): SymbolId[] {
    const contracts = resolver.reader.remember(`interfaces with ${name}`, () =>
      this.#methodsNamed(name)
        .map(({ path, parent }) => ({ path, index: parent }))
        .filter((owner) => this.#graph.symbol(owner)?.kind === 'interface'),
    );
    return contracts.filter((contract) => this.#implements(resolver, type, contract));
  }
}

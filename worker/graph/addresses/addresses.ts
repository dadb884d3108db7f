import { ADDRESS_KINDS, type AddressKind, HOLE } from '../../core/address-facts';
import { NONE } from '../../core/facts';
import type { Edge, Edges } from '../edges';
import { append } from '../file-index';
import { CONVENTIONS } from '../frameworks';
import { addressKey } from '../names';
import { Scan } from '../pace';
import { handlerTarget } from '../resolve/calls';
import { imported } from '../resolve/modules';
import { keyOf, type SymbolId, sameSymbol } from '../resolve/values';
import type { Snapshot } from '../snapshot';
import { labelOf, type WholeAddress, type WholeUse } from './address';
import { byMethod, withTokens } from './controllers';
import { meantRoutes, raterOf } from './route-matching';
import { joinPaths, Routers, routerKey } from './routers';
import { wholeName, wholeText } from './texts';

function cached<Key, Value>(cache: Map<Key, Value>, key: Key, compute: () => Value): Value {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as Value;
}

/** What `read` gives for each file, in order. It is gathered in slices, by whichever queries ask for it. */
function gathering<Item>(paths: Iterable<string>, read: (path: string) => Item[]): () => Item[] {
  const items: Item[] = [];
  const scan = new Scan([...new Set(paths)].sort(), (path) => {
    for (const item of read(path)) items.push(item);
  });
  return () => {
    scan.finish({ whole: true });
    return items;
  };
}

function edgeOf({ path, line, owner, isMention }: WholeUse, address: WholeAddress, target: SymbolId): Edge {
  const label = labelOf(address);
  return { kind: isMention ? 'value' : 'call', path, line, name: label, address: label, owner, target };
}

/** From the statement that declares an address to a handler that stands elsewhere. */
function handlerEdges(addresses: WholeAddress[]): Edge[] {
  return addresses
    .filter(({ symbol, handler }) => !sameSymbol(symbol, handler))
    .map(({ path, line, symbol, handler, ...address }) => ({
      kind: 'call',
      path,
      line,
      name: labelOf(address),
      owner: symbol.index,
      target: handler,
    }));
}

/** The routes, jobs, events and templates of one snapshot, and their uses. It reads only what is asked for. */
export class Addresses {
  readonly #snapshot: Snapshot;
  readonly #edges: Edges;
  readonly #declared: Map<string, WholeAddress[]>;
  readonly #ofKind: Map<AddressKind, () => WholeAddress[]>;
  readonly #used = new Map<string, WholeUse[]>();
  readonly #usesOfKind = new Map<AddressKind, () => WholeUse[]>();
  readonly #meant = new Map<WholeUse, WholeAddress[]>();
  readonly #raters = new Map<WholeUse, ReturnType<typeof raterOf>>();
  #bySymbol: Map<string, WholeAddress[]> | undefined;
  #routers: Routers | undefined;

  /** Where `snapshot` hides only some uses, it shares what is declared with `whole`. */
  constructor(snapshot: Snapshot, edges: Edges, whole?: Addresses) {
    this.#snapshot = snapshot;
    this.#edges = edges;
    this.#declared = whole ? whole.#declared : new Map();
    this.#ofKind = whole ? whole.#ofKind : new Map();
  }

  /** The addresses that a file declares, or has by its place. */
  in(path: string): WholeAddress[] {
    return this.#declared.get(path) ?? this.#keep(path, [...this.#written(path), ...this.#byPlace(path)]);
  }

  all(kind: AddressKind): WholeAddress[] {
    return cached(this.#ofKind, kind, () => {
      const conventions = CONVENTIONS.filter(
        (convention) => convention.kind === kind && convention.addressesOf,
      );
      const placed = [...this.#snapshot.paths()].filter((path) =>
        conventions.some(({ files }) => files.test(path)),
      );
      return gathering([...this.#snapshot.defining(addressKey(kind)), ...placed], (path) =>
        this.in(path).filter((address) => address.kind === kind),
      );
    })();
  }

  /** The addresses that a definition declares or handles. With the index NONE, those of the file itself. */
  of(symbol: SymbolId): WholeAddress[] {
    if (!this.#bySymbol) {
      const all = ADDRESS_KINDS.flatMap((kind) => this.all(kind));
      this.#bySymbol = new Map();
      for (const address of all) {
        for (const key of new Set([keyOf(address.symbol), keyOf(address.handler)]))
          append(this.#bySymbol, key, address);
      }
    }
    return this.#bySymbol.get(keyOf(symbol)) ?? [];
  }

  /** The whole name of a definition that is a route. */
  nameOf(symbol: SymbolId): string | undefined {
    const routes = this.in(symbol.path).filter((address) => sameSymbol(address.symbol, symbol));
    const methods = new Set(routes.map(({ method }) => method ?? 'ANY'));
    return routes[0] && `${[...methods].join('|')} ${routes[0].name}`;
  }

  /** A file's uses of addresses, whether or not any address fits. */
  usesIn(path: string): WholeUse[] {
    const uses = this.#snapshot.facts(path)?.addressUses;
    if (!uses) return [];
    return cached(this.#used, path, () => {
      const resolver = this.#edges.resolver(path);
      return uses.map((use) => ({
        ...use,
        path,
        name: (use.kind === 'route' ? wholeText : wholeName)(resolver, path, use.name),
      }));
    });
  }

  /** The addresses that a use leads to. */
  meantBy(use: WholeUse): WholeAddress[] {
    return cached(this.#meant, use, () => {
      const candidates = this.all(use.kind);
      if (use.kind === 'route') {
        let imports: Set<string> | undefined;
        return meantRoutes(candidates, use, () => (imports ??= this.#importedBy(use.path)));
      }
      const chosen = CONVENTIONS.map(({ kind, choose }) =>
        kind === use.kind ? choose?.(use, candidates) : undefined,
      );
      return chosen.find(Boolean) ?? candidates.filter(({ name }) => name === use.name && name !== HOLE);
    });
  }

  usesOf(address: WholeAddress): WholeUse[] {
    const { kind } = address;
    const uses = cached(this.#usesOfKind, kind, () =>
      gathering(this.#snapshot.using(addressKey(kind)), (path) =>
        this.usesIn(path).filter((use) => use.kind === kind),
      ),
    )();
    return uses.filter(
      (use) =>
        (kind !== 'route' ||
          this.#meant.has(use) ||
          cached(this.#raters, use, () => raterOf(use))(address) !== undefined) &&
        this.meantBy(use).includes(address),
    );
  }

  /** The edges that leave a file: from its uses to their handlers, and from its routes to theirs. */
  edgesIn(path: string): Edge[] {
    const uses = this.usesIn(path).flatMap((use) =>
      this.meantBy(use).map((address) => edgeOf(use, address, address.handler)),
    );
    return [...uses, ...handlerEdges(this.in(path))];
  }

  edgesTo({ path, index }: SymbolId): Edge[] {
    const target = { path, index };
    const addresses = this.of(target);
    return [
      ...addresses.flatMap((address) => this.usesOf(address).map((use) => edgeOf(use, address, target))),
      ...handlerEdges(addresses.filter(({ handler }) => sameSymbol(handler, target))),
    ];
  }

  /** Most files have none, and are not worth an entry. */
  #keep(path: string, addresses: WholeAddress[]): WholeAddress[] {
    if (addresses.length > 0) this.#declared.set(path, addresses);
    return addresses;
  }

  #written(path: string): WholeAddress[] {
    const addresses = this.#snapshot.facts(path)?.addresses;
    const resolver = addresses && this.#edges.resolver(path);
    // The parser meets a chain of calls from its end.
    const inOrder = (addresses ?? []).toSorted((left, right) => left.line - right.line);
    return inOrder.flatMap(({ kind, name, line, definition, handler, method, router, alias }) => {
      const symbol = { path, index: definition };
      const target = resolver && handler !== undefined ? handlerTarget(resolver, path, handler) : undefined;
      const runs = typeof target === 'object' ? { path: target.path, index: target.index } : symbol;
      const address = { kind, method, alias, path, line, symbol, handler: runs };
      if (kind !== 'route') return { ...address, name: wholeName(resolver, path, name) };
      this.#routers ??= new Routers(this.#snapshot, this.#edges);
      const own = wholeText(resolver, path, name);
      return this.#routers
        .basesOf(routerKey(resolver, path, router), path)
        .flatMap(({ prefix, namespaces, mountedIn }) => {
          const fullAliases = alias ? namespaces.map((namespace) => namespace + alias) : undefined;
          const route = { ...address, fullAliases, mountedIn, name: joinPaths(prefix, own) };
          return byMethod(withTokens(route, this.#snapshot), this.#snapshot);
        });
    });
  }

  #byPlace(path: string): WholeAddress[] {
    return CONVENTIONS.filter(({ files }) => files.test(path)).flatMap(({ kind, addressesOf }) =>
      (addressesOf?.(path, this.#snapshot) ?? []).map(({ exported, index = NONE, ...address }) => {
        const resolver = exported === undefined ? undefined : this.#edges.resolver(path);
        const value = resolver?.index(path)?.exports.get(exported ?? '');
        const target = resolver && value !== undefined ? handlerTarget(resolver, path, value) : undefined;
        const handler =
          typeof target === 'object' ? { path: target.path, index: target.index } : { path, index };
        const symbol = handler.path === path ? handler : { path, index };
        const definition =
          symbol.index === NONE ? undefined : this.#snapshot.facts(path)?.definitions[symbol.index];
        const line = definition?.line ?? 1;
        return { ...address, kind, path, line, symbol, handler };
      }),
    );
  }

  #importedBy(path: string): Set<string> {
    const resolver = this.#edges.resolver(path);
    const values = this.#snapshot
      .facts(path)
      ?.imports.map((_, index) => resolver && imported(resolver, path, index));
    return new Set(
      values?.flatMap((value) =>
        value?.kind === 'symbols'
          ? value.symbols.map((each) => each.path)
          : value?.kind === 'module'
            ? value.path
            : [],
      ),
    );
  }
}

import { APPLICATION, ROUTER } from '../../core/address-facts';
import { type ExpressionId, NONE } from '../../core/facts';
import { roleOf } from '../../core/file-roles';
import { folderOf, joinPath, nearest } from '../../core/repo-paths';
import type { Edges } from '../edges';
import { append } from '../file-index';
import { CONVENTIONS } from '../frameworks';
import { addressKey } from '../names';
import { wholeModule } from '../resolve/modules';
import type { Resolver } from '../resolve/resolver';
import { keyOf, type Value } from '../resolve/values';
import type { Snapshot } from '../snapshot';
import { wholeText } from './texts';

/** A router that is mounted in more places than this shows only the first. */
const MOST_PREFIXES = 8;
const LONGEST_ALIASING = 8;
/** An application's version follows its prefix, in whichever order the two are set. */
const VERSION = /^v\d/;

interface WholeMount {
  path: string;
  prefix: string;
  on?: string;
  replaces?: boolean;
  namespace?: string;
  isFallback?: boolean;
}

/** One place where a router's routes are served. */
export interface Base {
  prefix: string;
  /** Each text that may stand before the name of a route there. */
  namespaces: string[];
  mountedIn: string[];
}

function keyOfValue(resolver: Resolver, value: Value, depth = 0): string | undefined {
  if (depth > LONGEST_ALIASING) return undefined;
  if (value?.kind === 'either')
    return value.options.map((each) => keyOfValue(resolver, each, depth + 1)).find(Boolean);
  if (value?.kind === 'module') {
    const whole = keyOfValue(resolver, wholeModule(resolver, value.path), depth + 1);
    return whole ?? keyOf({ path: value.path, index: NONE });
  }
  const symbol = value?.kind === 'symbols' ? value.symbols[0] : undefined;
  if (!symbol) return undefined;
  const definition = resolver.definition(symbol);
  const held = definition?.kind === 'constant' ? resolver.evaluate(symbol.path, definition.value) : undefined;
  return keyOfValue(resolver, held, depth + 1) ?? keyOf(symbol);
}

/** The same for every expression that names one router. */
export function routerKey(
  resolver: Resolver | undefined,
  path: string,
  id: ExpressionId | undefined,
): string | undefined {
  const [kind, name] = resolver?.reader.facts(path)?.expressions[id ?? NONE] ?? [];
  if (kind === 'builtin' && name.startsWith(ROUTER)) return `${name} ${path}`;
  if (kind === 'builtin' && name.startsWith(APPLICATION)) return name;
  return resolver && keyOfValue(resolver, resolver.evaluate(path, id));
}

export function joinPaths(...parts: string[]): string {
  return `/${parts.join('/')}`.replace(/\/{2,}/g, '/').replace(/\/(?=\(\/)|(?<=.)\/$/g, '');
}

/** A mount's namespace takes the place of the router's own. In Django, which joins by a colon, both hold. */
function namespacesBelow(outer: Base, { namespace }: WholeMount, own: string): string[] {
  const inner = namespace?.endsWith(':') && own ? [namespace, own] : [namespace ?? own];
  return outer.namespaces.flatMap((start) => inner.map((end) => start + end));
}

/** Where each router of a snapshot is mounted. */
export class Routers {
  readonly #mounts = new Map<string, WholeMount[]>();
  readonly #folders: (WholeMount & { folder: string })[] = [];

  constructor(snapshot: Snapshot, edges: Edges) {
    for (const path of snapshot.defining(addressKey('mount')).toSorted()) {
      const resolver = edges.resolver(path);
      for (const { router, prefix, on, folder, ...manner } of snapshot.facts(path)?.mounts ?? []) {
        const key = routerKey(resolver, path, router);
        if (!key) continue;
        const parent = on === undefined ? undefined : (routerKey(resolver, path, on) ?? '');
        const mount = { ...manner, path, prefix: wholeText(resolver, path, prefix), on: parent };
        if (folder !== undefined) this.#folders.push({ ...mount, folder: joinPath(folderOf(path), folder) });
        else if (key !== parent) append(this.#mounts, key, mount);
      }
    }
  }

  /** Where a router's routes are served, as seen from a file that declares one. */
  basesOf(key: string | undefined, path: string, known = new Map<string, Base[]>()): Base[] {
    if (!key) return [{ prefix: '', namespaces: [''], mountedIn: [] }];
    const earlier = known.get(key);
    if (earlier) return earlier;
    // A router that is met again on the way up is in a cycle, which adds nothing.
    known.set(key, []);
    const own = this.#ownPrefix(key, path);
    const ownName =
      this.#mounts.get(key)?.find(({ on, namespace }) => on === undefined && namespace)?.namespace ?? '';
    const whole = new Map<string, Base>();
    for (const mount of this.#parents(key, path)) {
      for (const outer of this.basesOf(mount.on, path, known)) {
        const prefix = joinPaths(outer.prefix, mount.prefix, mount.replaces ? '' : own);
        const names = [...(whole.get(prefix)?.namespaces ?? []), ...namespacesBelow(outer, mount, ownName)];
        const mountedIn = mount.isFallback ? outer.mountedIn : [mount.path, ...outer.mountedIn];
        whole.set(prefix, { prefix, namespaces: [...new Set(names)].slice(0, MOST_PREFIXES), mountedIn });
      }
    }
    if (whole.size === 0) whole.set(own, { prefix: own, namespaces: [ownName], mountedIn: [] });
    const bases = [...whole.values()].slice(0, MOST_PREFIXES);
    known.set(key, bases);
    return bases;
  }

  #ownPrefix(key: string, path: string): string {
    const own = (this.#mounts.get(key) ?? []).filter(({ on }) => on === undefined);
    // A repo may hold several applications, each with its own prefix.
    const home = nearest(own, path, (mount) => mount.path)[0]?.path;
    const parts = own.filter((mount) => mount.path === home).map(({ prefix }) => prefix);
    if (parts.length > 0)
      return parts.sort((left, right) => Number(VERSION.test(left)) - Number(VERSION.test(right))).join('/');
    const isFile = key === keyOf({ path, index: NONE });
    return (isFile && CONVENTIONS.map(({ prefixOf }) => prefixOf?.(path)).find(Boolean)) || '';
  }

  #parents(key: string, path: string): WholeMount[] {
    const mounts = (this.#mounts.get(key) ?? []).filter(({ on }) => on !== undefined);
    const stated = mounts.filter(({ isFallback }) => !isFallback);
    // A test mounts a router where it likes.
    const served = stated.filter((mount) => roleOf(mount.path) !== 'test');
    if (served.length > 0) return served;
    if (mounts.length > 0 || !key.endsWith(` ${path}`)) return stated.length > 0 ? stated : mounts;
    return this.#folders
      .filter(({ folder }) => path.startsWith(`${folder}/`))
      .map((mount) => ({
        ...mount,
        prefix: mount.prefix + folderOf(path).slice(mount.folder.length).replaceAll('/_', '/:'),
      }));
  }
}

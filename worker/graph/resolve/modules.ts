import { WHOLE_MODULE } from '../../core/facts';
import { folderOf, foldersAbove, nearest } from '../../core/repo-paths';
import { LANGUAGE_RULES } from '../languages';
import type { Located, Supplier } from '../languages/rules';
import { namespaceKey, SHARED_OPENS } from '../names';
import type { Reader } from '../reader';
import { libraryMember } from './library';
import { memberOf } from './members';
import type { Resolver } from './resolver';
import { ofKinds, TYPE_KINDS } from './types';
import { type Bound, isFound, outside, symbols, type Value } from './values';

export function locate(reader: Reader, importer: string, specifier: string): Located | undefined {
  const rules = LANGUAGE_RULES[reader.facts(importer)?.language ?? ''];
  return reader.remember(`locate ${importer}\0${specifier}`, (own) => {
    own.has(importer);
    return rules?.locate(specifier, importer, own);
  });
}

/** A part of an import's path. A function or property may share its name with a package. */
function scopeIn(resolver: Resolver, owner: Value, name: string): Value {
  const member = memberOf(resolver, owner, name);
  if (owner?.kind !== 'namespace' || member?.kind !== 'symbols') return member;
  const isType = ofKinds(resolver, member.symbols, TYPE_KINDS).length > 0;
  return isType ? member : { kind: 'namespace', name: owner.name ? `${owner.name}.${name}` : name };
}

function moduleAt(resolver: Resolver, located: Located | undefined): Value {
  if (located === undefined) return undefined;
  if (typeof located === 'string') return { kind: 'module', path: located };
  if ('folder' in located) return { kind: 'folder', path: located.folder };
  const { namespace } = located;
  const isPlain = resolver.reader.remember(
    `plain ${namespace}`,
    (own) =>
      own.namespaceMember(namespace) !== undefined ||
      !namespace.split('.').some((name) => own.mayBeDefined(name)),
  );
  if (isPlain) return { kind: 'namespace', name: namespace };
  // The name may end in a type, as in a static import.
  return namespace
    .split('.')
    .filter(Boolean)
    .reduce<Value>((owner, name) => scopeIn(resolver, owner, name), { kind: 'namespace', name: '' });
}

export function imported(resolver: Resolver, path: string, index: number): Value {
  const { from = '', name = '*' } = resolver.reader.facts(path)?.imports[index] ?? {};
  const module = moduleAt(resolver, locate(resolver.reader, path, from));
  if (!module) {
    const joined = name === '*' ? undefined : resolver.rules.joinSpecifier?.(from, name);
    const submodule =
      joined === undefined ? undefined : moduleAt(resolver, locate(resolver.reader, path, joined));
    return submodule ?? outside(name === '*' ? from.split(/[/.:]/).at(-1) : name);
  }
  if (name === '*') return module;
  const value = memberOf(resolver, module, name);
  return name === 'default' && !isFound(value) ? module : value;
}

/** What a module is when it is called or extended. */
export function wholeModule(resolver: Resolver, path: string): Value {
  const exports = resolver.index(path)?.exports;
  return resolver.evaluate(path, exports?.get(WHOLE_MODULE) ?? exports?.get('default'));
}

/** Finds a name through `export *` and its kin, which often form cycles. */
function passedOn(resolver: Resolver, path: string, name: string, seen: Set<string>): Value {
  seen.add(path);
  const exports = resolver.index(path)?.exports;
  const own = resolver.evaluate(path, exports?.get(name));
  if (own || name === 'default') return own;
  const whole = exports?.get(WHOLE_MODULE);
  for (const id of [
    ...(whole === undefined ? [] : [whole]),
    ...(resolver.reader.facts(path)?.reexports ?? []),
  ]) {
    const source = resolver.evaluate(path, id);
    if (source?.kind === 'module' && seen.has(source.path)) continue;
    const value =
      source?.kind === 'module'
        ? resolver.bounded(() => passedOn(resolver, source.path, name, seen))
        : memberOf(resolver, source, name, true);
    if (isFound(value) || (source?.kind === 'module' && value)) return value;
  }
  return undefined;
}

export function exported(resolver: Resolver, path: string, name: string): Value {
  const value = resolver.once(`export ${name} ${path}`, () => passedOn(resolver, path, name, new Set()));
  const submodule = value ? undefined : resolver.rules.submodule?.(path, name, resolver.reader);
  return submodule ? { kind: 'module', path: submodule } : value;
}

/** The definitions of a name that stand directly in `namespace`, or without it in any. */
function definitionsIn(resolver: Resolver, paths: string[], name: string, namespace?: string): Bound[] {
  return paths.flatMap((path) => {
    const facts = resolver.reader.facts(path);
    if (!facts || LANGUAGE_RULES[facts.language]?.family !== resolver.rules.family) return [];
    return (resolver.index(path)?.named(name) ?? [])
      .filter((index) => {
        const declaredIn = facts.definitions[index]?.namespace;
        return declaredIn !== undefined && (namespace ?? declaredIn) === declaredIn;
      })
      .map((index) => ({ path, index }));
  });
}

/** Where a name is defined more than once, as in two programs of one repo, the nearest comes first. */
function visibleFrom(resolver: Resolver, user: string, found: Bound[]): Value {
  const ordered = nearest(found, user, ({ path }) => path);
  const visible = resolver.rules.visible?.(ordered, user, resolver.reader);
  return symbols(
    visible ?? ordered.filter((symbol) => symbol.path === user || !resolver.definition(symbol)?.hidden),
  );
}

export function inNamespace(
  resolver: Resolver,
  namespace: string,
  name: string,
  user = resolver.user,
): Value {
  return resolver.once(`in ${namespace} ${name} ${user}`, () => {
    const paths = resolver.reader.defining(
      namespaceKey(namespace, name),
      (path) => resolver.rules.sees?.(user, path) ?? true,
    );
    return visibleFrom(resolver, user, definitionsIn(resolver, paths, name, namespace));
  });
}

export function inFolder(resolver: Resolver, folder: string, name: string): Value {
  const paths = resolver.reader.defining(name, (path) => folderOf(path) === folder);
  return visibleFrom(resolver, resolver.user, definitionsIn(resolver, paths, name));
}

function inEnclosingNamespaces(resolver: Resolver, path: string, name: string, namespace: string): Value {
  const { nestedNamespaces } = resolver.rules;
  for (let at = namespace; at !== ''; at = nestedNamespaces ? at.replace(/\.?[^.]*$/, '') : '') {
    const value = inNamespace(resolver, at, name, path);
    if (value) return value;
    const inner = `${at}.${name}`;
    if (nestedNamespaces && resolver.reader.namespaceMember(inner)) return { kind: 'namespace', name: inner };
  }
  return undefined;
}

/** The files that open namespaces for `path`: those in the folders above it, and the nearest. */
function sharersFor(reader: Reader, path: string): string[] {
  const sharers = nearest(reader.defining(SHARED_OPENS), path, (other) => other);
  const above = foldersAbove(path);
  const nearestSource = sharers.find((sharer) => !reader.manifest(sharer));
  return sharers.filter((sharer) => sharer === nearestSource || above.includes(folderOf(sharer)));
}

/** The namespaces that a file opens, then those that others open for it, as with `global using`. */
export function openedIn(resolver: Resolver, path: string): Value[] {
  const { reader, rules } = resolver;
  const opened = resolver.once(`opened ${path}`, () => [
    ...(reader.facts(path)?.opens ?? []).map((id) => resolver.evaluate(path, id)),
    ...(rules.sharesOpens ? sharersFor(reader, path) : []).flatMap((sharer) => [
      ...(reader.facts(sharer)?.sharedOpens ?? []).map((id) => resolver.evaluate(sharer, id)),
      ...(reader.manifest(sharer)?.opens ?? []).map((namespace) => moduleAt(resolver, { namespace })),
    ]),
  ]);
  return opened ?? [];
}

function supplied(resolver: Resolver, suppliers: Supplier[] = []): Value {
  return suppliers.map(({ path, name }) => exported(resolver, path, name)).find(isFound);
}

/** A name that no scope of its file binds. */
export function freeName(resolver: Resolver, path: string, name: string, namespace: string): Value {
  const { rules, reader } = resolver;
  const near = rules.sees && inEnclosingNamespaces(resolver, path, name, namespace);
  if (near) return near;
  // A file may open dozens of namespaces, and most names are in none of them.
  const mayBeOpened = !rules.sees || reader.mayBeDefined(name);
  for (const scope of mayBeOpened ? openedIn(resolver, path) : []) {
    const value =
      scope?.kind === 'namespace'
        ? inNamespace(resolver, scope.name, name)
        : memberOf(resolver, scope, name, true);
    // What other `using`s bring in may have the name too.
    if (value?.kind === 'symbols' && rules.staticExtensions) return { ...value, isPartial: true };
    if (isFound(value)) return value;
  }
  const global = rules.sees && inNamespace(resolver, '', name, path);
  if (global) return global;
  const builtin = libraryMember(rules.library, outside(), name, undefined);
  if (builtin) return builtin.kind === 'function' ? { ...builtin, name } : builtin;
  const automatic = supplied(resolver, rules.autoImports?.(name, path, reader));
  if (automatic) return automatic;
  const ambient = rules.ambient?.(name, path, reader);
  if (ambient) return { kind: 'module', path: ambient };
  return rules.sees ? { kind: 'namespace', name } : outside(name);
}

export function provided(resolver: Resolver, path: string, name: string): Value {
  for (const provider of resolver.rules.providers?.(path) ?? []) {
    const value = resolver.reader.has(provider) ? exported(resolver, provider, name) : undefined;
    if (
      value?.kind === 'symbols' &&
      value.symbols.some((symbol) => resolver.definition(symbol)?.role === 'fixture')
    ) {
      return value;
    }
  }
  const suppliers = resolver.rules.suppliers?.(name, path, resolver.reader);
  return suppliers && (supplied(resolver, suppliers) ?? outside());
}

import { NONE } from '../core/facts';
import { folderOf } from '../core/repo-paths';
import type { Graph } from './graph';
import { moduleKey, moduleKeysOf } from './names';
import { mayGoOn } from './pace';
import { imported, locate } from './resolve/modules';
import type { Resolver } from './resolve/resolver';

export interface ImportEdge {
  path: string;
  line: number;
  specifier: string;
  names: string[];
  /** The imported file, or the folder of a package that is imported whole. Absent for an outside package. */
  target?: string;
}

/** A file that imports or uses another. `symbols` are the qualified names that it uses. */
export interface Dependent {
  path: string;
  line: number;
  symbols: string[];
}

function targetOf(resolver: Resolver, path: string, index: number, specifier: string): string | undefined {
  const located = locate(resolver.reader, path, specifier);
  if (typeof located === 'object' && 'folder' in located) return located.folder || '.';
  const value = located === undefined ? undefined : imported(resolver, path, index);
  // `from package import module` imports that module.
  if (typeof located === 'string')
    return value?.kind === 'module' && resolver.rules.submodule ? value.path : located;
  if (value?.kind === 'symbols') return value.symbols[0]?.path;
  const member = value?.kind === 'namespace' ? resolver.reader.namespaceMember(value.name) : undefined;
  return member === undefined ? undefined : folderOf(member) || '.';
}

/** With `keys`, only the imports that spell a module of one of those keys. */
export function importsOf(graph: Graph, path: string, keys?: string[]): ImportEdge[] {
  const resolver = graph.edges.resolver(path);
  const edges = new Map<string, ImportEdge>();
  for (const [index, { from, name, line }] of (graph.snapshot.facts(path)?.imports ?? []).entries()) {
    if (keys && !keys.includes(moduleKey(from)) && !keys.includes(moduleKey(name))) continue;
    const target = resolver && targetOf(resolver, path, index, from);
    if (target === path) continue;
    const key = `${from}\0${target}`;
    const edge = edges.get(key) ?? { path, line, specifier: from, names: [], target };
    if (name !== '*') edge.names.push(name);
    edges.set(key, edge);
  }
  return [...edges.values()];
}

export function dependentsOf(graph: Graph, path: string): Dependent[] {
  const { snapshot } = graph;
  const facts = snapshot.facts(path);
  if (!facts) return [];
  const found = new Map<string, { line: number; symbols: Set<string> }>();
  const note = (user: string, line: number, symbol?: string): void => {
    const entry = found.get(user) ?? { line, symbols: new Set() };
    entry.line = Math.min(entry.line, line);
    if (symbol) entry.symbols.add(symbol);
    if (user !== path) found.set(user, entry);
  };
  const shared = graph
    .symbolsIn(path)
    .filter(({ kind }) => kind !== 'test' && kind !== 'suite' && kind !== 'key');
  const spelt = graph.edges.rulesOf(path)?.spellsModules ? moduleKeysOf(path) : undefined;
  const keys = spelt ?? [
    ...moduleKeysOf(path),
    ...shared.filter(({ parent }) => parent === NONE).map(({ name }) => name),
  ];
  const importers = new Set(keys.flatMap((key) => snapshot.using(key)));
  graph.prepare(shared, (user) => importers.has(user) && graph.importsOf(user, spelt));
  for (const symbol of shared) {
    for (const edge of graph.edgesTo(symbol)) note(edge.path, edge.line, symbol.qualifiedName);
  }
  for (const user of importers) {
    if (!graph.knowsImportsOf(user, spelt) && !mayGoOn()) break;
    for (const { target, line, names } of graph.importsOf(user, spelt)) {
      if (target !== path) continue;
      const isUsed = found.get(user)?.symbols.size;
      note(user, line);
      // A file that only re-exports a name has no use of it to show.
      if (!isUsed) for (const name of names) note(user, line, name);
    }
  }
  return [...found]
    .map(([user, { line, symbols }]) => ({ path: user, line, symbols: [...symbols] }))
    .sort((left, right) => (left.path < right.path ? -1 : 1));
}

import type { ImportEdge } from './dependencies';
import type { Graph } from './graph';
import { packageRootKey } from './names';

/** One spelling of a specifier. Cargo and pip write `-` where code has `_`, and separators differ by language. */
function partsOf(specifier: string): string {
  return `${specifier
    .replace(/^node:/, '')
    .toLowerCase()
    .replaceAll('-', '_')
    .replace(/::|[\\.]/g, '/')}/`;
}

/** The imports of a package or of any module in it, each with only the names that lie in what was asked for. */
export function importsOfPackage(graph: Graph, name: string): ImportEdge[] {
  const key = packageRootKey(name);
  const wanted = partsOf(name);
  // In npm a dot is part of the name: `lodash.get` is no module of `lodash`.
  const isOther = ({ path, specifier }: ImportEdge): boolean =>
    specifier[name.length] === '.' && /\.([cm]?[jt]sx?|vue|svelte|astro)$/.test(path);
  return (key ? graph.snapshot.using(key) : [])
    .flatMap((path) => graph.importsOf(path))
    .flatMap((edge) => {
      if (partsOf(edge.specifier).startsWith(wanted)) return isOther(edge) ? [] : edge;
      const names = edge.names.filter((each) => partsOf(`${edge.specifier}/${each}`) === wanted);
      return names.length > 0 ? { ...edge, names } : [];
    });
}

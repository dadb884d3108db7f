import type { CodeSymbol, Graph } from './graph';

/** The symbols that `name`, `Class.name`, `file#name` or `file:line` can mean. */
export function findSymbols(graph: Graph, target: string): CodeSymbol[] {
  const [, file, line] = /^(.+):(\d+)$/.exec(target) ?? [];
  if (file) {
    const around = graph
      .symbolsIn(file)
      .filter(({ start, end }) => start <= Number(line) && Number(line) <= end);
    return around.slice(-1);
  }
  const split = target.indexOf('#');
  const inFile = split > 0 && graph.snapshot.has(target.slice(0, split));
  const name = inFile ? target.slice(split + 1) : target;
  const paths = inFile ? [target.slice(0, split)] : graph.snapshot.defining(name.split('.').at(-1) ?? name);
  return paths
    .sort()
    .flatMap((path) => graph.symbolsIn(path))
    .filter(({ qualifiedName }) => qualifiedName === name || qualifiedName.endsWith(`.${name}`));
}

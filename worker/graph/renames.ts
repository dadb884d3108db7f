import type { Tie } from '../core/ties';
import type { CodeSymbol, Graph } from './graph';

/** Bounds the facts that one tie loads. */
const MOST_NEIGHBOURS = 100;
const MOST_TWINS = 50;

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
const placeOf = ({ path, qualifiedName }: CodeSymbol): string => `${path}#${qualifiedName}`;

/** The files in the folder of `path`. A file is often renamed with the class or function that it holds. */
function neighboursOf({ snapshot }: Graph, path: string): string[] {
  const folder = folderOf(path);
  const paths = [...snapshot.paths()].filter(
    (other) => other.startsWith(folder) && folderOf(other) === folder,
  );
  return paths.length > MOST_NEIGHBOURS ? [path] : paths;
}

function shapedLike(graph: Graph, shape: string, paths: string[]): CodeSymbol[] {
  return paths.flatMap((path) => graph.symbolsIn(path)).filter((symbol) => symbol.shape === shape);
}

/** What a tie needs to find a symbol under another name. Nothing for a shape so common that it tells nothing. */
export function likenessOf(graph: Graph, { path, shape }: CodeSymbol): Pick<Tie, 'shape' | 'twins'> {
  if (!shape) return {};
  const twins = shapedLike(graph, shape, neighboursOf(graph, path)).map(placeOf);
  return twins.length > MOST_TWINS ? {} : { shape, twins };
}

/** The one symbol that is new since the tie was made, and differs from the tied one by its name alone. */
export function renamedSymbol(graph: Graph, { path, shape, twins = [] }: Tie): CodeSymbol | undefined {
  if (!shape) return undefined;
  const paths = graph.snapshot.has(path) ? [path] : neighboursOf(graph, path);
  const [symbol, ...rivals] = shapedLike(graph, shape, paths).filter(
    (each) => !twins.includes(placeOf(each)),
  );
  return rivals.length === 0 ? symbol : undefined;
}

import { roleOf } from '../core/file-roles';
import { folderOf } from '../core/repo-paths';
import type { Graph } from '../graph/graph';
import type { CodeView } from './view';

/** A folder, whose path ends in a slash, or a file. */
export interface FolderEntry {
  path: string;
  files: number;
}

export interface FolderMap {
  folder: string;
  /** The largest first. */
  parts: FolderEntry[];
  /** `uses` counts the pairs of files in which one imports, calls or mentions the other. */
  dependencies: { from: string; to: string; uses: number }[];
  /** Whether `uses` comes from a sample of the files. */
  isSampled: boolean;
}

/** Past this many files a sample is used, since other queries wait while each file's calls are resolved. */
const MOST_RESOLVED = 1000;

/** A package that is imported whole counts as its folder, unless it is known which of its files are used. */
function filesUsedBy(graph: Graph, path: string): string[] {
  const targets = new Set([
    ...graph.importsOf(path).flatMap(({ target }) => target ?? []),
    ...[...graph.callsIn(path), ...graph.referencesIn(path)].flatMap(({ target }) => target?.path ?? []),
  ]);
  const files = [...targets].filter((target) => graph.snapshot.has(target));
  const known = new Set([...files, ...files.map(folderOf)]);
  return [...files, ...[...targets].filter((target) => !known.has(target)).map((folder) => `${folder}/`)];
}

/** What a folder holds of source, and how those parts depend on each other. A lone subfolder is looked into. */
export function folders(view: CodeView, { folder }: { folder: string }): FolderMap {
  const { graph } = view;
  const paths = [...graph.snapshot.paths()].filter(
    (path) => path.startsWith(folder) && roleOf(path) === 'source',
  );
  const partOf = (path: string): string => path.slice(0, path.indexOf('/', folder.length) + 1 || path.length);
  const members = Map.groupBy(paths, partOf);
  const [only = ''] = members.keys();
  if (members.size === 1 && only.endsWith('/')) return folders(view, { folder: only });

  const stride = Math.ceil(paths.length / MOST_RESOLVED);
  const pairs = paths
    .filter((_, at) => at % stride === 0)
    .flatMap((path) => filesUsedBy(graph, path).map((used) => ({ from: partOf(path), to: partOf(used) })))
    .filter(({ from, to }) => from !== to && members.has(to));
  const dependencies = [...Map.groupBy(pairs, ({ from, to }) => `${from}\0${to}`).values()]
    .flatMap((same) => (same[0] ? { ...same[0], uses: same.length } : []))
    .sort((left, right) => right.uses - left.uses);
  const parts = [...members]
    .map(([path, held]) => ({ path, files: held.length }))
    .sort((left, right) => right.files - left.files);
  return { folder, parts, dependencies, isSampled: stride > 1 };
}

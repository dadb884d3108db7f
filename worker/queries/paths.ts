import { SheafError } from '../core/errors';
import { fileNameOf, rankFiles } from '../core/nearness';
import { refusalOf } from '../core/served-paths';
import type { Graph } from '../graph/graph';
import { listOf } from './describe';
import { closestOf } from './spelling';

export function cleanPath(path: string): string {
  return path.replaceAll('\\', '/').replace(/^(\.(\/|$))+/, '');
}

/** The file at `path`, else those whose path ends in it. */
export function filesAt({ snapshot }: Graph, path: string): string[] {
  const clean = cleanPath(path);
  const exact = [path, clean, clean.normalize('NFC'), clean.normalize('NFD')].find((form) =>
    snapshot.has(form),
  );
  if (exact !== undefined) return [exact];
  if (!/[./]/.test(clean) || refusalOf(clean)) return [];
  return rankFiles([...snapshot.paths()].filter((known) => known.endsWith(`/${clean}`)));
}

/** The files under a folder, at any depth. */
export function filesUnder({ snapshot }: Graph, folder: string): string[] {
  const clean = cleanPath(folder);
  const prefix = clean === '' || clean.endsWith('/') ? clean : `${clean}/`;
  return [...snapshot.paths()].filter((path) => path.startsWith(prefix));
}

export function similarFiles({ snapshot }: Graph, path: string): string[] {
  const paths = [...snapshot.paths()];
  const names = closestOf(fileNameOf(cleanPath(path)), paths.map(fileNameOf));
  return names.flatMap((name) => rankFiles(paths.filter((known) => fileNameOf(known) === name))).slice(0, 3);
}

/** The one file that `path` means. Throws with the reason, or with the files that it may mean. */
export function requireFile(graph: Graph, path: string): string {
  const refusal = refusalOf(path);
  if (refusal) throw new SheafError('forbidden', refusal);
  const [file, ...others] = filesAt(graph, path);
  if (file && others.length === 0) return file;
  if (file)
    throw new SheafError('invalid', `${path} is ambiguous. Give one of: ${listOf([file, ...others], 8)}.`);
  const similar = similarFiles(graph, path);
  const next = similar.length > 0 ? `Did you mean ${similar.join(', ')}?` : 'Find the file with search.';
  throw new SheafError('not_found', `${path} is not in the checkout, or git ignores it. ${next}`);
}

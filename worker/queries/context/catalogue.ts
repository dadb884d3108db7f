import { type FileRole, roleOf } from '../../core/file-roles';
import { fileNameOf } from '../../core/nearness';
import { termsOf } from '../../core/terms';
import { append } from '../../graph/file-index';
import type { Snapshot } from '../../graph/snapshot';

/** What the paths of a snapshot say, worked out once for all the tasks that are asked of it. */
interface Catalogue {
  roles: Map<string, FileRole>;
  sources: number;
  /** Templates and components. Their prose is not in the index. */
  markup: Set<string>;
  /** The paths that hold a term in a folder's name or their own. */
  byTerm: Map<string, string[]>;
  byFileName: Map<string, string[]>;
}

const MARKUP = /\.(html|erb|jinja2?|j2|vue|svelte|astro|[jt]sx|blade\.php)$/i;
const catalogues = new WeakMap<Snapshot, Catalogue>();

export function catalogueOf(snapshot: Snapshot): Catalogue {
  const known = catalogues.get(snapshot);
  if (known) return known;
  const catalogue: Catalogue = {
    roles: new Map(),
    sources: 0,
    markup: new Set(),
    byTerm: new Map(),
    byFileName: new Map(),
  };
  const termsBySegment = new Map<string, string[]>();
  for (const path of snapshot.paths()) {
    const role = roleOf(path);
    catalogue.roles.set(path, role);
    if (role === 'source') catalogue.sources++;
    if (role === 'source' && MARKUP.test(path)) catalogue.markup.add(path);
    append(catalogue.byFileName, fileNameOf(path), path);
    const segments = path.replace(/\.\w+$/, '').split('/');
    for (const segment of segments) {
      if (!termsBySegment.has(segment)) termsBySegment.set(segment, termsOf(segment));
    }
    for (const term of new Set(segments.flatMap((segment) => termsBySegment.get(segment) ?? []))) {
      append(catalogue.byTerm, term, path);
    }
  }
  catalogues.set(snapshot, catalogue);
  return catalogue;
}

/** The name that a file goes by. An index, a page or a route goes by its folder. */
export function stemOf(path: string): string {
  const [stem = '', folder] = path
    .split('/')
    .reverse()
    .map((segment) => segment.replace(/(?<=.)\..*/, ''));
  return folder && /^(index|mod|__init__|\+?page|route)$/.test(stem) ? folder : stem;
}

/** The files that share the longest ending with a path from another machine. */
export function filesEndingLike({ byFileName }: Catalogue, written: string): string[] {
  const segments = written.split('/');
  let found = byFileName.get(segments.at(-1) ?? '') ?? [];
  for (let count = 2; count <= segments.length; count++) {
    const ending = `/${segments.slice(-count).join('/')}`;
    const closer = found.filter((path) => `/${path}`.endsWith(ending));
    // A name alone, under other folders, is some other project's file.
    if (closer.length === 0) return count > 2 ? found : found.filter((path) => path.split('/').length <= 2);
    found = closer;
  }
  return found;
}

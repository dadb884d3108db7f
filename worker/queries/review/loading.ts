// What a review reads before it judges anything: the commit, the paths, the diffs and the history.

import { missingCompanions } from '../../core/companions';
import type { Detail } from '../../core/detail';
import type { FileDiff } from '../../core/diff';
import { asSheafError, SheafError } from '../../core/errors';
import type { Graph } from '../../graph/graph';
import type { Place } from '../place';
import { unlessRefused } from '../source-reader';
import type { Baseline, CodeView } from '../view';
import type { Comparison } from './comparison';

export interface ReviewRequest {
  files?: string[];
  base?: string;
  detail: Detail;
}

const MOST_WITH_COMPANIONS = 60;

/** The commit to compare with. If there is none and the request names files, they are reviewed as they stand. */
export async function loadBaseline(view: CodeView, { files, base }: ReviewRequest): Promise<Baseline> {
  try {
    return await view.baseline(base);
  } catch (error) {
    if (!files?.length || base !== undefined || !asSheafError(error)) throw error;
    return { commit: null, graph: view.graph, changed: [] };
  }
}

/** The paths that `files` names. A folder stands for the changed files in it. */
export function pathsOf(files: string[] | undefined, baseline: Baseline, current: Graph): string[] {
  if (!files?.length) return baseline.changed;
  const paths = files.flatMap((file) => {
    if (current.snapshot.has(file) || baseline.changed.includes(file)) return file;
    const folder = file.replace(/\/?$/, '/');
    const inFolder = (path: string): boolean => path.startsWith(folder);
    if ([...current.snapshot.paths(), ...baseline.changed].some(inFolder))
      return baseline.changed.filter(inFolder);
    throw new SheafError('not_found', `There is no file ${file}. Give its path from the root of the repo.`);
  });
  return [...new Set(paths)];
}

export async function loadComparison(
  view: CodeView,
  baseline: Baseline,
  paths: string[],
): Promise<Comparison> {
  const { commit: from, end } = baseline;
  const diffs =
    from && paths.length > 0
      ? await view.reader?.diff?.({ from, to: end?.commit, paths }).catch(unlessRefused)
      : [];
  return {
    old: baseline.graph,
    current: view.graph,
    changed: new Set(baseline.changed),
    diffs: new Map(diffs?.map((diff): [string, FileDiff] => [diff.path, diff])),
  };
}

export async function findMissingCompanions(
  { reader, graph }: CodeView,
  { commit, changed }: Baseline,
  edited: string[],
): Promise<Place[] | undefined> {
  if (!commit || edited.length === 0) return [];
  const found = await reader
    ?.companions?.({ paths: edited.slice(0, MOST_WITH_COMPANIONS), commit })
    .catch(unlessRefused);
  return found && missingCompanions(found, (path) => graph.snapshot.has(path) && !changed.includes(path));
}

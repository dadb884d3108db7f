import type { FileRole } from '../../core/file-roles';
import { globFilter } from '../../core/glob';
import type { Graph } from '../../graph/graph';
import { catalogueOf } from './catalogue';
import { stemShare, type TermMatches } from './match-terms';
import { type Pointer, strengthOf } from './pointers';
import type { RankRequest } from './rank';
import type { Task } from './task';
import { FILE_WEIGHTS, type FileSignals, ranked, topOf } from './weights';

export interface Candidate {
  path: string;
  signals: FileSignals;
}

/** What a task is known to match before any file is read. */
export interface Clues {
  task: Task;
  matches: TermMatches;
  pointers: Map<string, Pointer[]>;
}

const MOST_NAMED = 200;
const MOST_LIKELY = 40;
const MOST_MARKUP = 120;
/** A task of no more terms than this is little but a name, so that names count for more. */
const BRIEF_TERMS = 3;

/** How far a file of each role is from what a task usually means. */
const ASIDE: Record<FileRole, number> = {
  source: 0,
  example: 0.8,
  test: 1,
  data: 1,
  docs: 1,
  generated: 1.5,
  vendored: 1.5,
  binary: 1.5,
};

/** A header says the same words as the file that does the work. */
const HEADER = { name: /\.(h|d\.[cm]?ts)$/, aside: 0.2 };

export function asideOf(path: string, role: FileRole, { askedRoles }: Task): number {
  if (role === 'source' && HEADER.name.test(path)) return HEADER.aside;
  return ASIDE[role] * (askedRoles.includes(role) ? 0.5 : 1);
}

/** The files that one imports, renders or sends requests to. */
export function filesUsedBy(graph: Graph, path: string): string[] {
  const addressed = graph.addresses
    .edgesIn(path)
    .flatMap(({ target }) => (typeof target === 'object' ? target.path : []));
  return [...graph.importsOf(path).flatMap(({ target }) => target ?? []), ...addressed];
}

/**
 * The files worth reading, by what the index and memory say of them. The index lacks the prose of `markup`,
 * so many more of those files are worth a look.
 */
export function shortlist(
  graph: Graph,
  { glob, files = [], leads = {} }: RankRequest,
  { task, matches, pointers }: Clues,
): { likely: Candidate[]; markup: Candidate[] } {
  const { roles, markup } = catalogueOf(graph.snapshot);
  const isWanted = globFilter(glob);
  const [changedFor, activity] = [new Map(leads.changedFor), new Map(leads.activity)];
  const near = new Set(
    files.flatMap((path) => [
      ...filesUsedBy(graph, path),
      ...graph.dependents(path).map((each) => each.path),
    ]),
  );
  const paths = [
    ...new Set([...matches.files.keys(), ...pointers.keys(), ...changedFor.keys(), ...near, ...markup]),
  ].filter((path) => roles.has(path) && isWanted(path));
  const inSource = paths.filter((path) => roles.get(path) === 'source');
  const scale = (inSource.length > 0 ? inSource : paths).flatMap((path) => matches.files.get(path) ?? []);
  const [topWords, topPath] = [topOf(scale.map(({ words }) => words)), topOf(scale.map(({ path }) => path))];
  const brevity = Math.min(1, BRIEF_TERMS / task.terms.size);

  const candidateAt = (path: string): Candidate => {
    const match = matches.files.get(path) ?? { words: 0, path: 0 };
    const own = pointers.get(path) ?? [];
    const pointing = (kind: Pointer['kind']): number => strengthOf(own.filter((each) => each.kind === kind));
    // Until the file is read, its words in the index stand in for these two signals.
    const words = Math.min(1.2, match.words / topWords);
    const signals = {
      cover: words,
      span: words,
      path: Math.min(1.2, match.path / topPath),
      stem: 0,
      title: 0,
      defines: pointing('defines') * (1 + brevity / 2),
      quoted: pointing('quoted'),
      remembered: Math.max(changedFor.get(path) ?? 0, pointing('remembered')),
      activity: activity.get(path) ?? 0,
      neighbours: Number(near.has(path)),
      aside: asideOf(path, roles.get(path) ?? 'data', task),
    };
    return { path, signals };
  };
  const all = ranked(paths.map(candidateAt), FILE_WEIGHTS);
  const named = all.slice(0, MOST_NAMED);
  for (const { path, signals } of named) signals.stem = stemShare(path, matches) * brevity;
  const likely = ranked(named, FILE_WEIGHTS).slice(0, MOST_LIKELY);
  const taken = new Set(likely.map(({ path }) => path));
  return {
    likely,
    markup: all.filter(({ path }) => markup.has(path) && !taken.has(path)).slice(0, MOST_MARKUP),
  };
}

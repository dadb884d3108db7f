import { type Bm25Tuning, repeatWorth, termRarity } from '../../core/bm25';
import { type FileRole, roleOf } from '../../core/file-roles';
import { termsOf } from '../../core/terms';
import type { Snapshot } from '../../graph/snapshot';

/** Code repeats its words more than prose does, and a long file has more to change. */
const TUNING: Bm25Tuning = { saturation: 2, lengthPenalty: 0.5 };
const USUAL_FILE_TOKENS = 2500;
const PATH_WEIGHT = 2;

const ROLE_WEIGHTS: Record<FileRole, number> = {
  source: 1,
  example: 0.4,
  test: 0.3,
  data: 0.3,
  docs: 0.2,
  generated: 0.2,
  vendored: 0.1,
  binary: 0,
};

export interface RankedFile {
  path: string;
  /** The score before it is multiplied by the weight of the file's role. */
  score: number;
  role: FileRole;
  /** The task's terms that the file holds. */
  terms: Set<string>;
}

export interface Ranking {
  candidates: Map<string, RankedFile>;
  /** How rare each of the task's terms is among the source files. */
  weights: Map<string, number>;
}

/** What `count` repeats of a term are worth, in code `length` times the usual size. */
export function saturated(count: number, length = 1): number {
  return repeatWorth(count, length, TUNING);
}

export function bestFirst(candidates: Iterable<RankedFile>): RankedFile[] {
  const worth = ({ score, role }: RankedFile): number => score * ROLE_WEIGHTS[role];
  return [...candidates]
    .filter((candidate) => worth(candidate) > 0)
    .sort((left, right) => worth(right) - worth(left) || (left.path < right.path ? -1 : 1));
}

export function candidateAt({ candidates }: Ranking, path: string): RankedFile {
  const candidate = candidates.get(path) ?? { path, score: 0, role: roleOf(path), terms: new Set<string>() };
  candidates.set(path, candidate);
  return candidate;
}

/** The paths that hold each of `terms` in a folder's name or their own. */
function pathsByTerm(paths: string[], terms: Set<string>): Map<string, string[]> {
  const found = new Map<string, string[]>([...terms].map((term) => [term, []]));
  const termsBySegment = new Map<string, string[]>();
  for (const path of paths) {
    const held = path
      .replace(/\.\w+$/, '')
      .split('/')
      .flatMap((segment) => {
        const matching = termsBySegment.get(segment) ?? termsOf(segment).filter((term) => terms.has(term));
        termsBySegment.set(segment, matching);
        return matching;
      });
    for (const term of new Set(held)) found.get(term)?.push(path);
  }
  return found;
}

/** BM25 over each file's identifiers and comments, and over its path. It loads no facts. */
export function rankByTerms(
  snapshot: Snapshot,
  terms: Set<string>,
  isWanted: (path: string) => boolean,
): Ranking {
  const paths = [...snapshot.paths()].filter(isWanted);
  const sources = new Set(paths.filter((path) => roleOf(path) === 'source'));
  const rarity = (holders: string[]): number => {
    const count = holders.filter((path) => sources.has(path)).length;
    return termRarity(count, sources.size);
  };
  const ranking: Ranking = { candidates: new Map(), weights: new Map() };
  const credit = (path: string, term: string, score: number): void => {
    const candidate = candidateAt(ranking, path);
    candidate.score += score;
    candidate.terms.add(term);
  };
  for (const [term, named] of pathsByTerm(paths, terms)) {
    const holders = snapshot.holding(term).filter(({ path }) => isWanted(path));
    const weight = rarity(holders.map(({ path }) => path));
    ranking.weights.set(term, weight);
    for (const { path, count, tokens } of holders)
      credit(path, term, weight * saturated(count, tokens / USUAL_FILE_TOKENS));
    const pathWeight = PATH_WEIGHT * rarity(named);
    for (const path of named) credit(path, term, pathWeight);
  }
  return ranking;
}

import { type Bm25Tuning, repeatWorth, termRarity } from '../../core/bm25';
import type { FileRole } from '../../core/file-roles';
import { termsOf } from '../../core/terms';
import type { Snapshot } from '../../graph/snapshot';
import { catalogueOf, stemOf } from './catalogue';
import type { Task } from './task';

/** Code repeats its words more than prose does, and a long file has more to change. */
const TUNING: Bm25Tuning = { saturation: 2, lengthPenalty: 0.5 };
const USUAL_FILE_TOKENS = 2500;

/** How far a file of each role is from what a task usually means. */
export const ASIDE: Record<FileRole, number> = {
  source: 0,
  example: 0.8,
  test: 1,
  data: 1,
  docs: 1,
  generated: 1.5,
  vendored: 1.5,
  binary: Infinity,
};

export interface FileMatch {
  words: number;
  path: number;
}

export interface TermMatches {
  files: Map<string, FileMatch>;
  /** What each of the task's terms tells: its stress, times its rarity among the source files. */
  weights: Map<string, number>;
}

/** What `count` repeats of a term are worth, in code `length` times the usual size. */
export function saturated(count: number, length = 1): number {
  return repeatWorth(count, length, TUNING);
}

/** From 0 to 1: how much of a file's own name the task says. */
export function stemShare(path: string, { terms }: Task): number {
  const own = termsOf(stemOf(path));
  const said = (term = ''): number => Math.min(1, (terms.get(term) ?? 0) / 0.75);
  const words = own.length > 1 ? own.slice(0, -1) : own;
  return Math.max(said(own.at(-1)), words.reduce((sum, term) => sum + said(term), 0) / (words.length || 1));
}

/** BM25 over each file's identifiers and comments, and over its path. It loads no facts. */
export function matchTerms(snapshot: Snapshot, { terms }: Task): TermMatches {
  const { roles, sources, byTerm } = catalogueOf(snapshot);
  const rarity = (holders: string[]): number =>
    termRarity(holders.filter((path) => roles.get(path) === 'source').length, sources);
  const matches: TermMatches = { files: new Map(), weights: new Map() };
  const matchAt = (path: string): FileMatch => {
    const match = matches.files.get(path) ?? { words: 0, path: 0 };
    matches.files.set(path, match);
    return match;
  };
  for (const [term, stress] of terms) {
    const holders = snapshot.holding(term);
    const weight = stress * rarity(holders.map(({ path }) => path));
    matches.weights.set(term, weight);
    for (const { path, count, tokens } of holders)
      matchAt(path).words += weight * saturated(count, tokens / USUAL_FILE_TOKENS);
    const named = byTerm.get(term) ?? [];
    const pathWeight = stress * rarity(named);
    for (const path of named) matchAt(path).path += pathWeight;
  }
  return matches;
}

import { type Bm25Tuning, repeatWorth, termRarity } from '../../core/bm25';
import { termsOf } from '../../core/terms';
import type { Snapshot } from '../../graph/snapshot';
import { catalogueOf, stemOf } from './catalogue';
import { type Task, TITLE_STRESS } from './task';

/** Code repeats its words more than prose does, and a long file has more to change. */
const TUNING: Bm25Tuning = { saturation: 2, lengthPenalty: 0.5 };
const USUAL_FILE_TOKENS = 2500;
const SHORTEST_PREFIX = 4;
/** What a near match in a path counts for, and two words that are written as one. */
const KIN_SHARE = 0.6;
const COMPOUND_SHARE = 0.6;

interface FileMatch {
  words: number;
  path: number;
}

/** What each of a task's terms tells: its stress, times its rarity among the source files. */
export type TermWeights = Map<string, number>;

export interface TermMatches {
  files: Map<string, FileMatch>;
  weights: TermWeights;
  /** The terms that count in a path, with their stress. */
  inPaths: Map<string, number>;
  /** From 0 to 1: the share of the task's terms that any file has. */
  known: number;
}

/** What `count` repeats of a term are worth, in code `length` times the usual size. */
export function saturated(count: number, length = 1): number {
  return repeatWorth(count, length, TUNING);
}

/** Whether one term is the other cut short, as `config` is of `configur`. */
function isAkin(left: string, right: string): boolean {
  return (
    Math.min(left.length, right.length) >= SHORTEST_PREFIX &&
    (left.startsWith(right) || right.startsWith(left))
  );
}

/** From 0 to 1: how much of a file's own name the task says. */
export function stemShare(path: string, { inPaths }: TermMatches): number {
  const own = termsOf(stemOf(path));
  const said = (term = ''): number => Math.min(1, (inPaths.get(term) ?? 0) / TITLE_STRESS);
  const words = own.length > 1 ? own.slice(0, -1) : own;
  return Math.max(said(own.at(-1)), words.reduce((sum, term) => sum + said(term), 0) / (words.length || 1));
}

/** What the distinct ones of `terms` tell together. */
export function weightOf(terms: Iterable<string>, weights: TermWeights): number {
  return [...new Set(terms)].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
}

/** BM25 over each file's identifiers and comments, and over its path. It loads no facts. */
export function matchTerms(snapshot: Snapshot, { terms, compounds }: Task): TermMatches {
  const { roles, sources, byTerm } = catalogueOf(snapshot);
  const rarity = (holders: string[]): number =>
    termRarity(holders.filter((path) => roles.get(path) === 'source').length, sources);
  const matches: TermMatches = { files: new Map(), weights: new Map(), inPaths: new Map(), known: 0 };
  const matchAt = (path: string): FileMatch => {
    const match = matches.files.get(path) ?? { words: 0, path: 0 };
    matches.files.set(path, match);
    return match;
  };
  const allStress = [...terms.values()].reduce((sum, stress) => sum + stress, 0);
  for (const term of [...terms.keys(), ...compounds]) {
    const stress = terms.get(term) ?? TITLE_STRESS * COMPOUND_SHARE;
    const holders = snapshot.holding(term);
    const isKnown = holders.length > 0 || byTerm.has(term);
    if (!isKnown && !terms.has(term)) continue;
    if (isKnown && terms.has(term)) matches.known += stress / allStress;
    const weight = stress * rarity(holders.map(({ path }) => path));
    matches.weights.set(term, weight);
    for (const { path, count, tokens } of holders)
      matchAt(path).words += weight * saturated(count, tokens / USUAL_FILE_TOKENS);

    const kin = stress >= TITLE_STRESS ? [...byTerm.keys()].filter((other) => isAkin(term, other)) : [];
    const shares = new Map([...kin.map((other): [string, number] => [other, KIN_SHARE]), [term, 1]]);
    const named = new Map<string, number>();
    for (const [other, share] of shares) {
      matches.inPaths.set(
        other,
        Math.max(matches.inPaths.get(other) ?? 0, (terms.get(term) ?? TITLE_STRESS) * share),
      );
      for (const path of byTerm.get(other) ?? []) named.set(path, Math.max(named.get(path) ?? 0, share));
    }
    const pathWeight = stress * rarity([...named.keys()]);
    for (const [path, share] of named) matchAt(path).path += pathWeight * share;
  }
  return matches;
}

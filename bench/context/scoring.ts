import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../test/support/folders';
import { roleOf } from '../../worker/core/file-roles';

const FIRST = 5;
/** A shorter line, such as `end`, would be found by chance. */
const SHORTEST_LINE = 12;

/** The repos whose misses were read, and on which the weights were chosen. */
const TUNED_ON: Record<string, string[]> = {
  changes: ['mealie', 'lobsters'],
  issues: ['sympy'],
  questions: ['fastapi', 'flask', 'gin', 'axum', 'libuv'],
  tasks: ['hono', 'ripgrep'],
};

/** Each score of one reply, from 0 to 1. One that does not apply is absent. */
export interface Scored {
  repo: string;
  scores: (number | undefined)[];
}

export function readRows<Row>(path: string): Row[] {
  return readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export function trackedFiles(root: string): Set<string> {
  return new Set(git(root, 'ls-files', '-z').split('\0').filter(Boolean));
}

/** The files that a reply's text names, in order. */
export function namedIn(reply: string, files: Set<string>): string[] {
  const words = reply.split(/[\s:,;#'"`]+/).flatMap((word) => [word, word.replace(/^[([]|[)\].]+$/g, '')]);
  return [...new Set(words)].filter((word) => files.has(word));
}

export function sourcesIn(named: string[], wanted: string[]): string[] {
  return named.filter((path) => wanted.includes(path) || ['source', 'example'].includes(roleOf(path)));
}

export function shareInFirstFive(sources: string[], wanted: string[]): number {
  return wanted.filter((path) => sources.slice(0, FIRST).includes(path)).length / wanted.length;
}

export function ndcgAtTen(named: string[], wanted: string[]): number {
  const gain = (paths: string[]): number =>
    paths.slice(0, 10).reduce((sum, path, at) => sum + Number(wanted.includes(path)) / Math.log2(at + 2), 0);
  return gain(named) / gain(wanted);
}

/** Whether a reply shows one of the lines, a short one under its own number. Absent when there are none. */
export function showsLine(reply: string, root: string, lines: Record<string, number[]>): number | undefined {
  const shown = Object.entries(lines).flatMap(([path, numbers]) => {
    const text = readFileSync(join(root, path), 'utf8').split(/\r?\n/);
    return numbers.map((number) => {
      const line = text[number - 1] ?? '';
      const isTelling = line.trim().length >= SHORTEST_LINE;
      return reply.includes(isTelling ? line.trim() : `\n${number}\t${line}`) && line.trim() !== '';
    });
  });
  return shown.length > 0 ? Number(shown.includes(true)) : undefined;
}

function meanOf(values: (number | undefined)[]): number {
  const known = values.filter((value) => value !== undefined);
  return known.reduce((sum, value) => sum + value, 0) / known.length;
}

/** A row of percentages for each repo, for the tuned and the other repos together, and for all. */
export function rowsOf(set: string, scored: Scored[], isByRepo = false): string[][] {
  const repos = [...new Set(scored.map(({ repo }) => repo))];
  const means = (all: Scored[]): number[] =>
    (scored[0]?.scores ?? []).map((_, column) => meanOf(all.map(({ scores }) => scores[column])));
  const of = (names: string[]): Scored[] => scored.filter(({ repo }) => names.includes(repo));
  const row = (label: string, names: string[]): string[] => {
    const parts = isByRepo ? names.map((repo) => ({ repo, scores: means(of([repo])) })) : of(names);
    return [label, ...means(parts).map((mean) => (100 * mean).toFixed(1))];
  };
  const tuned = repos.filter((repo) => TUNED_ON[set]?.includes(repo));
  return [
    ...repos.map((repo) => row(repo, [repo])),
    row(`tuned on (${tuned.join(', ')})`, tuned),
    row(
      'the others',
      repos.filter((repo) => !tuned.includes(repo)),
    ),
    row('all', repos),
  ];
}

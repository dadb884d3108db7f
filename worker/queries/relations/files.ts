import type { Graph } from '../../graph/graph';
import { stepwise } from '../../graph/pace';
import { inFileOrder, isTestFile, listOf } from '../describe';
import type { Answer, Place } from '../place';
import { isAllSeen, unseenAnswer } from '../unseen';
import { orElse, type Question, titleAt } from './relation';

const MOST_FILES = 1500;

/** The files that `step` leads to from `start`, level by level. Each appears once. */
function walkFiles(start: string, depth: number, step: (path: string, level: number) => Place[]): Place[][] {
  const visited = new Set([start]);
  const levels: Place[][] = [];
  let frontier = [start];
  for (let level = 1; level <= depth && frontier.length > 0 && visited.size < MOST_FILES; level++) {
    const places = stepwise(frontier, (path) => step(path, level)).filter(
      ({ path }) => !visited.has(path) && visited.add(path),
    );
    levels.push(places);
    frontier = places.map(({ path }) => path).filter((path) => !isTestFile(path));
  }
  return levels;
}

function namesNote(names: string[], { detail }: Question): string {
  return listOf(names, detail === 'minimal' ? 6 : 40);
}

/** Each file that a file imports, with all the names that it takes from there. */
export function importedFiles(graph: Graph, path: string): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const { target, names } of graph.importsOf(path)) {
    if (target) files.set(target, [...(files.get(target) ?? []), ...names]);
  }
  return files;
}

/** What a file imports from outside the repo. */
export function importedPackages(graph: Graph, path: string): string[] {
  return graph.importsOf(path).flatMap((edge) => (edge.target ? [] : edge.specifier));
}

export function imports(question: Question): Answer {
  const { graph, target, depth, isWanted } = question;
  const levels = walkFiles(target.path, depth, (importer, level) =>
    [...importedFiles(graph, importer)].map(([path, names]) => {
      return { path, line: 0, name: level === 1 ? namesNote(names, question) : `← ${importer}` };
    }),
  );
  const outside = importedPackages(graph, target.path);
  return orElse(`${target.path} imports nothing from the repo.`, [
    ...levels.map((places, at) => ({
      title: titleAt(at + 1, `imports of ${target.path}`),
      places: places.filter(({ path }) => isWanted(path)),
    })),
    ...(outside.length > 0 ? [`outside the repo: ${listOf(outside, 40)}`] : []),
  ]);
}

export function dependents(question: Question): Answer {
  const { graph, target, depth } = question;
  const names = target.symbols.map(({ qualifiedName }) => qualifiedName);
  const isPart = (used: string): boolean =>
    target.isFile || names.some((name) => `${used}.`.startsWith(`${name}.`));
  const levels = walkFiles(target.path, depth, (used, level) =>
    graph.dependents(used).flatMap(({ path, line, symbols }) => {
      if (level > 1) return { path, line, name: `→ ${used}` };
      const parts = symbols.filter(isPart);
      if (!target.isFile && parts.length === 0) return [];
      const isPlain = !target.isFile && parts.every((part) => names.includes(part));
      return { path, line, name: isPlain ? '' : namesNote(parts, question) };
    }),
  ).map((places) => inFileOrder(places, question));
  const tests = levels[0]?.filter(({ path }) => isTestFile(path)) ?? [];
  const listed = new Set([target.path, ...(levels[0] ?? []).map(({ path }) => path)]);
  const unseen = {
    ...question.unseen,
    matches: question.unseen.matches.filter(({ path }) => !listed.has(path)),
  };
  const none = isAllSeen(unseen) ? 'Nothing depends on' : 'No resolved dependents of';
  return orElse(`${none} ${target.label}${tests.length > 0 ? ' outside tests' : ''}.`, [
    ...levels.map((places, at) => ({
      title: titleAt(at + 1, `dependents of ${target.label}`),
      places: places.filter(({ path }) => !isTestFile(path)),
    })),
    { title: 'tests', places: tests },
    ...unseenAnswer(graph, unseen, 'file'),
  ]);
}

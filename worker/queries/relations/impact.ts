import type { CodeSymbol } from '../../graph/graph';
import { stepwise } from '../../graph/pace';
import {
  definitionPlace,
  inFileOrder,
  isInTest,
  isTestFile,
  listOf,
  type Use,
  useSection,
} from '../describe';
import type { Answer, Place } from '../place';
import { implementationsOf } from '../same-symbol';
import { unseenAnswer } from '../unseen';
import { callsOf, keyOf, usesOf, withMembers } from '../uses';
import { orElse, type Question, titleAt, walk } from './relation';

export const TEST_FILES = 'test files';

/** A definition, or the top of a file, that a change would reach. */
interface Reached extends Use {
  /** The names that it uses from the previous step of the walk, once for each use. */
  causes: string[];
}

function reachedFrom({ graph }: Question, symbols: CodeSymbol[]): Reached[] {
  const reached = new Map<string, Reached>();
  graph.prepare(symbols);
  const found = stepwise(symbols, (cause) => {
    const below = implementationsOf(graph, cause).map((user) => ({ path: user.path, line: user.line, user }));
    return [{ cause, uses: [...usesOf(graph, [cause]).uses, ...below] }];
  });
  for (const { cause, uses } of found) {
    for (const use of uses) {
      const key = use.user ? keyOf(use.user) : use.path;
      const entry = reached.get(key) ?? { ...use, causes: [] };
      entry.causes.push(cause.name);
      reached.set(key, entry);
    }
  }
  return [...reached.values()];
}

/** Sorts files, and the definitions in each, by how often they use what the previous step found. */
function ranked(reached: Reached[], question: Question): Reached[] {
  const weights = new Map<string, number>();
  for (const { path, causes } of reached) weights.set(path, (weights.get(path) ?? 0) + causes.length);
  return inFileOrder(reached, question).sort(
    (left, right) =>
      (weights.get(right.path) ?? 0) - (weights.get(left.path) ?? 0) ||
      (left.path === right.path ? right.causes.length - left.causes.length : 0),
  );
}

/** What a change to a file or symbol would reach: nearest first, and then by number of uses. */
export function impact(question: Question): Answer {
  const { graph, target, depth, detail } = question;
  const start = withMembers(graph, target.symbols);
  const isSeveral = new Set(start.map(({ name }) => name)).size > 1;
  const listed = new Set([...start.map(keyOf), ...(target.isFile ? [target.path] : [])]);
  const importers = target.isFile ? graph.dependents(target.path) : [];
  const testFiles = new Set(importers.map(({ path }) => path).filter(isTestFile));
  const { levels, notes } = walk(start, depth, (symbols, level) => {
    const fresh = reachedFrom(question, symbols).filter(({ path, user }) => {
      const key = user ? keyOf(user) : path;
      return !listed.has(key) && listed.add(key);
    });
    const code = fresh.filter(({ path, user }) => !(isInTest(graph, path, user) && testFiles.add(path)));
    const places = ranked(code, question).map(({ path, line, user, causes }): Place => {
      const note = level > 1 || isSeveral ? `→ ${listOf(causes, detail === 'minimal' ? 2 : 6)}` : undefined;
      return user ? definitionPlace(user, detail, note) : { path, line, name: '', note };
    });
    const paths = new Set(code.map(({ path }) => path));
    const onlyImporting = inFileOrder(level === 1 ? importers : [], question)
      .filter(({ path }) => !paths.has(path) && !isTestFile(path))
      .map(({ path, line }) => ({ path, line, name: '', note: 'imports it' }));
    const found = {
      title: titleAt(level, `impact of ${target.label}, depth 1`),
      places: [...places, ...onlyImporting],
    };
    return { found, next: code.flatMap(({ user }) => user ?? []) };
  });
  const tests = [...testFiles].filter(question.isWanted).map((path) => ({ path, line: 0, name: '' }));
  const possible = stepwise(start, (callee) =>
    callsOf(graph, [callee]).possible.map((use) => (isSeveral ? { ...use, note: `→ ${callee.name}` } : use)),
  ).filter(({ path, user }) => !listed.has(user ? keyOf(user) : path));
  return orElse(`No static link leads from ${target.label} to other code.`, [
    ...levels,
    { title: TEST_FILES, places: tests },
    useSection('possible, by name alone', possible, question),
    ...unseenAnswer(graph, question.unseen),
    ...notes,
  ]);
}

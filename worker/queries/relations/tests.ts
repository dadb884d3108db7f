import { isCode } from '../../core/file-roles';
import { fileNameOf, foldedName } from '../../core/nearness';
import { FARTHEST, prepareTests } from '../../graph/coverage';
import type { CodeSymbol, CoveringTest, Graph } from '../../graph/graph';
import { stepwise } from '../../graph/pace';
import { definitionPlace, inFileOrder, isTestFile, splitByTest } from '../describe';
import type { Answer, Place } from '../place';
import { unseenAnswer } from '../unseen';
import { keyOf, usesOf, withMembers } from '../uses';
import { overflows, type Question } from './relation';

const MOST_MIRRORS = 5;
/** In a repo of fewer files it is quick to count even the tests that a reply has no room for. */
const LARGE_REPO_FILES = 2000;
const TEST_AFFIX = /^tests?_|[._-](tests?|spec|unittest)$|(?<=[a-z0-9])(Tests?|Spec|IT)$/;

/** A path's folders and its bare name, without what marks a test. An index file goes by its folder. */
function partsOf(path: string): string[] {
  const stem = fileNameOf(path).replace(/\.\w+$/, '');
  const names = [...path.split('/').slice(0, -1), stem].map((name) =>
    foldedName(name.replace(TEST_AFFIX, '')),
  );
  return /^(index|mod|init)$/.test(names.at(-1) ?? '') && names.length > 1 ? names.slice(0, -1) : names;
}

/** The test files whose path mirrors a file's. Of several, those that share the most folders with it. */
export function mirroredTests({ snapshot }: Graph, path: string): string[] {
  const parts = partsOf(path);
  const stem = parts.at(-1) ?? '';
  const mirrors = [...snapshot.paths()]
    .filter(
      (other) => other !== path && foldedName(other).includes(stem) && isTestFile(other) && isCode(other),
    )
    .map((other) => ({ path: other, parts: partsOf(other) }))
    .filter((other) => other.parts.at(-1) === stem)
    .map((other) => ({
      path: other.path,
      shared: other.parts.filter((part) => parts.includes(part)).length,
    }));
  const most = Math.max(...mirrors.map(({ shared }) => shared));
  return mirrors
    .filter(({ shared }) => shared === most)
    .map((mirror) => mirror.path)
    .slice(0, MOST_MIRRORS);
}

/** Each test that reaches one of `symbols`, at its least distance. */
function coveringTests(graph: Graph, symbols: CodeSymbol[], farthest: number): CoveringTest[] {
  const nearest = new Map<string, CoveringTest>();
  prepareTests(graph, symbols, farthest);
  for (const covering of stepwise(symbols, (symbol) => graph.tests(symbol, farthest))) {
    const key = keyOf(covering.test);
    if (covering.distance < (nearest.get(key)?.distance ?? Infinity)) nearest.set(key, covering);
  }
  return [...nearest.values()];
}

/** The tests one call away, two calls away and so on, for as long as a reply has room for more. */
function placesByDistance(question: Question, symbols: CodeSymbol[]): Place[][] {
  const { graph, detail, budget } = question;
  const within = (farthest: number): Place[][] => {
    const covering = coveringTests(graph, symbols, farthest);
    return Array.from({ length: farthest }, (_, at) => {
      const found = covering.filter(({ distance }) => distance === at + 1).map(({ test }) => test);
      const note = at > 0 && detail !== 'minimal' ? `(${at + 1} calls away)` : undefined;
      return inFileOrder(found, question).map((test) => definitionPlace(test, detail, note));
    });
  };
  const near = [...graph.snapshot.paths()].length > LARGE_REPO_FILES ? within(FARTHEST - 1) : [];
  // Direct tests leave room for a few of the others, however many they are.
  const [direct = [], indirect = []] = near;
  return overflows([...direct.slice(0, indirect.length), ...indirect], budget) ? near : within(FARTHEST);
}

export function tests(question: Question): Answer {
  const { graph, target, isWanted, unseen } = question;
  const symbols = withMembers(graph, target.symbols);
  const byDistance = placesByDistance(question, symbols);
  const [direct = [], ...further] = byDistance;
  const indirect = further.flat();
  // A test file may use the target outside any test, in its set-up or a fixture.
  const [, inTestFiles] = splitByTest(graph, usesOf(graph, symbols).uses);
  const reached = new Set([...direct, ...indirect].map(({ path }) => path));
  for (const { path, line, user } of inFileOrder(inTestFiles, question)) {
    if (!reached.has(path)) direct.push({ path, line, name: user?.name ?? '' });
    reached.add(path);
  }
  const possible = mirroredTests(graph, target.path).filter((path) => isWanted(path) && !reached.has(path));
  const named = unseen.matches.filter(({ path }) => isTestFile(path) && !reached.has(path));
  return [
    `tests of ${target.label}${reached.size === 0 ? ': no static link found' : ''}`,
    { title: 'direct', places: direct },
    { title: 'indirect', places: indirect },
    { title: 'possible, by a mirrored path', places: possible.map((path) => ({ path, line: 0, name: '' })) },
    ...unseenAnswer(graph, { ...unseen, matches: named }, 'file'),
    ...(byDistance.length < FARTHEST
      ? ['These fill the budget, so tests three calls away are not counted.']
      : []),
  ];
}

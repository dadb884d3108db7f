import { roleOf } from '../../core/file-roles';
import { fileNameOf } from '../../core/nearness';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { isTestCase } from '../describe';
import type { Place } from '../place';

export function isTestCode(symbol: CodeSymbol, graph: Graph): boolean {
  if (symbol.kind === 'test' || roleOf(symbol.path) === 'test') return true;
  const members = symbol.kind === 'module' ? graph.symbolsIn(symbol.path) : [];
  return members.some(({ parent, kind }) => parent === symbol.index && kind === 'test');
}

/** Whether a file holds tests. Fixtures and other support code in a test folder don't. */
export function canBeRun(path: string, graph: Graph): boolean {
  const symbols = graph.symbolsIn(path);
  return symbols.length === 0 || symbols.some(isTestCase) || /test|spec/i.test(fileNameOf(path));
}

/** One place for each test file, the most closely linked first. */
export function testsToRun(distances: Map<string, number>, changedTests: string[]): Place[] {
  const nearestFirst = [...distances].sort(([, left], [, right]) => left - right).map(([path]) => path);
  return [...new Set([...changedTests, ...nearestFirst])].map((path) => {
    const link = distances.get(path) === 1 ? 'direct' : 'indirect';
    return { path, line: 0, name: '', note: changedTests.includes(path) ? 'changed' : link };
  });
}

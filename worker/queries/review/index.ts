import type { Detail } from '../../core/detail';
import { asSheafError, SheafError } from '../../core/errors';
import { roleOf } from '../../core/file-roles';
import { fileNameOf } from '../../core/nearness';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { findDecisions } from '../decisions';
import { isTestCase } from '../describe';
import type { Place } from '../place';
import { routeNote } from '../routes';
import type { Baseline, CodeView } from '../view';
import { follow } from './consequences';
import { type Risk, riskOf } from './risk';
import { diffSymbols, isCallable, type SymbolChange, subjectOf } from './symbol-diff';

export interface ReviewRequest {
  files?: string[];
  base?: string;
  detail: Detail;
}

export interface ChangedSymbol extends Place {
  change: SymbolChange['change'];
}

export interface Review {
  commit: string | null;
  files: string[];
  risk: Risk;
  symbols: ChangedSymbol[];
  /** How many symbols past `MOST_FOLLOWED` are listed without their callers and tests. */
  notFollowed: number;
  /** Changed files with no changed symbol to show: documents, data, imports. */
  otherFiles: string[];
  leftBehind: Place[];
  /** The callers of changed code, outside tests and the change itself. */
  reached: Place[];
  tests: Place[];
  /** Changed functions that no test reaches. */
  gaps: Place[];
  /** What notes and summaries say about the changed code, a line each. */
  decisions: string[];
}

/** How many changes are followed. Each takes several walks of the graph, while other queries wait. */
const MOST_FOLLOWED = 150;
const MOST_WITH_SOURCE = 20;
const BY_DANGER: SymbolChange['change'][] = ['removed', 'signature', 'moved', 'body', 'added', 'listed'];
const WORDING = { signature: 'signature changed', body: 'body changed', listed: '' };

/** The commit to compare with. If there is none and the request names files, they are reviewed as they stand. */
async function loadBaseline(view: CodeView, { files, base }: ReviewRequest): Promise<Baseline> {
  try {
    return await view.baseline(base);
  } catch (error) {
    if (!files?.length || base !== undefined || !asSheafError(error)) throw error;
    return { commit: null, graph: view.graph, changed: [] };
  }
}

/** The paths that `files` names. A folder stands for the changed files in it. */
function pathsOf(files: string[] | undefined, baseline: Baseline, current: Graph): string[] {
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

function isTestCode(symbol: CodeSymbol, graph: Graph): boolean {
  if (symbol.kind === 'test' || roleOf(symbol.path) === 'test') return true;
  const members = symbol.kind === 'module' ? graph.symbolsIn(symbol.path) : [];
  return members.some(({ parent, kind }) => parent === symbol.index && kind === 'test');
}

/** Whether a file holds tests. Fixtures and other support code in a test folder don't. */
function canBeRun(path: string, graph: Graph): boolean {
  const symbols = graph.symbolsIn(path);
  return symbols.length === 0 || symbols.some(isTestCase) || /test|spec/i.test(fileNameOf(path));
}

function noteOf(entry: SymbolChange, detail: Detail): string {
  const { change, before, after } = entry;
  const wording = change in WORDING ? WORDING[change as keyof typeof WORDING] : change;
  if (change === 'moved') return `moved from ${before.path}`;
  if (detail === 'minimal') return wording;
  return `${wording}: ${change === 'signature' ? `${before.signature} → ${after.signature}` : subjectOf(entry).signature}`;
}

async function describe(view: CodeView, changes: SymbolChange[], detail: Detail): Promise<ChangedSymbol[]> {
  const describeOne = async (entry: SymbolChange, rank: number): Promise<ChangedSymbol> => {
    const { path, line, qualifiedName, start, end } = subjectOf(entry);
    const wantsSource = detail === 'full' && entry.after && rank < MOST_WITH_SOURCE;
    const text = wantsSource ? await view.reader?.read({ path }) : undefined;
    const source = text?.split('\n').slice(start - 1, end);
    const routes = entry.after && routeNote(view.graph, entry.after);
    const note = [routes, noteOf(entry, detail)].filter(Boolean).join(' ');
    return { path, line, name: qualifiedName, change: entry.change, note, source };
  };
  return Promise.all(changes.map(describeOne));
}

/** One place for each test file, the most closely linked first. */
function testsToRun(distances: Map<string, number>, changedTests: string[]): Place[] {
  const nearestFirst = [...distances].sort(([, left], [, right]) => left - right).map(([path]) => path);
  return [...new Set([...changedTests, ...nearestFirst])].map((path) => {
    const link = distances.get(path) === 1 ? 'direct' : 'indirect';
    return { path, line: 0, name: '', note: changedTests.includes(path) ? 'changed' : link };
  });
}

/** Compares the checkout with a commit, symbol by symbol, and follows each change to its callers and tests. */
export async function review(checkout: CodeView, request: ReviewRequest): Promise<Review> {
  const baseline = await loadBaseline(checkout, request);
  const view = baseline.end ? { ...checkout, graph: baseline.end.graph, reader: undefined } : checkout;
  const { graph } = view;
  const files = pathsOf(request.files, baseline, graph);
  const code = files.filter((path) =>
    ['source', 'example', 'test'].includes(roleOf(path, graph.snapshot.facts(path))),
  );
  const listed = code
    .filter((path) => !baseline.changed.includes(path))
    .flatMap((path) => graph.symbolsIn(path).filter(isCallable))
    .map((after): SymbolChange => ({ change: 'listed', after }));
  const all = [...diffSymbols(baseline.graph, graph, code), ...listed];
  const isTest = (entry: SymbolChange): boolean =>
    isTestCode(subjectOf(entry), entry.after ? graph : baseline.graph);
  const changes = all
    .filter((entry) => !isTest(entry))
    .sort((left, right) => BY_DANGER.indexOf(left.change) - BY_DANGER.indexOf(right.change));
  const changedTests = [
    ...new Set([
      ...code.filter((path) => roleOf(path) === 'test'),
      ...all.filter(isTest).map((entry) => subjectOf(entry).path),
    ]),
  ].filter((path) => canBeRun(path, graph));

  const { tests, reached, gaps, broken, notUpdated } = follow(
    changes.slice(0, MOST_FOLLOWED),
    baseline,
    graph,
  );
  const leftBehind = [...broken, ...notUpdated];
  const shown = new Set([
    ...changedTests,
    ...changes.flatMap(({ before, after }) => [before?.path, after?.path]),
  ]);
  const reachedFiles = new Set(reached.map(({ path }) => path)).size;
  const otherFiles = files.filter((path) => !shown.has(path));
  const inView = [
    ...changes.map(subjectOf).map(({ path, qualifiedName }) => ({ path, name: qualifiedName })),
    // No lines, so that only what is said of the whole file is found.
    ...otherFiles.map((path) => ({ path, end: 0 })),
  ].slice(0, MOST_FOLLOWED);
  return {
    commit: baseline.commit,
    files,
    risk: riskOf({ broken: broken.length, notUpdated: notUpdated.length, reachedFiles, gaps: gaps.length }),
    symbols: await describe(view, changes, request.detail),
    notFollowed: Math.max(changes.length - MOST_FOLLOWED, 0),
    otherFiles,
    decisions: (await findDecisions(view, { inView })).map(({ line }) => line),
    leftBehind,
    reached: reached.filter(
      ({ path, name }) => !leftBehind.some((place) => place.path === path && place.name === name),
    ),
    tests: testsToRun(
      tests,
      changedTests.filter((path) => graph.snapshot.has(path)),
    ),
    gaps,
  };
}

import { missingCompanions } from '../../core/companions';
import type { Detail } from '../../core/detail';
import type { FileDiff } from '../../core/diff';
import { asSheafError, SheafError } from '../../core/errors';
import { roleOf } from '../../core/file-roles';
import { fileNameOf } from '../../core/nearness';
import type { CodeSymbol, Graph } from '../../graph/graph';
import { findDecisions } from '../decisions';
import { isTestCase } from '../describe';
import { paced } from '../paced';
import type { Place } from '../place';
import { isResolved } from '../text-net';
import type { Baseline, CodeView } from '../view';
import { describeRoute, diffAddresses } from './addresses';
import { blindSpotOf, holdsCode, isHarmless } from './assessed';
import type { Comparison } from './comparison';
import { follow } from './consequences';
import { type ChangedSymbol, describeDiff, describeSymbols } from './describe-changes';
import { findGuardChanges } from './guards';
import { findLeftovers, type Leftovers } from './leftovers';
import { onlyFollowsRenames, renamerOf } from './renames';
import { type Risk, riskOf } from './risk';
import { diffSymbols, isCallable, type SymbolChange, subjectOf } from './symbol-diff';
import { findUnreadPrefixEdits } from './unread-prefixes';

export interface ReviewRequest {
  files?: string[];
  base?: string;
  detail: Detail;
}

export interface Review {
  commit: string | null;
  /** The last commit of a range. */
  end?: string;
  files: string[];
  risk: Risk;
  /** The changed files whose effects are not known, each with the reason. */
  unassessed: Place[];
  symbols: ChangedSymbol[];
  /** How many symbols past `MOST_FOLLOWED` are listed without their callers and tests. */
  notFollowed: number;
  /** Changed files with no changed symbol to show: documents, data, imports. */
  otherFiles: string[];
  /** Uses that the graph resolved to what is gone, or to an old signature. */
  leftBehind: Place[];
  /** Untouched users of a signature that may or may not still suit them. */
  toCheck: Place[];
  /** Calls that match it by name alone. */
  possible: Place[];
  /** Lines that only a search of the text finds. */
  asText: (Place & { of: string })[];
  /** Comments, migrations and lookalikes that have an old name. They raise no alarm. */
  mentions: Place[];
  /** Guards, decorators and callbacks that were taken away or changed. */
  guards: Place[];
  routes: Place[];
  /** Files that usually change with a changed one, and did not. Absent if git's history could not be read. */
  companions?: Place[];
  /** The callers of changed code, outside tests and the change itself. */
  reached: Place[];
  tests: Place[];
  /** Changed functions that no test reaches. */
  gaps: Place[];
  /** What notes and summaries say about the changed code, a line each. */
  decisions: string[];
  /** Given for the detail `full`. */
  diff: Place[];
}

/** How many changes are followed to their callers and tests. Each takes several walks of the graph. */
const MOST_FOLLOWED = 150;
/** How many removals, renames, moves and new signatures are checked for what they leave behind. */
const MOST_CHECKED = 1000;
const MOST_WITH_COMPANIONS = 60;
const BY_DANGER: SymbolChange['change'][] = [
  'removed',
  'renamed',
  'signature',
  'moved',
  'body',
  'added',
  'listed',
];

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

/** One place for each test file, the most closely linked first. */
function testsToRun(distances: Map<string, number>, changedTests: string[]): Place[] {
  const nearestFirst = [...distances].sort(([, left], [, right]) => left - right).map(([path]) => path);
  return [...new Set([...changedTests, ...nearestFirst])].map((path) => {
    const link = distances.get(path) === 1 ? 'direct' : 'indirect';
    return { path, line: 0, name: '', note: changedTests.includes(path) ? 'changed' : link };
  });
}

/** The link of an older CLI lacks these calls, and the review goes on without them. */
function unlessRefused(error: unknown): undefined {
  if (!asSheafError(error)) throw error;
  return undefined;
}

async function loadComparison(view: CodeView, baseline: Baseline, paths: string[]): Promise<Comparison> {
  const { commit: from, end } = baseline;
  const diffs =
    from && paths.length > 0
      ? await view.reader?.diff?.({ from, to: end?.commit, paths }).catch(unlessRefused)
      : [];
  return {
    old: baseline.graph,
    current: view.graph,
    changed: new Set(baseline.changed),
    diffs: new Map(diffs?.map((diff): [string, FileDiff] => [diff.path, diff])),
  };
}

async function findMissingCompanions(
  { reader, graph }: CodeView,
  { commit, changed }: Baseline,
  edited: string[],
): Promise<Place[] | undefined> {
  if (!commit || edited.length === 0) return [];
  const found = await reader
    ?.companions?.({ paths: edited.slice(0, MOST_WITH_COMPANIONS), commit })
    .catch(unlessRefused);
  return found && missingCompanions(found, (path) => graph.snapshot.has(path) && !changed.includes(path));
}

/** What each symbol of the old code is now, if it is still there. */
function successorsOf(
  changes: SymbolChange[],
  current: Graph,
  rename: (text: string) => string,
): (symbol: CodeSymbol) => CodeSymbol | undefined {
  const moves = new Map(
    changes.flatMap(({ before, after }) =>
      before && after ? [[`${before.path}#${before.qualifiedName}`, after.path] as const] : [],
    ),
  );
  return ({ path, qualifiedName }) => {
    const [outermost] = qualifiedName.split('.');
    const home = moves.get(`${path}#${qualifiedName}`) ?? moves.get(`${path}#${outermost}`) ?? path;
    return current
      .symbolsIn(home)
      .find((now) => [qualifiedName, rename(qualifiedName)].includes(now.qualifiedName));
  };
}

function findUnassessed(
  changed: string[],
  comparison: Comparison,
  unfollowed: SymbolChange[],
  { unsearched }: Leftovers,
): Place[] {
  const reasons = new Map<string, string>([
    ...unsearched.map(
      ({ path }) => [path, 'the uses of a name that it lost could not all be found'] as const,
    ),
    ...findUnreadPrefixEdits(
      changed.filter((path) => isResolved(comparison.current, path) && roleOf(path) !== 'test'),
      comparison,
    ).map((path) => [path, 'it may move routes whose prefix could not be read'] as const),
    ...unfollowed.map((entry) => [subjectOf(entry).path, 'past the limit on symbols'] as const),
  ]);
  return changed.flatMap((path) => {
    const note = blindSpotOf(path, comparison) ?? reasons.get(path);
    return note ? { path, line: 0, name: '', note } : [];
  });
}

function listsOf({
  broken,
  notUpdated,
  doubtful,
  text,
}: Leftovers): Pick<Review, 'leftBehind' | 'toCheck' | 'possible' | 'asText' | 'mentions'> {
  const alarming = text.filter(({ alarm }) => alarm !== 'mention');
  return {
    leftBehind: [...broken, ...notUpdated],
    toCheck: doubtful,
    possible: alarming.filter(({ isCall }) => isCall).map(({ place }) => place),
    asText: alarming.filter(({ isCall }) => !isCall).map(({ place, label }) => ({ ...place, of: label })),
    mentions: text
      .filter(({ alarm }) => alarm === 'mention')
      .map(({ place: { path, line }, label }) => ({ path, line, name: label })),
  };
}

/** The symbols that differ, the most dangerous first. A named file with no change has its functions listed. */
function changesOf(code: string[], { old, current, changed }: Comparison): SymbolChange[] {
  const listed = code
    .filter((path) => !changed.has(path))
    .flatMap((path) => current.symbolsIn(path).filter(isCallable))
    .map((after): SymbolChange => ({ change: 'listed', after }));
  return [...diffSymbols(old, current, code), ...listed].sort(
    (left, right) => BY_DANGER.indexOf(left.change) - BY_DANGER.indexOf(right.change),
  );
}

/** Compares the checkout, or the end of a range, with a commit, and finds what the difference breaks and reaches. */
export async function review(checkout: CodeView, request: ReviewRequest): Promise<Review> {
  const { detail } = request;
  const baseline = await loadBaseline(checkout, request);
  const { graph: old, end } = baseline;
  const view = { ...checkout, graph: end?.graph ?? checkout.graph };
  const { graph, reader } = view;
  const files = pathsOf(request.files, baseline, graph);
  const isCode = (path: string): boolean => holdsCode(path, graph.snapshot.has(path) ? graph : old);
  const code = files.filter(isCode);
  const isChanged = new Set(baseline.changed);
  const changed = files.filter((path) => isChanged.has(path));
  // Code comes first, in case there is too much to send. A file that is not under review may hold a leftover.
  const worthReading = (path: string): boolean =>
    !isHarmless(path) || (detail === 'full' && roleOf(path) === 'docs');
  const compared = [
    ...new Set([
      ...code.filter((path) => isChanged.has(path)),
      ...changed.filter(worthReading),
      ...baseline.changed.filter(isCode),
    ]),
  ];
  const comparison = await loadComparison(view, baseline, compared);

  const all = changesOf(code, comparison);
  const rename = renamerOf(
    all.flatMap(({ change, before, after }) => (change === 'renamed' ? { before, after } : [])),
  );
  const isTest = (entry: SymbolChange): boolean => isTestCode(subjectOf(entry), entry.after ? graph : old);
  const changes = all.filter(
    (entry) => !isTest(entry) && !(entry.change === 'renamed' && entry.after.role === 'route'),
  );
  const followers = new Set(changes.filter((entry) => onlyFollowsRenames(comparison, entry, rename)));
  const edits = changes.filter((entry) => !followers.has(entry));
  const breaking = all.filter(({ before, change }) => before && change !== 'body');
  const hasCode = changed.some(isCode);
  const addresses = (hasCode ? await paced(view, () => diffAddresses(comparison, rename)) : []).filter(
    ({ before }) => !request.files?.length || files.includes(before.path),
  );
  const leftovers = await findLeftovers(
    { files: changed, symbols: breaking.slice(0, MOST_CHECKED), addresses, rename },
    comparison,
    { reader, commit: end?.commit, pace: view.pace },
  );
  const guards = findGuardChanges(
    comparison,
    changed.filter(isCode),
    rename,
    successorsOf(all, graph, rename),
  );
  const routes = addresses.filter(({ before }) => roleOf(before.path) !== 'test').flatMap(describeRoute);
  const consequences = await paced(view, () => follow(edits.slice(0, MOST_FOLLOWED), comparison));
  // What is new has no earlier callers to fail.
  const unfollowed = [
    ...breaking.slice(MOST_CHECKED),
    ...edits.slice(MOST_FOLLOWED).filter(({ change }) => change === 'body' || change === 'signature'),
  ];
  const unassessed = findUnassessed(changed, comparison, unfollowed, leftovers);

  const isPartial = view.pace?.isStopped;
  const changedTests = [
    ...new Set([
      ...code.filter((path) => roleOf(path) === 'test'),
      ...all.filter(isTest).map((entry) => subjectOf(entry).path),
    ]),
  ].filter((path) => canBeRun(path, graph));
  const shown = new Set([
    ...changedTests,
    ...changes.flatMap(({ before, after }) => [before?.path, after?.path]),
  ]);
  const otherFiles = files.filter((path) => !shown.has(path));
  const inView = [
    ...changes.map(subjectOf).map(({ path, qualifiedName }) => ({ path, name: qualifiedName })),
    // No lines, so that only what is said of the whole file is found.
    ...otherFiles.map((path) => ({ path, end: 0 })),
  ].slice(0, MOST_FOLLOWED);
  const lists = listsOf(leftovers);
  const told = new Set([...lists.leftBehind, ...lists.toCheck].map(({ path, name }) => `${path}#${name}`));
  // A test that is itself left behind fails first. One that requested a route which changed may too.
  const requests = await paced(view, () =>
    addresses.flatMap(({ before }) => (before.kind === 'route' ? old.addresses.usesOf(before) : [])),
  );
  const failing = [...lists.leftBehind, ...lists.possible, ...lists.asText, ...requests]
    .filter(
      ({ path }) =>
        roleOf(path) === 'test' && graph.snapshot.has(path) && isCode(path) && canBeRun(path, graph),
    )
    .map(({ path }): [string, number] => [path, 1]);
  const edited = changed.filter(
    (path) => old.snapshot.has(path) && !isHarmless(path) && roleOf(path) !== 'test',
  );
  return {
    commit: baseline.commit,
    end: end?.commit,
    files,
    risk: riskOf({ leftovers, guards, routes, consequences, unassessed: unassessed.length, isPartial }),
    unassessed,
    // The working tree's source is not that of a range.
    symbols: await describeSymbols(changes, followers, comparison, {
      detail,
      reader: end ? undefined : reader,
    }),
    notFollowed: Math.max(edits.length - MOST_FOLLOWED, 0),
    otherFiles,
    decisions: (await findDecisions(view, { inView })).map(({ line }) => line),
    ...lists,
    guards: guards.map(({ place }) => place),
    routes,
    companions: await findMissingCompanions(view, baseline, edited),
    reached: consequences.reached.filter(({ path, name }) => !told.has(`${path}#${name}`)),
    tests: testsToRun(
      new Map([...consequences.tests, ...failing]),
      changedTests.filter((path) => graph.snapshot.has(path)),
    ),
    // A test may be among what was not read.
    gaps: isPartial ? [] : consequences.gaps,
    diff:
      detail === 'full'
        ? describeDiff(
            compared.filter((path) => changed.includes(path)),
            comparison,
          )
        : [],
  };
}

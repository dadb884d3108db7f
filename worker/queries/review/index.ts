import { roleOf } from '../../core/file-roles';
import { findDecisions } from '../decisions';
import { paced } from '../paced';
import type { CodeView } from '../view';
import { describeRoute, diffAddresses } from './addresses';
import { findUnassessed, holdsCode, isHarmless } from './assessed';
import { follow } from './consequences';
import { describeDiff, describeSymbols } from './describe-changes';
import { findGuardChanges } from './guards';
import { findLeftovers } from './leftovers';
import { findMissingCompanions, loadBaseline, loadComparison, pathsOf, type ReviewRequest } from './loading';
import { onlyFollowsRenames, renamerOf, successorsOf } from './renames';
import { listsOf, type Review } from './report';
import { riskOf } from './risk';
import { changesOf, isEdit, type SymbolChange, subjectOf } from './symbol-diff';
import { canBeRun, isTestCode, testsToRun } from './tests-to-run';

/** How many changes are followed to their callers and tests. Each takes several walks of the graph. */
const MOST_FOLLOWED = 150;
/** How many removals, renames, moves and new signatures are checked for what they leave behind. */
const MOST_CHECKED = 1000;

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
  const unfollowed = [...breaking.slice(MOST_CHECKED), ...edits.slice(MOST_FOLLOWED).filter(isEdit)];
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

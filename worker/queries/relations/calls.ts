import type { CallSite } from '../../graph/graph';
import { stepwise } from '../../graph/pace';
import { definitionPlace, listOf, splitByTest, type Use, useSection } from '../describe';
import type { Answer, Section } from '../place';
import { isAllSeen, unseenAnswer } from '../unseen';
import { calleesOnCall, callsOf, distinctSymbols, keyOf, LINKS, usesOf } from '../uses';
import { orElse, type Question, titleAt, walk } from './relation';

const MOST_NAMES = 25;

export function callers(question: Question): Answer {
  const { graph, target, depth, unseen } = question;
  const isOutside = (use: Use): boolean => !target.isFile || use.path !== target.path;
  const inTests: Use[] = [];
  let possible: Use[] = [];
  const { levels, notes } = walk(target.symbols, depth, (symbols, level) => {
    const namesCallee = level > 1 || target.isFile;
    graph.prepare(symbols);
    const byCallee = stepwise(symbols, (callee) => [{ callee, found: callsOf(graph, [callee]) }]);
    const calls = byCallee.flatMap(({ callee, found }) => {
      if (!namesCallee && !target.isRoute) possible = possible.concat(found.possible);
      return found.calls.map((use) => (namesCallee ? { ...use, note: `→ ${callee.name}` } : use));
    });
    const [code, tests] = splitByTest(graph, calls.filter(isOutside));
    if (level === 1) inTests.push(...tests);
    const found = useSection(titleAt(level, `callers of ${target.label}`), code, question);
    return { found, next: code.flatMap(({ user }) => user ?? []) };
  });
  const tests = useSection('in tests', inTests, question);
  // A link or a redirect runs a handler only once a browser follows it, so the walk does not go on from there.
  const links = stepwise(target.symbols, (symbol) => graph.addresses.edgesTo(symbol))
    .filter(({ kind }) => kind !== 'call')
    .map(({ path, line, owner }): Use => ({ path, line, user: graph.symbol({ path, index: owner }) }))
    .filter(isOutside);
  const isMentioned =
    links.length === 0 &&
    inTests.length === 0 &&
    levels[0]?.places.length === 0 &&
    usesOf(graph, target.symbols).uses.some(isOutside);
  const none = isAllSeen(unseen) && possible.length === 0 ? 'No callers' : 'No resolved callers';
  const nothing = `${none} of ${target.label}${tests.places.length > 0 ? ' outside tests' : ''}.`;
  return orElse(isMentioned ? `${nothing} It is used in other ways: see references.` : nothing, [
    ...levels,
    useSection(`${LINKS} to it`, links, question),
    tests,
    useSection('possible, by name alone', possible, question),
    ...unseenAnswer(graph, unseen),
    ...notes,
  ]);
}

function deadEnds(sites: CallSite[]): string[] {
  const outside = sites.filter(({ status }) => status === 'outside').map(({ name }) => name);
  const unknown = sites.filter(({ status }) => status === 'unknown');
  const firstLines = new Map(unknown.toReversed().map(({ name, line }) => [name, line]));
  const unresolved = unknown.map(({ name }) => `${name} :${firstLines.get(name)}`);
  return [
    ...(outside.length > 0 ? [`outside the repo: ${listOf(outside, MOST_NAMES)}`] : []),
    ...(unresolved.length > 0 ? [`unresolved: ${listOf(unresolved, MOST_NAMES)}`] : []),
  ];
}

export function callees({ graph, target, depth, detail, isWanted }: Question): Answer {
  const listed = new Set(target.isFile ? target.symbols.map(keyOf) : []);
  const sites = target.isFile
    ? graph.callsIn(target.path)
    : target.symbols.flatMap((symbol) => graph.callees(symbol));
  const { levels, notes } = walk<Section>(target.symbols, depth, (symbols, level) => {
    const calls =
      level === 1
        ? sites
            .flatMap((site) => (site.target && graph.symbol(site.target)) ?? [])
            .map((callee) => ({ callee, note: undefined }))
        : stepwise(symbols, (caller) =>
            calleesOnCall(graph, caller).map(({ callee }) => ({ callee, note: `← ${caller.name}` })),
          );
    const fresh = calls.filter(({ callee }) => !listed.has(keyOf(callee)) && listed.add(keyOf(callee)));
    // In the order of the calls, but with each file's together.
    const paths = [...new Set(fresh.map(({ callee }) => callee.path))].filter(isWanted);
    const places = paths.flatMap((path) =>
      fresh
        .filter(({ callee }) => callee.path === path)
        .map(({ callee, note }) => definitionPlace(callee, detail, note)),
    );
    const found = { title: titleAt(level, `callees of ${target.label}`), places };
    return { found, next: distinctSymbols(fresh.map(({ callee }) => callee)) };
  });
  return orElse(`No callees of ${target.label} in the repo.`, [
    ...levels.slice(0, 1),
    ...deadEnds(sites),
    ...levels.slice(1),
    ...notes,
  ]);
}
